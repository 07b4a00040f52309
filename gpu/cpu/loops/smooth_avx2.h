/* LINE_SMOOTH in AVX2: smooth_add() and line_finish() for 32 samples, with the sums in registers.
 *
 * A difference that counts is below the limit, so it and its weight fit a byte each. The two
 * samples at one distance are interleaved, and one multiply-add of bytes then weighs and sums both.
 */
#ifndef GPU_CPU_LOOPS_SMOOTH_AVX2_H
#define GPU_CPU_LOOPS_SMOOTH_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_SMOOTH

enum { WEIGHTS_IN_A_BYTE = 3 }; /* the limit is at most 72 */

struct smooth_sums {
    __m256i value, weight; /* 16 lanes each */
};

/* Samples less 128, so that a signed subtraction can saturate where they are far apart. */
OP __m256i load_signed(const uint8_t *from)
{
    return _mm256_xor_si256(load_vector(from), _mm256_set1_epi8(INT8_MIN));
}

/* `weights` are summed as bytes. */
OP void weigh_pairs(__m256i *value, __m256i *weights, __m256i centres, __m256i pairs, __m256i limit)
{
    __m256i difference = _mm256_subs_epi8(pairs, centres);
    __m256i weight = _mm256_subs_epu8(limit, _mm256_abs_epi8(difference));
    *value = _mm256_add_epi16(*value, _mm256_maddubs_epi16(weight, difference));
    *weights = _mm256_add_epi8(*weights, weight);
}

OP __m256i nearest_quotients(__m256i dividends, __m256i divisors)
{
    return _mm256_cvtps_epi32(
        _mm256_div_ps(_mm256_cvtepi32_ps(dividends), _mm256_cvtepi32_ps(divisors)));
}

/* value / weight, rounded. Both are widened into the top half of 32 bits, which leaves room to add
 * a quarter to the value. That makes halves round up, as in line_finish(), and moves nothing else
 * across a half: any other quotient is at least 1 / (2 weight) away from one. */
OP __m256i smooth_changes(struct smooth_sums sums)
{
    const __m256i quarter = _mm256_set1_epi16(1 << 14);
    const __m256i zero = _mm256_setzero_si256();
    return _mm256_packs_epi32(nearest_quotients(_mm256_unpacklo_epi16(quarter, sums.value),
                                                _mm256_unpacklo_epi16(zero, sums.weight)),
                              nearest_quotients(_mm256_unpackhi_epi16(quarter, sums.value),
                                                _mm256_unpackhi_epi16(zero, sums.weight)));
}

/* rows[d] is the row of samples at distance d, for d from -reach to reach. */
OP __m256i smooth_vector(const uint8_t *const *rows, ptrdiff_t i, int reach, int limit)
{
    const __m256i limits = _mm256_set1_epi8((char)limit);
    __m256i centre = load_signed(rows[0] + i);
    __m256i low_centres = _mm256_unpacklo_epi8(centre, centre);
    __m256i high_centres = _mm256_unpackhi_epi8(centre, centre);
    struct smooth_sums low = {_mm256_setzero_si256(), _mm256_set1_epi16((int16_t)limit)};
    struct smooth_sums high = low;
    for (int first = 1; first <= reach; first += WEIGHTS_IN_A_BYTE) {
        __m256i low_weights = _mm256_setzero_si256();
        __m256i high_weights = _mm256_setzero_si256();
        UNROLLED
        for (int k = 0; k < WEIGHTS_IN_A_BYTE; k++) {
            if (first + k > reach)
                break;
            __m256i a = load_signed(rows[-first - k] + i);
            __m256i b = load_signed(rows[first + k] + i);
            weigh_pairs(&low.value, &low_weights, low_centres, _mm256_unpacklo_epi8(a, b), limits);
            weigh_pairs(&high.value, &high_weights, high_centres, _mm256_unpackhi_epi8(a, b),
                        limits);
        }
        low.weight = _mm256_add_epi16(low.weight, add_byte_pairs(low_weights));
        high.weight = _mm256_add_epi16(high.weight, add_byte_pairs(high_weights));
    }
    __m256i changes = _mm256_packs_epi16(smooth_changes(low), smooth_changes(high));
    return _mm256_add_epi8(load_vector(rows[0] + i), changes);
}

static int smooth_vectors(struct line line, const uint8_t *const *rows, uint8_t *restrict out,
                          int samples)
{
    const int usual_reach = 3; /* as a constant, it leaves no inner loop */
    int end = samples - samples % VECTOR_BYTES;
    if (line.reach == usual_reach)
        for (ptrdiff_t i = 0; i < end; i += VECTOR_BYTES)
            store_vector(out + i, smooth_vector(rows, i, usual_reach, line.limit));
    else
        for (ptrdiff_t i = 0; i < end; i += VECTOR_BYTES)
            store_vector(out + i, smooth_vector(rows, i, line.reach, line.limit));
    return end;
}

#endif
