/* pack_mix() in AVX2, 32 samples at a time. One multiply-add of bytes both widens the pixels and
 * sums those that share a sample.
 */
#ifndef GPU_CPU_LOOPS_PACK_AVX2_H
#define GPU_CPU_LOOPS_PACK_AVX2_H

#include "cpu/loops/pack_rows.h"
#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_PACK

/* In each 16-bit lane, `even` times its first byte plus `odd` times its second. */
OP __m256i weigh_bytes(const uint8_t *from, int even, int odd)
{
    return _mm256_maddubs_epi16(load_vector(from), _mm256_set1_epi16((int16_t)(even | odd << 8)));
}

/* 32 times the sums of four that 32 pixels from x give: for their pairs, or else for the even or
 * the odd ones among them. */
OP __m256i sums_of_four(const struct mix *mix, int c, ptrdiff_t x, bool shared, bool odd)
{
    if (shared)
        return _mm256_add_epi16(weigh_bytes(mix->upper[c] + x, 32, 32),
                                weigh_bytes(mix->lower[c] + x, 32, 32));
    __m256i half = weigh_bytes(mix->upper[c] + x, odd ? 0 : 64, odd ? 64 : 0);
    return _mm256_add_epi16(half, half);
}

OP __m256i mix_vector(const struct mix *mix, ptrdiff_t x, bool shared, bool odd)
{
    __m256i sum = _mm256_set1_epi16(mix->offset);
    for (int c = 0; c < COMPONENTS; c++)
        sum = _mm256_add_epi16(sum, _mm256_mulhi_epi16(sums_of_four(mix, c, x, shared, odd),
                                                       _mm256_set1_epi16(mix->weights[c])));
    return _mm256_srai_epi16(sum, PACK_LEVEL_SHIFT);
}

OP ptrdiff_t mix_vectors(struct mix mix, bool shared, uint8_t *out, ptrdiff_t samples)
{
    ptrdiff_t i = 0;
    for (; i + VECTOR_BYTES <= samples; i += VECTOR_BYTES) {
        if (shared) {
            __m256i bytes =
                _mm256_packus_epi16(mix_vector(&mix, 2 * i, true, false),
                                    mix_vector(&mix, 2 * i + VECTOR_BYTES, true, false));
            store_vector(out + i, _mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0)));
        } else {
            store_even_odd(out + i, (struct even_odd){mix_vector(&mix, i, false, false),
                                                      mix_vector(&mix, i, false, true)});
        }
    }
    return i;
}

#endif
