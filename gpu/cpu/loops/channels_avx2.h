/* Splitting BGR into its channels and joining them again, 32 pixels at a time.
 *
 * Each half of a vector works on 16 pixels, which are three blocks of 16 bytes. As 16 is one more
 * than a multiple of 3, place i of block k holds channel (i + k) % 3. So at every place exactly one
 * block has a given channel: blending the blocks collects it, and one shuffle puts it in order.
 */
#ifndef GPU_CPU_LOOPS_CHANNELS_AVX2_H
#define GPU_CPU_LOOPS_CHANNELS_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_CHANNELS

/* Place i of the result comes from vectors[(n - i) mod 3]. Given the blocks, that collects channel
 * n. */
OP __m256i blend_thirds(const __m256i vectors[3], int n)
{
    static const int8_t every_third[] = {-1, 0, 0, -1, 0, 0, -1, 0, 0,
                                         -1, 0, 0, -1, 0, 0, -1, 0, 0};
    __m256i two = _mm256_blendv_epi8(vectors[n], vectors[(n + 2) % 3], load_twice(every_third + 2));
    return _mm256_blendv_epi8(two, vectors[(n + 1) % 3], load_twice(every_third + 1));
}

static ptrdiff_t split_vectors(const uint8_t *row, struct channels to, ptrdiff_t width)
{
    /* Pixel p has channel c at place (3 p + c) % 16. A shuffle takes the remainder by itself. */
    static const uint8_t places[] = {0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45};
    uint8_t *const channels[] = {to.b, to.g, to.r};
    ptrdiff_t x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        const __m128i *from = (const __m128i *)(row + 3 * x);
        __m256i blocks[3];
        for (int k = 0; k < 3; k++)
            blocks[k] = _mm256_loadu2_m128i(from + 3 + k, from + k);
        for (int c = 0; c < 3; c++) {
            __m256i order = _mm256_add_epi8(load_twice(places), _mm256_set1_epi8((char)c));
            store_vector(channels[c] + x, _mm256_shuffle_epi8(blend_thirds(blocks, c), order));
        }
    }
    return x;
}

static ptrdiff_t join_vectors(struct channels from, uint8_t *row, ptrdiff_t width)
{
    /* The inverse of `places`: channel c has pixel pixels[2 + i - c] at place i. */
    static const uint8_t pixels[] = {10, 5, 0, 11, 6, 1, 12, 7, 2, 13, 8, 3, 14, 9, 4, 15, 10, 5};
    const uint8_t *const channels[] = {from.b, from.g, from.r};
    ptrdiff_t x = 0;
    for (; x + VECTOR_BYTES <= width; x += VECTOR_BYTES) {
        /* Block k takes channel (k + i) % 3, so the channels go in backwards, as does k. */
        __m256i placed[3];
        for (int c = 0; c < 3; c++)
            placed[2 - c] =
                _mm256_shuffle_epi8(load_vector(channels[c] + x), load_twice(pixels + 2 - c));
        __m256i first = blend_thirds(placed, 2);
        __m256i second = blend_thirds(placed, 1);
        __m256i third = blend_thirds(placed, 0);
        store_vector(row + 3 * x, _mm256_permute2x128_si256(first, second, 0x20));
        store_vector(row + 3 * x + 32, _mm256_blend_epi32(third, first, 0xf0));
        store_vector(row + 3 * x + 64, _mm256_permute2x128_si256(second, third, 0x31));
    }
    return x;
}

#endif
