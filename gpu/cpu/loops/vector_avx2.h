/* What the hand-written AVX2 loops share.
 *
 * Such a loop usually does the whole vectors of a row, and returns how far it got. The plain loop,
 * whose arithmetic in ops/ is the definition, does the rest.
 */
#ifndef GPU_CPU_LOOPS_VECTOR_AVX2_H
#define GPU_CPU_LOOPS_VECTOR_AVX2_H

#include "cpu/loops/band.h"

#include <immintrin.h>

enum { VECTOR_BYTES = 32 };

OP __m256i load_vector(const uint8_t *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

OP void store_vector(uint8_t *to, __m256i vector)
{
    _mm256_storeu_si256((__m256i *)to, vector);
}

/* Sixteen bytes in both halves of a vector, since a byte shuffle stays within its half. */
OP __m256i load_twice(const void *from)
{
    return _mm256_broadcastsi128_si256(_mm_loadu_si128(from));
}

/* Lane i of 16 bits is byte 2 i plus byte 2 i + 1. */
OP __m256i add_byte_pairs(__m256i bytes)
{
    return _mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1));
}

/* Sixteen bytes, as 16-bit lanes. */
OP __m256i load_widened(const uint8_t *from)
{
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)from));
}

/* 32 samples in 16-bit lanes: the even ones, and the odd ones. */
struct even_odd {
    __m256i even, odd;
};

OP struct even_odd even_odd_of(__m256i bytes)
{
    return (struct even_odd){_mm256_and_si256(bytes, _mm256_set1_epi16(0xff)),
                             _mm256_srli_epi16(bytes, 8)};
}

OP struct even_odd for_both(__m256i values)
{
    return (struct even_odd){values, values};
}

OP struct even_odd add_both(struct even_odd a, struct even_odd b)
{
    return (struct even_odd){_mm256_add_epi16(a.even, b.even), _mm256_add_epi16(a.odd, b.odd)};
}

/* As bytes in their order, clamped. */
OP void store_even_odd(uint8_t *to, struct even_odd values)
{
    static const uint8_t order[] = {0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15};
    __m256i bytes = _mm256_packus_epi16(values.even, values.odd);
    store_vector(to, _mm256_shuffle_epi8(bytes, load_twice(order)));
}

#endif
