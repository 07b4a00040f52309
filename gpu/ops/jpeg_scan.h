/* A baseline JPEG's scan, as the host prepares it for the kernels. See docs/cuda.md.
 *
 * The scan is a run of MCUs, each a few 8x8 blocks of every component. Restart markers divide it
 * into segments, which the decoder cuts into slices of equal length, one for each thread.
 */
#ifndef GPU_OPS_JPEG_SCAN_H
#define GPU_OPS_JPEG_SCAN_H

#include "ops/image.h"

/* The numbers to tune. They decide the speed and which frames go to libjpeg, but no pixel. */
enum {
    /* A slice is as long as this share of the frame's average MCU, within these limits. */
    JPEG_SLICE_PERCENT_OF_MCU = 150,
    JPEG_MIN_SLICE_BITS = 256,
    JPEG_MAX_SLICE_BITS = 4096,

    /* A block of threads synchronises a group of slices. Its first threads decode the end of the
     * group before, only to learn how their own group starts. */
    JPEG_GROUP_THREADS = 256,
    JPEG_LEAD_IN_SLICES = 32,

    /* For all the groups of a frame that this started wrongly, together. */
    JPEG_REPAIR_ROUNDS = 512,

    JPEG_LOOKUP_BITS = 10, /* longer Huffman codes take a slower path */
    JPEG_IDCT_THREADS = 128,
};

enum {
    JPEG_GROUP_SLICES = JPEG_GROUP_THREADS - JPEG_LEAD_IN_SLICES,
    JPEG_COEFFICIENTS = 64,
    JPEG_MAX_CODE_BITS = 16,
    JPEG_FIRST_AC_TABLE = 2, /* baseline allows two Huffman tables for DC, and two for AC */
    JPEG_TABLES = 4,

    /* Readable bytes after the last segment: a block of the longest symbols, and read-ahead. */
    JPEG_PADDING_BYTES = JPEG_COEFFICIENTS * 4 + 16,
};

/* Its entries are symbols, as jpeg_symbol() packs them. */
struct jpeg_huffman {
    uint16_t lookup[1 << JPEG_LOOKUP_BITS]; /* by the next bits; 0 if the code is longer */
    uint16_t symbols[256];                  /* in the order of their codes */
    /* By length: the end of those codes, as a 16-bit prefix; and a code's index less its value. */
    int limits[JPEG_MAX_CODE_BITS + 1], offsets[JPEG_MAX_CODE_BITS + 1];
};

struct jpeg_codes {
    struct jpeg_huffman tables[JPEG_TABLES];
};

struct jpeg_tables {
    struct jpeg_codes codes;
    /* Both in zigzag order: */
    uint16_t quantisers[MAX_PLANES][JPEG_COEFFICIENTS];
    uint8_t places[JPEG_COEFFICIENTS]; /* 8 * row + column */
};

struct jpeg_component {
    int width, height;       /* of its plane */
    int across, down, first; /* its blocks in an MCU, and the number there of the first */
    int ac_table;
};

/* Blocks are numbered in the order of the scan. */
struct jpeg_layout {
    struct jpeg_component components[MAX_PLANES];
    int mcus_across, mcu_blocks, segment_blocks, blocks;
    /* Two bits for each block of an MCU, so that they stay in registers: */
    unsigned block_components;
    unsigned block_tables; /* the number of its DC table, and above that of its AC table */
};

/* A Huffman table as a file gives it. */
struct jpeg_code_list {
    uint8_t counts[JPEG_MAX_CODE_BITS + 1]; /* by length */
    uint8_t values[256];
};

/* All that the kernels need from a header. */
struct jpeg_description {
    size_t header_bytes; /* 0 for a JPEG of a kind that they do not decode */
    struct jpeg_layout layout;
    struct jpeg_code_list lists[JPEG_TABLES];           /* empty where unused */
    uint16_t quantisers[MAX_PLANES][JPEG_COEFFICIENTS]; /* in rows */
};

struct jpeg_segment {
    int first_bit, first_slice;
};

struct jpeg_scan {
    struct jpeg_layout layout;
    int segment_count, slice_count, slice_bits, bits;
    const struct jpeg_tables *tables;
    const struct jpeg_segment *segments; /* and one more, which marks the end */
    const uint32_t *words;               /* the segments end to end, without stuffing or markers */
};

/* Where a block's AC coefficients start, and its DC coefficient. */
struct jpeg_block {
    int first_bit, dc;
};

OP int jpeg_component_of(const struct jpeg_layout *layout, int block)
{
    return (int)(layout->block_components >> 2 * block & 3);
}

OP int jpeg_table_of(const struct jpeg_layout *layout, int block, bool is_ac)
{
    return is_ac * JPEG_FIRST_AC_TABLE + (int)(layout->block_tables >> (2 * block + is_ac) & 1);
}

OP int jpeg_group_count(const struct jpeg_scan *scan)
{
    return divide_up(scan->slice_count, JPEG_GROUP_SLICES);
}

#endif
