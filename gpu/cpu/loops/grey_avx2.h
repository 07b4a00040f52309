/* grey_from_colour() in AVX2, 32 pixels at a time.
 *
 * Its weights are too large for a multiply-add of bytes, but they factor: the sum is exactly
 * 249 (15 b + 59 g) + 142 (69 r + 32 g). One multiply-add makes the brackets, which fit 16 bits,
 * and another the sum.
 */
#ifndef GPU_CPU_LOOPS_GREY_AVX2_H
#define GPU_CPU_LOOPS_GREY_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_GREY

/* The hardware's own prefetching stops at the end of each page. */
enum { PREFETCH_BYTES = 2048 };

/* Twice the grey, rounded down, of four pixels and of the four that lie 16 further on. Those are
 * loaded from 4 bytes early, so that the row's last load ends with the row. */
OP __m256i doubled_greys(camsieve_format format, const uint8_t *pixels)
{
    static const uint8_t order[] = {0, 1, 2, 1, 3, 4, 5, 4, 6,  7,  8,  7,  9,  10, 11, 10,
                                    4, 5, 6, 5, 7, 8, 9, 8, 10, 11, 12, 11, 13, 14, 15, 14};
    const int blue = 15 | 59 << 8, red = 69 | 32 << 8;
    const bool is_bgr = format == CAMSIEVE_FORMAT_BGR;
    __m256i bytes =
        _mm256_loadu2_m128i((const __m128i *)(pixels + 3 * 16 - 4), (const __m128i *)pixels);
    __m256i brackets =
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(bytes, load_vector(order)),
                             _mm256_set1_epi32(is_bgr ? blue | red << 16 : red | blue << 16));
    __m256i factors = _mm256_set1_epi32(is_bgr ? 249 | 142 << 16 : 142 | 249 << 16);
    return _mm256_srli_epi32(_mm256_madd_epi16(brackets, factors), 14);
}

/* Of eight pixels, and of the eight that lie 16 further on. A mean with zero rounds a half up. */
OP __m256i greys(camsieve_format format, const uint8_t *pixels)
{
    __m256i doubled =
        _mm256_packus_epi32(doubled_greys(format, pixels), doubled_greys(format, pixels + 3 * 4));
    return _mm256_avg_epu16(doubled, _mm256_setzero_si256());
}

/* From BGR or RGB. */
OP ptrdiff_t grey_vectors(camsieve_format format, const uint8_t *in, uint8_t *out, ptrdiff_t width)
{
    ptrdiff_t x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        const uint8_t *pixels = in + 3 * x;
        __builtin_prefetch(pixels + PREFETCH_BYTES);
        __builtin_prefetch(pixels + PREFETCH_BYTES + 64);
        store_vector(out + x,
                     _mm256_packus_epi16(greys(format, pixels), greys(format, pixels + 3 * 8)));
    }
    return x;
}

#endif
