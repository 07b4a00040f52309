/* One step of PASS_EDGES in AVX2, 32 pixels at a time: box3_mean() and sobel_from_corners().
 *
 * Even and odd pixels travel in separate vectors of 16-bit lanes. One multiply-add then sums
 * neighbouring bytes, and nothing has to be shuffled across lanes.
 */
#ifndef GPU_CPU_LOOPS_EDGES_AVX2_H
#define GPU_CPU_LOOPS_EDGES_AVX2_H

#include "cpu/loops/edges_step.h"
#include "cpu/loops/vector_avx2.h"

#define HAS_VECTOR_STEP

/* Lane i is from[2 i] + from[2 i + 1]. */
OP __m256i pair_sums(const uint8_t *from)
{
    return add_byte_pairs(load_vector(from));
}

/* Each pixel plus its left and right neighbours. */
OP struct even_odd triple_sums(const uint8_t *at)
{
    __m256i pairs = pair_sums(at);
    __m256i before = _mm256_and_si256(load_vector(at - 1), _mm256_set1_epi16(0xff));
    __m256i after = _mm256_srli_epi16(load_vector(at + 1), 8);
    return (struct even_odd){_mm256_add_epi16(pairs, before), _mm256_add_epi16(pairs, after)};
}

OP void store_means(uint8_t *to, struct even_odd sums, __m256i weight)
{
    __m256i even = _mm256_mulhi_epu16(sums.even, weight);
    __m256i odd = _mm256_mulhi_epu16(sums.odd, weight);
    _mm256_storeu_si256((__m256i *)to, _mm256_or_si256(even, _mm256_slli_epi16(odd, 8)));
}

/* Sums that lie left of an even pixel, between it and the odd one, and right of that. */
struct corners {
    __m256i left, middle, right;
};

OP struct corners row_corners(const uint8_t *at)
{
    return (struct corners){pair_sums(at - 1), pair_sums(at), pair_sums(at + 1)};
}

OP struct corners add_corners(struct corners a, struct corners b)
{
    return (struct corners){_mm256_add_epi16(a.left, b.left), _mm256_add_epi16(a.middle, b.middle),
                            _mm256_add_epi16(a.right, b.right)};
}

/* sqrt(2 (p^2 + q^2)) for p and q side by side. */
OP __m256 root_of(__m256i pq)
{
    __m256 square = _mm256_cvtepi32_ps(_mm256_madd_epi16(pq, pq));
    return _mm256_sqrt_ps(_mm256_add_ps(square, square));
}

struct roots {
    __m256 low, high;
};

OP struct roots roots_of(__m256i up_left, __m256i up_right, __m256i down_left, __m256i down_right)
{
    __m256i p = _mm256_sub_epi16(down_right, up_left);
    __m256i q = _mm256_sub_epi16(up_right, down_left);
    return (struct roots){root_of(_mm256_unpacklo_epi16(p, q)),
                          root_of(_mm256_unpackhi_epi16(p, q))};
}

struct magnitudes {
    struct roots even, odd;
};

OP struct magnitudes magnitudes_of(struct corners up, struct corners down)
{
    return (struct magnitudes){roots_of(up.left, up.middle, down.left, down.middle),
                               roots_of(up.middle, up.right, down.middle, down.right)};
}

OP __m256i round_down(struct roots roots)
{
    return _mm256_packs_epi32(_mm256_cvttps_epi32(roots.low), _mm256_cvttps_epi32(roots.high));
}

OP void store_edges(uint8_t *to, struct magnitudes edges)
{
    store_even_odd(to, (struct even_odd){round_down(edges.even), round_down(edges.odd)});
}

/* Square roots are slow but leave the other execution units free. So a row of the box is computed
 * between starting a row's square roots and storing them. */
OP void step_vector(const struct edges_step *step, const __m256i weights[2], ptrdiff_t x, bool box,
                    bool sobel)
{
    struct corners second = {0};
    struct corners between = {0};
    struct magnitudes edges = {0};
    struct even_odd middle = {0};
    if (sobel) {
        struct corners first = row_corners(step->sobel_in[1] + x);
        second = row_corners(step->sobel_in[2] + x);
        between = add_corners(first, second);
        edges = magnitudes_of(add_corners(row_corners(step->sobel_in[0] + x), first), between);
    }
    if (box) {
        middle = add_both(triple_sums(step->grey[1] + x), triple_sums(step->grey[2] + x));
        store_means(step->blurred[0] + x, add_both(middle, triple_sums(step->grey[0] + x)),
                    weights[0]);
    }
    if (sobel) {
        store_edges(step->edges[0] + x, edges);
        edges = magnitudes_of(between, add_corners(second, row_corners(step->sobel_in[3] + x)));
    }
    if (box)
        store_means(step->blurred[1] + x, add_both(middle, triple_sums(step->grey[3] + x)),
                    weights[1]);
    if (sobel)
        store_edges(step->edges[1] + x, edges);
}

/* The step is a copy, so that the compiler knows that no store changes its pointers. */
OP void step_vectors(struct edges_step step, int width, bool box, bool sobel)
{
    const __m256i weights[2] = {_mm256_set1_epi16((int16_t)step.weights[0]),
                                _mm256_set1_epi16((int16_t)step.weights[1])};
    /* Vectors start on multiples of 32, but for the first and last, which overlap a neighbour. */
    ptrdiff_t last = width - 1 - VECTOR_BYTES;
    step_vector(&step, weights, 1, box, sobel);
    for (ptrdiff_t x = VECTOR_BYTES; x < last; x += VECTOR_BYTES) {
        __builtin_prefetch(step.next_source + 2 * x); /* twice the pace, to cover two rows */
        __builtin_prefetch(step.next_result + 2 * x);
        step_vector(&step, weights, x, box, sobel);
    }
    step_vector(&step, weights, last, box, sobel);
}

/* False if the rows are too short for a vector. */
static bool run_vector_step(const struct edges_step *step, int width)
{
    if (width < VECTOR_BYTES + 2)
        return false;
    if (step->blurred[0] && step->edges[0])
        step_vectors(*step, width, true, true);
    else if (step->blurred[0])
        step_vectors(*step, width, true, false);
    else if (step->edges[0])
        step_vectors(*step, width, false, true);
    return true;
}

#endif
