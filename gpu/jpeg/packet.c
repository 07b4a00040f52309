#include "jpeg/packet.h"

#include "ops/jpeg_huffman.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    MARKER = 0xff,
    FIRST_RESTART = 0xd0,
    RESTART_NUMBERS = 8,
    STRETCH_BYTES = JPEG_READ_AHEAD_BYTES / 2,
    SIXTEEN_ZEROS = 0xf0, /* the one AC value without bits that does not end a block */
};

_Static_assert((int)STRETCH_BYTES <= JPEG_PADDING_BYTES, "the last stretch is copied whole");

/* ---- Tables ---- */

static uint16_t symbol_of(int value, int code_bits, bool is_dc)
{
    const int zeros = value >> 4, value_bits = value & 15;
    const bool ends_block = !is_dc && !value_bits && value != SIXTEEN_ZEROS;
    return jpeg_symbol(code_bits, value_bits, ends_block ? JPEG_END_OF_BLOCK : zeros + 1);
}

/* Codes count up from 0, and gain a bit with each length. libjpeg has checked that they fit.
 * Returns the length of the code for 0, which is an unchanged DC or the end of a block. */
static int build_huffman(const struct jpeg_code_list *list, bool is_dc, struct jpeg_huffman *table)
{
    int code = 0, index = 0, filled = 0, zero_bits = 0;
    for (int length = 1; length <= JPEG_MAX_CODE_BITS; length++, code *= 2) {
        table->offsets[length] = index - code;
        for (int i = 0; i < list->counts[length]; i++, code++, index++) {
            const uint16_t symbol = symbol_of(list->values[index], length, is_dc);
            table->symbols[index] = symbol;
            if (!list->values[index])
                zero_bits = length;
            if (length <= JPEG_LOOKUP_BITS)
                for (int end = (code + 1) << (JPEG_LOOKUP_BITS - length); filled < end; filled++)
                    table->lookup[filled] = symbol;
        }
        table->limits[length] = code << (JPEG_MAX_CODE_BITS - length);
    }
    return zero_bits;
}

/* The zigzag runs to and fro along the diagonals. */
static void list_places(uint8_t places[JPEG_COEFFICIENTS])
{
    for (int diagonal = 0; diagonal < 15; diagonal++)
        for (int i = 0; i <= diagonal; i++) {
            const int row = diagonal % 2 ? i : diagonal - i, column = diagonal - row;
            if (row < 8 && column < 8)
                *places++ = (uint8_t)(8 * row + column);
        }
}

/* Returns the length of an MCU in a flat area. */
static int build_tables(const struct jpeg_description *description, struct jpeg_tables *tables)
{
    memset(tables, 0, sizeof *tables);
    list_places(tables->places);
    for (int plane = 0; plane < MAX_PLANES; plane++)
        for (int i = 0; i < JPEG_COEFFICIENTS; i++)
            tables->quantisers[plane][i] = description->quantisers[plane][tables->places[i]];

    int zero_bits[JPEG_TABLES], flat_bits = 0;
    for (int i = 0; i < JPEG_TABLES; i++)
        zero_bits[i] = build_huffman(&description->lists[i], i < JPEG_FIRST_AC_TABLE,
                                     &tables->codes.tables[i]);
    const struct jpeg_layout *layout = &description->layout;
    for (int i = 0; i < layout->mcu_blocks; i++)
        flat_bits +=
            zero_bits[jpeg_table_of(layout, i, false)] + zero_bits[jpeg_table_of(layout, i, true)];
    return max_int(flat_bits, 1);
}

/* ---- Segments ---- */

/* Bit i is set if byte i of the stretch is 255. */
static uint64_t find_markers(const uint8_t *stretch)
{
    uint64_t found = 0;
#ifdef __SSE2__
    UNROLLED
    for (int i = 0; i < STRETCH_BYTES; i += 16) {
        const __m128i bytes = _mm_loadu_si128((const __m128i *)(stretch + i));
        found |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(-1))) << i;
    }
#else
    if (memchr(stretch, MARKER, STRETCH_BYTES))
        for (int i = 0; i < STRETCH_BYTES; i++)
            found |= (uint64_t)(stretch[i] == MARKER) << i;
#endif
    return found;
}

/* Copy the segments, and note where each ends. Stray bytes are copied too: only decoding tells
 * where a segment's blocks end. False if the markers are wrong.
 *
 * What a 255 means depends on the byte after it: with 0 it is data, with another 255 it is filling,
 * and with any other it is a marker. That happens every hundred bytes or so, too often for a call
 * of memcpy() each time. So a stretch is copied whole, and again from after each byte to be
 * dropped. */
