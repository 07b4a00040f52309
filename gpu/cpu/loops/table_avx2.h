/* Looking up 32 bytes at a time in a table of 256.
 *
 * A byte shuffle is a table of 16 that gives 0 for a negative index. So if the index falls by 16
 * from one shuffle to the next, the parts of the table up to the index's own answer, and the later
 * ones do not. Each part is stored XORed with the one before, so that XORing the answers leaves
 * only the last. A signed byte reaches half of the table, so both halves are looked up and the
 * level's top bit chooses. Neighbouring pixels are mostly alike, and then one half is enough.
 */
#ifndef GPU_CPU_LOOPS_TABLE_AVX2_H
#define GPU_CPU_LOOPS_TABLE_AVX2_H

#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_TABLE

enum { PART_LEVELS = 16, HALF_PARTS = LEVELS / 2 / PART_LEVELS };

OP void prepare_half(const uint8_t *half, __m256i parts[HALF_PARTS])
{
    __m256i before = _mm256_setzero_si256();
    for (ptrdiff_t i = 0; i < HALF_PARTS; i++) {
        __m256i part = load_twice(half + i * PART_LEVELS);
        parts[i] = _mm256_xor_si256(part, before);
        before = part;
    }
}

OP __m256i look_up_half(const __m256i parts[HALF_PARTS], __m256i levels)
{
    __m256i index = _mm256_and_si256(levels, _mm256_set1_epi8(LEVELS / 2 - 1));
    __m256i found = _mm256_setzero_si256();
    UNROLLED
    for (int part = 0; part < HALF_PARTS; part++) {
        found = _mm256_xor_si256(found, _mm256_shuffle_epi8(parts[part], index));
        index = _mm256_subs_epi8(index, _mm256_set1_epi8(PART_LEVELS));
    }
    return found;
}

/* `in` may be `out`. */
static ptrdiff_t look_up_vectors(const uint8_t *table, const uint8_t *in, uint8_t *out,
                                 ptrdiff_t count)
{
    __m256i lower[HALF_PARTS];
    __m256i upper[HALF_PARTS];
    prepare_half(table, lower);
    prepare_half(table + LEVELS / 2, upper);
    ptrdiff_t i = 0;
    for (; i + VECTOR_BYTES <= count; i += VECTOR_BYTES) {
        __m256i levels = load_vector(in + i);
        int top_bits = _mm256_movemask_epi8(levels);
        if (top_bits == 0)
            store_vector(out + i, look_up_half(lower, levels));
        else if (top_bits == -1)
            store_vector(out + i, look_up_half(upper, levels));
        else
            store_vector(out + i, _mm256_blendv_epi8(look_up_half(lower, levels),
                                                     look_up_half(upper, levels), levels));
    }
    return i;
}

/* apply_gain() in place. */
static ptrdiff_t gain_vectors(int16_t change, uint8_t *row, ptrdiff_t count)
{
    const __m256i changes = _mm256_set1_epi16(change);
    ptrdiff_t i = 0;
    for (; i + VECTOR_BYTES <= count; i += VECTOR_BYTES) {
        struct even_odd levels = even_odd_of(load_vector(row + i));
        struct even_odd more = {_mm256_mulhrs_epi16(levels.even, changes),
                                _mm256_mulhrs_epi16(levels.odd, changes)};
        store_even_odd(row + i, add_both(levels, more));
    }
    return i;
}

#endif
