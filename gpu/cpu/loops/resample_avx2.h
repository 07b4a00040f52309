/* resample_pixel() in AVX2.
 *
 * A multiply-add of 16-bit lanes does two taps at once. Weights have more bits than that, so their
 * low byte and the rest get a sum each, and the two are put together when rounding.
 */
#ifndef GPU_CPU_LOOPS_RESAMPLE_AVX2_H
#define GPU_CPU_LOOPS_RESAMPLE_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_RESAMPLE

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

/* Each tap is a stream of reads. More at once are better read a row at a time. */
enum { MAX_COLUMN_TAPS = 16 };

OP int column_vectors(int pairs, const int32_t *run, int taps, const struct image *in,
                      uint8_t *restrict out, int samples)
{
    const uint8_t *rows[MAX_COLUMN_TAPS];
    struct low_high weights[MAX_COLUMN_TAPS / 2];
    for (int k = 0; k < 2 * pairs; k++)
        rows[k] = image_row(in, run[0] + min_int(k, taps - 1));
    for (int k = 0; k < 2 * pairs; k += 2)
        weights[k / 2] = pair_weights(_mm256_set1_epi32(run[1 + k]),
                                      _mm256_set1_epi32(k + 1 < taps ? run[2 + k] : 0));
    const __m256i zero = _mm256_setzero_si256();
    const size_t next_run = (size_t)taps * in->strides[0];
    int i = 0;
    for (; i + VECTOR_BYTES <= samples; i += VECTOR_BYTES) {
        struct low_high sums[4] = {start_sums(), start_sums(), start_sums(), start_sums()};
        for (int k = 0; k < 2 * pairs; k += 2) {
            if (pairs > 1) { /* two taps mostly enlarge, and read the same rows again */
                __builtin_prefetch(rows[k] + i + next_run);
                __builtin_prefetch(rows[k + 1] + i + next_run);
            }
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
    if (taps <= 2)
        return column_vectors(1, run, taps, in, out, samples);
    if (taps <= 4)
        return column_vectors(2, run, taps, in, out, samples);
    return column_vectors(divide_up(taps, 2), run, taps, in, out, samples);
}

/* ---- Along rows: each lane has its own run ---- */

/* Neighbouring runs leave no gap, so with so few taps four of them start within 13 samples, which
 * one byte shuffle can reach. */
enum { MAX_SHORT_TAPS = 4 };

/* Half of the row buffers take the source, and half the result. Each holds three channels. */
enum { ROWS_AT_ONCE = BAND_ROWS / 2 };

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

OP void store_levels(uint8_t *to, __m256i levels)
{
    __m128i shorts =
        _mm_packus_epi32(_mm256_castsi256_si128(levels), _mm256_extracti128_si256(levels, 1));
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(shorts, shorts));
}

/* Eight results in every row. Collecting their runs costs more than a row does, which is why this
 * takes many rows at once. */
OP void short_runs(int pairs, const int32_t *const runs[8], int taps, struct channel_rows rows)
{
    struct low_high weights[MAX_SHORT_TAPS / 2];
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
        store_levels(rows.out + at, finish_sums(sums));
    }
}

/* Eight weights of two runs, from tap k, with a run in each half. Those past the end are 0. */
OP struct low_high eight_weights(const int32_t *left, const int32_t *right, int k, int taps)
{
    __m256i wanted =
        _mm256_cmpgt_epi32(_mm256_set1_epi32(taps - k), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    __m256i a = _mm256_maskload_epi32(left + 1 + k, wanted);
    __m256i b = _mm256_maskload_epi32(right + 1 + k, wanted);
    __m256i first = _mm256_permute2x128_si256(a, b, 0x20);
    __m256i second = _mm256_permute2x128_si256(a, b, 0x31);
    const __m256i byte = _mm256_set1_epi32(0xff);
    return (struct low_high){
        _mm256_packus_epi32(_mm256_and_si256(first, byte), _mm256_and_si256(second, byte)),
        _mm256_packus_epi32(_mm256_srli_epi32(first, 8), _mm256_srli_epi32(second, 8))};
}

/* Each half has four partial sums of its run. */
OP __m256i eight_taps(const uint8_t *left, const uint8_t *right, struct low_high weights)
{
    __m256i bytes = _mm256_loadu2_m128i((const __m128i *)right, (const __m128i *)left);
    __m256i samples = _mm256_unpacklo_epi8(bytes, _mm256_setzero_si256());
    return _mm256_add_epi32(_mm256_madd_epi16(samples, weights.low),
                            _mm256_slli_epi32(_mm256_madd_epi16(samples, weights.high), 8));
}

/* As short_runs(), but a run takes half a vector, eight taps at a time. */
static void long_runs(const int32_t *const runs[8], int taps, struct channel_rows rows)
{
    __m256i sums[3 * ROWS_AT_ONCE];
    for (int k = 0; k < taps; k += 8) {
        struct low_high weights[4];
        ptrdiff_t starts[8];
        for (int i = 0; i < 4; i++)
            weights[i] = eight_weights(runs[i], runs[4 + i], k, taps);
        for (int i = 0; i < 8; i++)
            starts[i] = runs[i][0] + k;
        for (int y = 0; y < rows.count; y++) {
            const uint8_t *row = rows.in + y * rows.stride;
            __m256i parts[4];
            for (int i = 0; i < 4; i++)
                parts[i] = eight_taps(row + starts[i], row + starts[4 + i], weights[i]);
            __m256i sum = _mm256_hadd_epi32(_mm256_hadd_epi32(parts[0], parts[1]),
                                            _mm256_hadd_epi32(parts[2], parts[3]));
            sums[y] = _mm256_add_epi32(sum, k ? sums[y] : _mm256_set1_epi32(RESAMPLE_ONE / 2));
            if (k + 8 >= taps)
                store_levels(rows.out + y * rows.stride,
                             _mm256_srli_epi32(sums[y], RESAMPLE_SHIFT));
        }
    }
}

/* `pairs` is 0 for long runs. */
OP void row_vectors(int pairs, const int32_t *first_run, int taps, struct channel_rows rows,
                    int width)
{
    for (int x = 0; x < width; x += 8, rows.out += 8) {
        const int32_t *runs[8];
        for (int i = 0; i < 8; i++)
            runs[i] = first_run + (ptrdiff_t)min_int(x + i, width - 1) * (1 + taps);
        if (pairs)
            short_runs(pairs, runs, taps, rows);
        else
            long_runs(runs, taps, rows);
    }
}

/* Does the whole rows. */
static void resample_row_vectors(const int32_t *first_run, int taps, struct channel_rows rows,
                                 int width)
{
    if (taps <= 2)
        row_vectors(1, first_run, taps, rows, width);
    else if (taps <= MAX_SHORT_TAPS)
        row_vectors(2, first_run, taps, rows, width);
    else
        row_vectors(0, first_run, taps, rows, width);
}

#endif
