/* pack_mix() for a whole row of one of the result's components. The loops are not inlined: gcc
 * would then turn their clamping into branches, and not vectorise them.
 */
#ifndef GPU_CPU_LOOPS_PACK_MIX_H
#define GPU_CPU_LOOPS_PACK_MIX_H

#include "cpu/loops/pack_rows.h"

/* A sample for each pixel of the upper rows. */
static __attribute__((noinline)) void mix_row(struct mix mix, uint8_t *restrict out, int width)
{
    ptrdiff_t x = 0;
#ifdef HAS_VECTOR_PACK
    x = mix_vectors(mix, false, out, width);
#endif
    for (; x < width; x++)
        out[x] = pack_mix(mix.weights, mix.offset, (int16_t)(4 * mix.upper[0][x]),
                          (int16_t)(4 * mix.upper[1][x]), (int16_t)(4 * mix.upper[2][x]));
}

OP uint8_t mix_shared(const struct mix *mix, ptrdiff_t left, ptrdiff_t right)
{
    int16_t sums[COMPONENTS];
    for (int c = 0; c < COMPONENTS; c++)
        sums[c] = (int16_t)(mix->upper[c][left] + mix->upper[c][right] + mix->lower[c][left] +
                            mix->lower[c][right]);
    return pack_mix(mix->weights, mix->offset, sums[0], sums[1], sums[2]);
}

/* A sample for each two pixels of both rows. */
static __attribute__((noinline)) void mix_shared_row(struct mix mix, uint8_t *restrict out,
                                                     int width)
{
    ptrdiff_t i = 0;
#ifdef HAS_VECTOR_PACK
    i = mix_vectors(mix, true, out, width / 2);
#endif
    for (; i < width / 2; i++)
        out[i] = mix_shared(&mix, 2 * i, 2 * i + 1);
    if (width % 2)
        out[i] = mix_shared(&mix, 2 * i, 2 * i);
}

/* For a component that is made of one other with as many samples in a row, as from YUV to YUV with
 * the same matrix. Often nothing changes at all. */
static __attribute__((noinline)) void scale_row(int16_t weight, int16_t offset,
                                                const uint8_t *upper, const uint8_t *lower,
                                                uint8_t *restrict out, int samples)
{
    const int16_t weights[COMPONENTS] = {weight};
    if (!weight)
        memset(out, pack_mix(weights, offset, 0, 0, 0), (size_t)samples);
    else if (weight == PACK_WEIGHT_ONE && offset >> PACK_LEVEL_SHIFT == 0 && upper == lower)
        memcpy(out, upper, (size_t)samples);
    else
        for (ptrdiff_t i = 0; i < samples; i++)
            out[i] = pack_mix(weights, offset, (int16_t)(2 * (upper[i] + lower[i])), 0, 0);
}

#endif
