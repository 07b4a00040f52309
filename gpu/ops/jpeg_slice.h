/* Finding where each block of a JPEG starts, a slice of bits at a time.
 *
 * A slice can be decoded from any state, and then gives some state to the next. Only the first of
 * a segment is known to start right. Once each starts as the one before it ends, all are right.
 */
#ifndef GPU_OPS_JPEG_SLICE_H
#define GPU_OPS_JPEG_SLICE_H

#include "ops/jpeg_huffman.h"

/* ---- Where a slice lies ---- */

struct jpeg_slice {
    int start, end; /* in bits */
    int segment;
    bool is_first, is_last; /* of its segment */
};

/* The segment that holds a slice, by bisection. */
OP int jpeg_find_segment(const struct jpeg_scan *scan, int slice)
{
    int low = 0, high = scan->segment_count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        if (scan->segments[middle].first_slice <= slice)
            low = middle;
        else
            high = middle;
    }
    return low;
}

OP struct jpeg_slice jpeg_slice_at(const struct jpeg_scan *scan, int index, int segment)
{
    struct jpeg_segment own = scan->segments[segment], next = scan->segments[segment + 1];
    int start = own.first_bit + (index - own.first_slice) * scan->slice_bits;
    struct jpeg_slice slice = {start, min_int(start + scan->slice_bits, next.first_bit), segment,
                               index == own.first_slice, index + 1 == next.first_slice};
    return slice;
}

/* Whether a slice has the same bits as the one before it.
 *
 * A flat area is one short MCU over and over, in which a wrong decoder can stay wrong for ever.
 * But a slice's length is a multiple of that MCU's, so there all slices are alike and end in the
 * same state. The slice after a repeat therefore takes its state from the first of the run. */
OP bool jpeg_is_repeat(const struct jpeg_scan *scan, const struct jpeg_slice *slice)
{
    if (slice->is_first || slice->is_last)
        return false;
    struct jpeg_reader own = jpeg_reader_at(scan->words, slice->start);
    struct jpeg_reader before = jpeg_reader_at(scan->words, slice->start - scan->slice_bits);
    while (own.position < slice->end + 32) { /* the last symbol may reach past the end */
        if (jpeg_peek_bits(&own) != jpeg_peek_bits(&before))
            return false;
        jpeg_skip_bits(&own, 32);
        jpeg_skip_bits(&before, 32);
    }
    return true;
}

/* ---- Decoding one ---- */

/* What slices add up to: finished blocks, and each component's DC differences. Sums may wrap. */
struct jpeg_sums {
    uint32_t blocks, y, u, v;
};

OP struct jpeg_sums jpeg_add_sums(struct jpeg_sums a, struct jpeg_sums b)
{
    struct jpeg_sums sums = {a.blocks + b.blocks, a.y + b.y, a.u + b.u, a.v + b.v};
    return sums;
}

OP struct jpeg_sums jpeg_subtract_sums(struct jpeg_sums a, struct jpeg_sums b)
{
    struct jpeg_sums sums = {a.blocks - b.blocks, a.y - b.y, a.u - b.u, a.v - b.v};
    return sums;
}

/* A state is all that a decoder carries from one slice to the next: how far its last symbol reached
 * into that slice, the block of the MCU, and the coefficient of the block. A segment starts with
 * all three at 0, and that is also the first guess for any other slice. */
enum { JPEG_START_STATE = 0, JPEG_NO_STATE = -1 };

struct jpeg_cursor {
    struct jpeg_reader reader;
    int block, coefficient;
    struct jpeg_sums sums;
};

OP struct jpeg_cursor jpeg_cursor_at(const struct jpeg_scan *scan, const struct jpeg_slice *slice,
                                     int state, struct jpeg_sums sums)
{
    struct jpeg_cursor cursor = {jpeg_reader_at(scan->words, slice->start + (state >> 10)),
                                 state >> 6 & 15, state & 63, sums};
    return cursor;
}

OP int jpeg_cursor_state(const struct jpeg_cursor *cursor, const struct jpeg_slice *slice)
{
    return (cursor->reader.position - slice->end) << 10 | cursor->block << 6 | cursor->coefficient;
}

