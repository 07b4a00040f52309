/* Filters on a small square window of one channel. Edge pixels are repeated. */
#ifndef GPU_OPS_STENCIL_H
#define GPU_OPS_STENCIL_H

#include "ops/image.h"

enum stencil_kind { STENCIL_CONVOLVE, STENCIL_MEDIAN_3, STENCIL_MEDIAN_5 };

enum { MAX_STENCIL_SIDE = 5, STENCIL_ONE = 8 };

struct stencil {
    enum stencil_kind kind;
    /* For STENCIL_CONVOLVE, in units of 1/STENCIL_ONE. No sum may leave 16 bits. */
    int16_t weights[9], bias;
    bool absolute;
};

OP int stencil_side(enum stencil_kind kind)
{
    return kind == STENCIL_MEDIAN_5 ? 5 : 3;
}

OP uint8_t convolve(const struct stencil *stencil, const uint8_t window[9])
{
    int16_t sum = stencil->bias;
    UNROLLED
    for (int i = 0; i < 9; i++)
        sum = (int16_t)(sum + stencil->weights[i] * window[i]);
    int16_t flipped = (int16_t)(sum * (1 - 2 * stencil->absolute));
    sum = (int16_t)((sum > flipped ? sum : flipped) + STENCIL_ONE / 2);
    return byte_from_short((int16_t)(sum >> 3));
}

OP void sort_two(uint8_t *low, uint8_t *high)
{
    uint8_t lower = min_byte(*low, *high);
    *high = max_byte(*low, *high);
    *low = lower;
}

/* Forgetful selection: of any count / 2 + 2 of the values, neither the least nor the greatest can
 * be the median. So drop both, take in the next value, and repeat. It has no branch, and so
 * vectorises. */
OP uint8_t median(uint8_t values[], int count)
{
    const int last = count / 2 + 1;
    UNROLLED
    for (int first = 0; first < last - 1; first++) {
        if (first)
            values[last] = values[last + first];
        UNROLLED
        for (int i = first; i < last; i += 2)
            sort_two(&values[i], &values[i + 1]);
        UNROLLED
        for (int i = first + 2; i <= last; i += 2)
            sort_two(&values[first], &values[i]);
        UNROLLED
        for (int i = first + 1; i < last; i += 2)
            sort_two(&values[i], &values[last]);
    }
    return values[last - 1];
}

/* The window holds its rows one after another, and is left in disorder. */
OP uint8_t stencil_apply(enum stencil_kind kind, const struct stencil *stencil, uint8_t window[])
{
    if (kind == STENCIL_CONVOLVE)
        return convolve(stencil, window);
    return kind == STENCIL_MEDIAN_3 ? median(window, 9) : median(window, 25);
}

#endif
