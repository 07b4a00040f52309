/* resample_pixel() in AVX2, for short runs.
 *
 * A multiply-add of 16-bit lanes does two taps at once. Weights have more bits than that, so their
 * low byte and the rest get a sum each, and the two are put together when rounding.
 */
#ifndef GPU_CPU_LOOPS_RESAMPLE_AVX2_H
#define GPU_CPU_LOOPS_RESAMPLE_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_RESAMPLE

/* Neighbouring runs leave no gap, so with so few taps four of them start within 13 samples, which
 * one byte shuffle can reach. */
enum { MAX_VECTOR_TAPS = 4 };

/* Eight sums, or eight pairs of weights. */
struct low_high {
    __m256i low, high;
};

OP struct low_high pair_weights(__m256i first, __m256i second)
{
    __m256i low = _mm256_blend_epi16(first, _mm256_slli_epi32(second, 16), 0xaa);
    return (struct low_high){
        _mm256_and_si256(low, _mm256_set1_epi16(0xff)),
        _mm256_blend_epi16(_mm256_srli_epi32(first, 8), _mm256_slli_epi32(second, 8), 0xaa)};
}

OP struct low_high start_sums(void)
{
    return (struct low_high){_mm256_set1_epi32(RESAMPLE_ONE / 2), _mm256_setzero_si256()};
}

OP void add_two_taps(struct low_high *sums, __m256i samples, struct low_high weights)
{
    sums->low = _mm256_add_epi32(sums->low, _mm256_madd_epi16(samples, weights.low));
    sums->high = _mm256_add_epi32(sums->high, _mm256_madd_epi16(samples, weights.high));
}

OP __m256i finish_sums(struct low_high sums)
{
    return _mm256_srli_epi32(_mm256_add_epi32(sums.low, _mm256_slli_epi32(sums.high, 8)),
                             RESAMPLE_SHIFT);
}

/* ---- Down columns: all lanes have the same weights ---- */

OP int column_vectors(int pairs, const int32_t *run, int taps, const struct image *in,
                      uint8_t *restrict out, int samples)
{
    const uint8_t *rows[MAX_VECTOR_TAPS];
    struct low_high weights[MAX_VECTOR_TAPS / 2];
    for (int k = 0; k < 2 * pairs; k++)
        rows[k] = image_row(in, run[0] + min_int(k, taps - 1));
    for (int k = 0; k < 2 * pairs; k += 2)
        weights[k / 2] = pair_weights(_mm256_set1_epi32(run[1 + k]),
                                      _mm256_set1_epi32(k + 1 < taps ? run[2 + k] : 0));
    const __m256i zero = _mm256_setzero_si256();
    int i = 0;
    for (; i + VECTOR_BYTES <= samples; i += VECTOR_BYTES) {
        struct low_high sums[4] = {start_sums(), start_sums(), start_sums(), start_sums()};
        for (int k = 0; k < 2 * pairs; k += 2) {
            __m256i a = load_vector(rows[k] + i);
            __m256i b = load_vector(rows[k + 1] + i);
            __m256i left = _mm256_unpacklo_epi8(a, b);
            __m256i right = _mm256_unpackhi_epi8(a, b);
            add_two_taps(&sums[0], _mm256_unpacklo_epi8(left, zero), weights[k / 2]);
            add_two_taps(&sums[1], _mm256_unpackhi_epi8(left, zero), weights[k / 2]);
            add_two_taps(&sums[2], _mm256_unpacklo_epi8(right, zero), weights[k / 2]);
            add_two_taps(&sums[3], _mm256_unpackhi_epi8(right, zero), weights[k / 2]);
        }
        __m256i left = _mm256_packus_epi32(finish_sums(sums[0]), finish_sums(sums[1]));
        __m256i right = _mm256_packus_epi32(finish_sums(sums[2]), finish_sums(sums[3]));
        store_vector(out + i, _mm256_packus_epi16(left, right));
    }
    return i;
}

static int resample_column_vectors(const int32_t *run, int taps, const struct image *in,
                                   uint8_t *restrict out, int samples)
{
    return taps <= 2 ? column_vectors(1, run, taps, in, out, samples)
                     : column_vectors(2, run, taps, in, out, samples);
}

/* ---- Along rows: each lane has its own run ---- */

/* Rows of one channel each, `stride` bytes apart, with room for a vector after each. */
struct channel_rows {
    uint8_t *in, *out;
    ptrdiff_t stride;
    int count;
};

OP __m256i entries_of(const int32_t *const runs[8], int k)
{
    return _mm256_setr_epi32(runs[0][k], runs[1][k], runs[2][k], runs[3][k], runs[4][k], runs[5][k],
                             runs[6][k], runs[7][k]);
}

/* Eight results in every row. Collecting their runs costs more than a row does, which is why this
 * takes many rows at once. */
OP void row_vector(int pairs, const int32_t *const runs[8], int taps, struct channel_rows rows)
{
    struct low_high weights[MAX_VECTOR_TAPS / 2];
    for (int k = 0; k < 2 * pairs; k += 2)
        weights[k / 2] =
            pair_weights(entries_of(runs, 1 + k),
                         k + 1 < taps ? entries_of(runs, 2 + k) : _mm256_setzero_si256());
    /* Each half loads from its first run's start. A lane's shuffle is then {offset, none,
     * offset + 1, none}, which widens its two samples. */
    __m256i starts = entries_of(runs, 0);
    __m256i offsets = _mm256_sub_epi32(starts, _mm256_shuffle_epi32(starts, 0));
    __m256i order = _mm256_add_epi8(_mm256_or_si256(offsets, _mm256_slli_epi32(offsets, 16)),
                                    _mm256_set1_epi32((int)0x80018000));
    const uint8_t *left = rows.in + runs[0][0];
    const uint8_t *right = rows.in + runs[4][0];
    for (ptrdiff_t at = 0; at < rows.count * rows.stride; at += rows.stride) {
        __m256i bytes =
            _mm256_loadu2_m128i((const __m128i *)(right + at), (const __m128i *)(left + at));
        struct low_high sums = start_sums();
        for (int k = 0; k < 2 * pairs; k += 2) {
            __m256i later = _mm256_add_epi8(order, _mm256_set1_epi8((char)k));
            add_two_taps(&sums, _mm256_shuffle_epi8(bytes, later), weights[k / 2]);
        }
        __m256i levels = finish_sums(sums);
        __m128i shorts =
            _mm_packus_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));
        _mm_storel_epi64((__m128i *)(rows.out + at), _mm_packus_epi16(shorts, shorts));
    }
}

/* Does the whole rows. */
static void resample_row_vectors(const int32_t *first_run, int taps, struct channel_rows rows,
                                 int width)
{
    for (int x = 0; x < width; x += 8, rows.out += 8) {
        const int32_t *runs[8];
        for (int i = 0; i < 8; i++)
            runs[i] = first_run + (ptrdiff_t)min_int(x + i, width - 1) * (1 + taps);
        if (taps <= 2)
            row_vector(1, runs, taps, rows);
        else
            row_vector(2, runs, taps, rows);
    }
}

#endif