/* Go past one symbol. False for a code that the table lacks, which a wrong guess may well meet. */
OP bool jpeg_advance(const struct jpeg_layout *layout, const struct jpeg_codes *codes,
                     struct jpeg_cursor *cursor)
{
    bool is_dc = cursor->coefficient == 0;
    int table = jpeg_table_of(layout, cursor->block, !is_dc);
    uint32_t bits = jpeg_peek_bits(&cursor->reader);
    int symbol = jpeg_find_symbol(&codes->tables[table], bits);
    jpeg_skip_bits(&cursor->reader, jpeg_symbol_bits(symbol));
    if (is_dc) {
        int component = jpeg_component_of(layout, cursor->block);
        uint32_t difference = (uint32_t)jpeg_symbol_value(symbol, bits);
        cursor->sums.y += component == 0 ? difference : 0;
        cursor->sums.u += component == 1 ? difference : 0;
        cursor->sums.v += component == 2 ? difference : 0;
    }
    cursor->coefficient += jpeg_symbol_step(symbol);
    if (cursor->coefficient >= JPEG_COEFFICIENTS) {
        cursor->coefficient = 0;
        cursor->block = cursor->block + 1 == layout->mcu_blocks ? 0 : cursor->block + 1;
        cursor->sums.blocks++;
    }
    return jpeg_symbol_step(symbol) != JPEG_BAD_CODE;
}

/* One decoding of a slice. */
struct jpeg_trace {
    int entry, exit; /* states */
    struct jpeg_sums sums;
};

OP struct jpeg_trace jpeg_trace_slice(const struct jpeg_scan *scan, const struct jpeg_codes *codes,
                                      const struct jpeg_slice *slice, int entry)
{
    struct jpeg_sums none = {0, 0, 0, 0};
    struct jpeg_cursor cursor = jpeg_cursor_at(scan, slice, entry, none);
    while (cursor.reader.position < slice->end)
        jpeg_advance(&scan->layout, codes, &cursor);
    struct jpeg_trace trace = {entry, jpeg_cursor_state(&cursor, slice), cursor.sums};
    return trace;
}

/* ---- Listing the blocks ---- */

/* What synchronising leaves for a slice. */
struct jpeg_record {
    struct jpeg_trace trace;
    struct jpeg_sums before; /* of the slices before it in its group */
    int segment;
};

/* The decoder's working memory. */
struct jpeg_work {
    struct jpeg_record *records;     /* for each slice */
    struct jpeg_sums *group_sums;    /* for each group: its own, */
    struct jpeg_sums *groups_before; /* and those of all before it */
    struct jpeg_block *blocks;
};

OP struct jpeg_sums jpeg_sums_before(const struct jpeg_work *work, int slice)
{
    return jpeg_add_sums(work->groups_before[slice / JPEG_GROUP_SLICES],
                         work->records[slice].before);
}

/* Whether a slice starts otherwise than the one before it ends. */
OP bool jpeg_is_out_of_step(const struct jpeg_scan *scan, const struct jpeg_work *work, int slice)
{
    const struct jpeg_record *record = &work->records[slice];
    return slice != scan->segments[record->segment].first_slice &&
           record->trace.entry != record[-1].trace.exit;
}

/* Fill in the blocks that start in a slice. If this is true of every slice, then all blocks are as
 * a serial decoder finds them, however the records came about. */
OP bool jpeg_list_blocks(const struct jpeg_scan *scan, const struct jpeg_codes *codes,
                         const struct jpeg_work *work, int index)
{
    const struct jpeg_layout *layout = &scan->layout;
    const struct jpeg_record *record = &work->records[index];
    struct jpeg_slice slice = jpeg_slice_at(scan, index, record->segment);
    int first_block = slice.segment * layout->segment_blocks;
    uint32_t count = (uint32_t)min_int(layout->segment_blocks, layout->blocks - first_block);
    struct jpeg_sums sums =
        jpeg_subtract_sums(jpeg_sums_before(work, index),
                           jpeg_sums_before(work, scan->segments[slice.segment].first_slice));
    if (sums.blocks >= count)
        return true; /* stray bytes after the segment's last block */

    bool is_clean = !jpeg_is_out_of_step(scan, work, index);
    struct jpeg_cursor cursor = jpeg_cursor_at(scan, &slice, record->trace.entry, sums);
    while (is_clean && cursor.reader.position < slice.end && cursor.sums.blocks < count) {
        bool is_dc = cursor.coefficient == 0;
        is_clean = jpeg_advance(layout, codes, &cursor);
        if (is_clean && is_dc) {
            int component = jpeg_component_of(layout, cursor.block);
            uint32_t dc = component == 0   ? cursor.sums.y
                          : component == 1 ? cursor.sums.u
                                           : cursor.sums.v;
            struct jpeg_block block = {cursor.reader.position, (int16_t)dc};
            work->blocks[first_block + cursor.sums.blocks] = block;
            is_clean = (uint32_t)block.dc == dc;
        }
    }
    return is_clean && cursor.reader.position <= scan->segments[slice.segment + 1].first_bit &&
           (cursor.sums.blocks == count || !slice.is_last);
}

#endif
