/* colour_from_yuv() and mix_channels() in AVX2, 32 pixels at a time.
 *
 * Compilers widen and narrow through shuffles, and clamp with separate instructions. Here even and
 * odd pixels travel in separate vectors, which takes only masks and shifts and lets a pair share
 * the work on its chroma, and narrowing does the clamping.
 */
#ifndef GPU_CPU_LOOPS_COLOUR_AVX2_H
#define GPU_CPU_LOOPS_COLOUR_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_COLOUR

/* byte_from_sixteenths() */
OP void store_sixteenths(uint8_t *to, struct even_odd values)
{
    store_even_odd(
        to, (struct even_odd){_mm256_srai_epi16(values.even, 4), _mm256_srai_epi16(values.odd, 4)});
}

/* multiply_high((level - zero) * 128, weight) */
OP struct even_odd weigh(struct even_odd levels, int16_t zero, int16_t weight)
{
    __m256i even = _mm256_slli_epi16(_mm256_sub_epi16(levels.even, _mm256_set1_epi16(zero)), 7);
    __m256i odd = _mm256_slli_epi16(_mm256_sub_epi16(levels.odd, _mm256_set1_epi16(zero)), 7);
    return (struct even_odd){_mm256_mulhi_epi16(even, _mm256_set1_epi16(weight)),
                             _mm256_mulhi_epi16(odd, _mm256_set1_epi16(weight))};
}

struct yuv_vector {
    struct even_odd y, u, v;
};

/* The even and the odd bytes of 64, each in their order. */
OP struct even_odd load_unzipped(const uint8_t *from)
{
    static const uint8_t order[] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    const __m128i *blocks = (const __m128i *)from;
    __m256i a = _mm256_shuffle_epi8(_mm256_loadu2_m128i(blocks + 2, blocks), load_twice(order));
    __m256i b = _mm256_shuffle_epi8(_mm256_loadu2_m128i(blocks + 3, blocks + 1), load_twice(order));
    return (struct even_odd){_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b)};
}

/* From the bytes of NV12's two planes. */
OP struct yuv_vector from_luma_and_chroma(__m256i luma, __m256i chroma)
{
    struct even_odd uv = even_odd_of(chroma);
    return (struct yuv_vector){even_odd_of(luma), for_both(uv.even), for_both(uv.odd)};
}

/* unpack_yuv() */
OP struct yuv_vector load_yuv(camsieve_format format, struct source_rows rows, ptrdiff_t x)
{
    if (format == CAMSIEVE_FORMAT_YUYV || format == CAMSIEVE_FORMAT_UYVY) {
        struct even_odd bytes = load_unzipped(rows.first + 2 * x);
        return format == CAMSIEVE_FORMAT_YUYV ? from_luma_and_chroma(bytes.even, bytes.odd)
                                              : from_luma_and_chroma(bytes.odd, bytes.even);
    }
    __m256i luma = load_vector(rows.first + x);
    if (format == CAMSIEVE_FORMAT_NV12)
        return from_luma_and_chroma(luma, load_vector(rows.second + x));
    if (format == CAMSIEVE_FORMAT_YUV444)
        return (struct yuv_vector){even_odd_of(luma), even_odd_of(load_vector(rows.second + x)),
                                   even_odd_of(load_vector(rows.third + x))};
    return (struct yuv_vector){even_odd_of(luma), for_both(load_widened(rows.second + x / 2)),
                               for_both(load_widened(rows.third + x / 2))};
}

OP ptrdiff_t yuv_vectors(camsieve_format format, struct yuv_weights weights,
                         struct source_rows rows, struct channels to, ptrdiff_t width)
{
    const struct even_odd rounding = for_both(_mm256_set1_epi16(9));
    ptrdiff_t x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        struct yuv_vector in = load_yuv(format, rows, x);
        struct even_odd luma = add_both(weigh(in.y, weights.black, weights.y), rounding);
        struct even_odd green =
            add_both(weigh(in.u, 128, weights.u_to_g), weigh(in.v, 128, weights.v_to_g));
        store_sixteenths(to.b + x, add_both(luma, weigh(in.u, 128, weights.u_to_b)));
        store_sixteenths(to.g + x, add_both(luma, green));
        store_sixteenths(to.r + x, add_both(luma, weigh(in.v, 128, weights.v_to_r)));
    }
    return x;
}

/* STEP_MATRIX, in place. The step is a copy, so that the compiler knows that no store changes it.
 */
static int matrix_vectors(struct point_step step, struct channels row, int width)
{
    uint8_t *const channels[] = {row.b, row.g, row.r};
    int x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        struct even_odd levels[3];
        for (int from = 0; from < 3; from++)
            levels[from] = even_odd_of(load_vector(channels[from] + x));
        UNROLLED
        for (int to = 0; to < 3; to++) {
            struct even_odd sum = for_both(_mm256_set1_epi16(9));
            for (int from = 0; from < 3; from++)
                sum = add_both(sum, weigh(levels[from], 0, step.with.matrix[to][from]));
            store_sixteenths(channels[to] + x, sum);
        }
    }
    return x;
}

#endif
