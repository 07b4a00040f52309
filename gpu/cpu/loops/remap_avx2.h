/* Moving three-byte pixels with byte shuffles, which compilers do not find by themselves. */
#ifndef GPU_CPU_LOOPS_REMAP_AVX2_H
#define GPU_CPU_LOOPS_REMAP_AVX2_H

#include "cpu/loops/band.h"

#include <immintrin.h>

#define HAS_VECTOR_REMAP

enum { MIRROR_RUN = 20 }; /* pixels: about a cache line */

/* Mirror a row five pixels at a time, and return how many are done. Each load and store covers a
 * byte of the next pixel too, so the last one is always left to the caller. */
static ptrdiff_t mirror_vectors(const uint8_t *last_pixel, uint8_t *out, int width, size_t stride)
{
    const __m128i order = _mm_setr_epi8(13, 14, 15, 10, 11, 12, 7, 8, 9, 4, 5, 6, 1, 2, 3, 0);
    ptrdiff_t x = 0;
    while (x + MIRROR_RUN < width) {
        __builtin_prefetch(last_pixel + stride - 3 * x); /* the next row, which is read backwards */
        __builtin_prefetch(out + 3 * x + 1024);
        UNROLLED
        for (int i = 0; i < MIRROR_RUN; i += 5, x += 5) {
            __m128i five = _mm_loadu_si128((const __m128i *)(last_pixel - 3 * x - 13));
            _mm_storeu_si128((__m128i *)(out + 3 * x), _mm_shuffle_epi8(five, order));
        }
    }
    return x;
}

enum { TURN_ROWS = 4, TURN_COLUMNS = 8, TURN_SPARE_PIXELS = 2 };

OP __m256i load_four_pixels(const uint8_t *from, ptrdiff_t step)
{
    const __m256i widen = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1));
    return _mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const __m128i *)(from + 4 * step), (const __m128i *)from), widen);
}

OP void store_eight_pixels(uint8_t *to, __m256i pixels)
{
    const __m256i narrow = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1));
    pixels = _mm256_shuffle_epi8(pixels, narrow);
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(pixels));
    _mm_storeu_si128((__m128i *)(to + 12), _mm256_extracti128_si256(pixels, 1));
}

/* TURN_ROWS neighbouring pixels in each of TURN_COLUMNS source rows become TURN_ROWS rows of the
 * result. It reads and writes up to TURN_SPARE_PIXELS beyond them. */
OP void turn_block(const uint8_t *from, ptrdiff_t from_step, uint8_t *to, ptrdiff_t to_step)
{
    __m256i a = load_four_pixels(from, from_step);
    __m256i b = load_four_pixels(from + from_step, from_step);
    __m256i c = load_four_pixels(from + 2 * from_step, from_step);
    __m256i d = load_four_pixels(from + 3 * from_step, from_step);
    __m256i ab_low = _mm256_unpacklo_epi32(a, b);
    __m256i ab_high = _mm256_unpackhi_epi32(a, b);
    __m256i cd_low = _mm256_unpacklo_epi32(c, d);
    __m256i cd_high = _mm256_unpackhi_epi32(c, d);
    store_eight_pixels(to, _mm256_unpacklo_epi64(ab_low, cd_low));
    store_eight_pixels(to + to_step, _mm256_unpackhi_epi64(ab_low, cd_low));
    store_eight_pixels(to + 2 * to_step, _mm256_unpacklo_epi64(ab_high, cd_high));
    store_eight_pixels(to + 3 * to_step, _mm256_unpackhi_epi64(ab_high, cd_high));
}

/* Turn rows y to y + TURN_ROWS - 1 of a BGR result, and return how many of their pixels are done.
 */
static int turn_vectors(const struct task *task, int y)
{
    const struct remap *turn = &task->with.remap;
    const struct image *out = &task->out[0];
    int first = turn->down_dx > 0 ? y : y + TURN_ROWS - 1; /* shows the leftmost source column */
    if (turn->x + first * turn->down_dx + TURN_ROWS + TURN_SPARE_PIXELS > task->in.width)
        return 0;
    const uint8_t *from = remap_source(turn, &task->in, 0, first);
    uint8_t *to = image_row(out, first);
    ptrdiff_t from_step = turn->right_dy * (ptrdiff_t)task->in.strides[0];
    ptrdiff_t to_step = turn->down_dx * (ptrdiff_t)out->strides[0];
    ptrdiff_t ahead = (ptrdiff_t)turn->down_dx * 64;
    ptrdiff_t x = 0;
    for (ptrdiff_t width = out->width; x + TURN_COLUMNS + TURN_SPARE_PIXELS <= width;
         x += TURN_COLUMNS) {
        /* Hardware prefetchers do not follow a walk down a column. A source cache line serves five
         * calls of this function, so each call need only prefetch for a quarter of the rows. */
        const uint8_t *next = from + (x + y / TURN_ROWS % 4 * 2) * from_step + ahead;
        __builtin_prefetch(next);
        __builtin_prefetch(next + from_step);
        turn_block(from + x * from_step, from_step, to + 3 * x, to_step);
    }
    return (int)x;
}

#endif