static bool copy_segments(const uint8_t *from, int size, int count, struct jpeg_segment *segments,
                          uint8_t *to)
{
    int dropped = 0, segment = 0;
    for (int start = 0; start < size; start += STRETCH_BYTES) {
        memcpy(to + start - dropped, from + start, STRETCH_BYTES);
        uint64_t found = find_markers(from + start - 1);
        if (start == 0)
            found &= ~(uint64_t)1; /* that is the header's last byte */
        for (; found; found &= found - 1) {
            const int at = start + __builtin_ctzll(found);
            if (at >= size)
                break;
            const int code = from[at];
            dropped++;
            if (code == MARKER) {
                if (at + 1 < size && !from[at + 1])
                    return false; /* libjpeg's fast and slow decoders differ on this */
            } else if (code) {
                dropped++;
                segments[++segment].first_bit = 8 * (at + 1 - dropped);
                if (segment == count)
                    return true;
                if (code != FIRST_RESTART + (segment - 1) % RESTART_NUMBERS)
                    return false;
            }
            memcpy(to + at + 1 - dropped, from + at + 1, STRETCH_BYTES);
        }
    }
    /* The end marker is missing, or half of it. */
    segments[++segment].first_bit = 8 * (size - dropped - (from[size - 1] == MARKER));
    return segment == count;
}

/* A decoder takes a few MCUs to fall into step, so where MCUs are long, slices are too. They are
 * also a whole number of flat MCUs, for jpeg_is_repeat(). False if a segment is empty. */
static bool cut_slices(struct jpeg_scan *scan, struct jpeg_segment *segments, int flat_bits)
{
    const int mcu_bits = scan->bits / (scan->layout.blocks / scan->layout.mcu_blocks);
    const int wanted = min_int(mcu_bits, JPEG_MAX_SLICE_BITS) * JPEG_SLICE_PERCENT_OF_MCU / 100;
    scan->slice_bits =
        (int)round_up(clamp_int(wanted, JPEG_MIN_SLICE_BITS, JPEG_MAX_SLICE_BITS), flat_bits);
    int count = segments[0].first_slice = 0;
    for (int i = 0; i < scan->segment_count; i++) {
        const int bits = segments[i + 1].first_bit - segments[i].first_bit;
        if (!bits)
            return false;
        count += divide_up(bits, scan->slice_bits);
        segments[i + 1].first_slice = count;
    }
    scan->slice_count = count;
    return true;
}

/* ---- The packet ---- */

static int segment_count(const struct jpeg_layout *layout)
{
    return divide_up(layout->blocks, layout->segment_blocks);
}

static size_t words_offset(const struct jpeg_layout *layout)
{
    return sizeof(struct jpeg_tables) + (segment_count(layout) + 1) * sizeof(struct jpeg_segment);
}

size_t jpeg_packet_room(const struct jpeg_description *description, size_t size)
{
    return words_offset(&description->layout) + size - description->header_bytes +
           JPEG_PADDING_BYTES;
}

size_t jpeg_packet_write(const struct jpeg_description *description, const uint8_t *data,
                         size_t size, uint8_t *packet, struct jpeg_scan *scan)
{
    const struct jpeg_layout *layout = &description->layout;
    struct jpeg_tables *tables = (struct jpeg_tables *)packet;
    struct jpeg_segment *segments = (struct jpeg_segment *)(tables + 1);
    *scan = (struct jpeg_scan){.layout = *layout, .segment_count = segment_count(layout)};
    uint8_t *bytes = packet + words_offset(layout);
    segments[0].first_bit = 0;
    if (!copy_segments(data + description->header_bytes, (int)(size - description->header_bytes),
                       scan->segment_count, segments, bytes))
        return 0;
    scan->bits = segments[scan->segment_count].first_bit;
    memset(bytes + scan->bits / 8, 0, JPEG_PADDING_BYTES);
    if (!cut_slices(scan, segments, build_tables(description, tables)))
        return 0;
    return words_offset(layout) + scan->bits / 8 + JPEG_PADDING_BYTES;
}

void jpeg_packet_place(struct jpeg_scan *scan, const uint8_t *packet)
{
    scan->tables = (const struct jpeg_tables *)packet;
    scan->segments = (const struct jpeg_segment *)(scan->tables + 1);
    scan->words = (const uint32_t *)(packet + words_offset(&scan->layout));
}
