/* One 8x8 block of a JPEG, from its bits to its pixels.
 *
 * The inverse DCT is that of Loeffler, Ligtenberg and Moschytz, with the constants and the rounding
 * that libjpeg calls "islow". libjpeg's C and vector versions of it agree only while no number
 * outgrows them, so a block that does is refused. No picture encodes to such a block.
 */
#ifndef GPU_OPS_JPEG_BLOCK_H
#define GPU_OPS_JPEG_BLOCK_H

#include "ops/jpeg_huffman.h"

enum {
    JPEG_CONSTANT_BITS = 13,
    JPEG_FRACTION_BITS = 2,     /* kept between the two passes */
    JPEG_INPUT_LIMIT = 1 << 14, /* of a pass: the vector code adds two inputs in 16 bits */
    JPEG_OUTPUT_LIMIT = 1 << 9, /* the C code clamps by a table of 10 bits */
};

/* Nonzero unless -limit <= value < limit, for a power of 2. */
OP uint32_t jpeg_excess(int value, uint32_t limit)
{
    return ((uint32_t)value + limit) & ~(2 * limit - 1);
}

/* The inverse DCT of 8 values that lie `step` apart, in place. Returns their excess. */
OP uint32_t jpeg_transform(int *values, int step, int shift, uint32_t limit)
{
    int in[8];
    UNROLLED
    for (int i = 0; i < 8; i++)
        in[i] = values[i * step];

    int half = 1 << (shift - 1);
    int sum = (in[0] + in[4]) * (1 << JPEG_CONSTANT_BITS) + half;
    int difference = (in[0] - in[4]) * (1 << JPEG_CONSTANT_BITS) + half;
    int outer = 10703 * in[2] + 4433 * in[6], inner = 4433 * in[2] - 10704 * in[6];
    int even[4] = {sum + outer, difference + inner, difference - inner, sum - outer};

    /* The odd half's butterflies, multiplied out. They round nowhere, so the result is the same,
     * and a GPU multiplies and adds as fast as it adds. */
    int odd[4] = {11363 * in[1] + 9633 * in[3] + 6437 * in[5] + 2260 * in[7],
                  9633 * in[1] - 2259 * in[3] - 11362 * in[5] - 6436 * in[7],
                  6437 * in[1] - 11362 * in[3] + 2261 * in[5] + 9633 * in[7],
                  2260 * in[1] - 6436 * in[3] + 9633 * in[5] - 11363 * in[7]};

    uint32_t excess = 0;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        int near = (even[i] + odd[i]) >> shift, far = (even[i] - odd[i]) >> shift;
        values[i * step] = near;
        values[(7 - i) * step] = far;
        excess |= jpeg_excess(near, limit) | jpeg_excess(far, limit);
    }
    return excess;
}

/* Read and dequantise a block's coefficients. Returns their excess. */
OP uint32_t jpeg_read_block(const struct jpeg_scan *scan, const struct jpeg_huffman *ac_table,
                            int plane, struct jpeg_block block, int16_t *coefficients, int step)
{
    const uint16_t *quantisers = scan->tables->quantisers[plane];
    UNROLLED
    for (int i = 1; i < JPEG_COEFFICIENTS; i++)
        coefficients[i * step] = 0;
    int value = (int16_t)block.dc * quantisers[0];
    uint32_t excess = jpeg_excess(value, JPEG_INPUT_LIMIT);
    coefficients[0] = (int16_t)value;

    /* Where listing the blocks failed, this one is left over from another frame. */
    struct jpeg_reader reader =
        jpeg_reader_at(scan->words, clamp_int(block.first_bit, 0, scan->bits));
    for (int last = 0; last < JPEG_COEFFICIENTS - 1;) {
        uint32_t bits = jpeg_peek_bits(&reader);
        int symbol = jpeg_find_symbol(ac_table, bits);
        jpeg_skip_bits(&reader, jpeg_symbol_bits(symbol));
        /* A run of zeros that passes the block's end stops there, as in libjpeg. */
        last = min_int(last + jpeg_symbol_step(symbol), JPEG_COEFFICIENTS - 1);
        value = jpeg_symbol_value(symbol, bits) * quantisers[last];
        excess |= jpeg_excess(value, JPEG_INPUT_LIMIT);
        coefficients[scan->tables->places[last] * step] = (int16_t)value;
    }
    return excess;
}

OP int jpeg_plane_blocks(const struct jpeg_component *component)
{
    return divide_up(component->width, 8) * divide_up(component->height, 8);
}

/* Decode block `index` of a plane, counted in rows. That plane, `out`, has the engine's own layout,
 * whose padding takes the columns too many. `coefficients` is room for 64 that lie `step` apart.
 * False if the block is refused. */
OP bool jpeg_decode_block(const struct jpeg_scan *scan, const struct jpeg_huffman *ac_table,
                          const struct jpeg_block *blocks, int plane, int index,
                          int16_t *coefficients, int step, uint8_t *out, size_t stride)
{
    const struct jpeg_component own = scan->layout.components[plane];
    int x = index % divide_up(own.width, 8), y = index / divide_up(own.width, 8);
    int mcu = y / own.down * scan->layout.mcus_across + x / own.across;
    int in_mcu = own.first + y % own.down * own.across + x % own.across;
    if (jpeg_read_block(scan, ac_table, plane, blocks[mcu * scan->layout.mcu_blocks + in_mcu],
                        coefficients, step))
        return false;

    int values[JPEG_COEFFICIENTS];
    UNROLLED
    for (int i = 0; i < JPEG_COEFFICIENTS; i++)
        values[i] = coefficients[i * step];
    uint32_t excess = 0;
    UNROLLED
    for (int column = 0; column < 8; column++)
        excess |= jpeg_transform(values + column, 8, JPEG_CONSTANT_BITS - JPEG_FRACTION_BITS,
                                 JPEG_INPUT_LIMIT);
    if (excess)
        return false;

    UNROLLED
    for (int row = 0; row < 8; row++) {
        /* The two passes together enlarge by 8, which is 3 bits. */
        excess |= jpeg_transform(values + 8 * row, 1, JPEG_CONSTANT_BITS + JPEG_FRACTION_BITS + 3,
                                 JPEG_OUTPUT_LIMIT);
        uint64_t pixels = 0;
        UNROLLED
        for (int i = 0; i < 8; i++)
            pixels |= (uint64_t)clamp_byte(values[8 * row + i] + 128) << 8 * i;
        if (8 * y + row < own.height)
            ((uint64_t *)(out + (8 * y + row) * stride))[x] = pixels;
    }
    return !excess;
}

#endif
