/* lift() in AVX2. Beside its floats, the compiler would widen the channels to 32 bits too. */
#ifndef GPU_CPU_LOOPS_LIFT_AVX2_H
#define GPU_CPU_LOOPS_LIFT_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_LIFT

/* For eight levels in 32-bit lanes. */
OP __m256i lift_factors(__m256i largest, float gain)
{
    __m256 divisor = 255 + (gain - 1) * _mm256_cvtepi32_ps(largest);
    return _mm256_cvttps_epi32(255 * LIFT_ONE * gain / divisor);
}

/* For sixteen in 16-bit lanes. */
OP __m256i lift_short_factors(__m256i largest, float gain)
{
    __m256i even = lift_factors(_mm256_and_si256(largest, _mm256_set1_epi32(0xff)), gain);
    __m256i odd = lift_factors(_mm256_srli_epi32(largest, 16), gain);
    return _mm256_or_si256(even, _mm256_slli_epi32(odd, 16));
}

/* Each level is in the high byte of its lane. */
OP __m256i lift_levels(__m256i levels, __m256i factors)
{
    return _mm256_mulhrs_epi16(_mm256_mulhi_epu16(levels, factors), _mm256_set1_epi16(1 << 11));
}

static int lift_vectors(float gain, struct channels row, int width)
{
    uint8_t *const channels[] = {row.b, row.g, row.r};
    const __m256i zero = _mm256_setzero_si256();
    int x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        __m256i levels[3];
        for (int c = 0; c < 3; c++)
            levels[c] = load_vector(channels[c] + x);
        __m256i largest = _mm256_max_epu8(_mm256_max_epu8(levels[0], levels[1]), levels[2]);
        __m256i left = lift_short_factors(_mm256_unpacklo_epi8(largest, zero), gain);
        __m256i right = lift_short_factors(_mm256_unpackhi_epi8(largest, zero), gain);
        for (int c = 0; c < 3; c++)
            store_vector(
                channels[c] + x,
                _mm256_packus_epi16(lift_levels(_mm256_unpacklo_epi8(zero, levels[c]), left),
                                    lift_levels(_mm256_unpackhi_epi8(zero, levels[c]), right)));
    }
    return x;
}

#endif
