/* Looking up 32 bytes at a time. A byte shuffle is a table of 16, so 16 of them make one of 256. */
#ifndef GPU_CPU_LOOPS_TABLE_AVX2_H
#define GPU_CPU_LOOPS_TABLE_AVX2_H

#include "cpu/loops/band.h"

#include <immintrin.h>

#define HAS_VECTOR_TABLE

/* Returns how many bytes are done. `in` may be `out`. */
static ptrdiff_t look_up_vectors(const uint8_t *table, const uint8_t *in, uint8_t *out,
                                 ptrdiff_t count)
{
    const ptrdiff_t step = sizeof(__m256i);
    ptrdiff_t i = 0;
    for (; i + step <= count; i += step) {
        __m256i index = _mm256_loadu_si256((const __m256i *)(in + i));
        __m256i found = _mm256_setzero_si256();
        UNROLLED
        for (int part = 0; part < LEVELS; part += 16) {
            __m256i entries =
                _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table + part)));
            /* An index beyond this part gets its top bit set, for which the shuffle gives 0. */
            __m256i within = _mm256_adds_epu8(index, _mm256_set1_epi8(0x70));
            found = _mm256_or_si256(found, _mm256_shuffle_epi8(entries, within));
            index = _mm256_sub_epi8(index, _mm256_set1_epi8(16));
        }
        _mm256_storeu_si256((__m256i *)(out + i), found);
    }
    return i;
}

#endif
