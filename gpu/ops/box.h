/* box: the mean of the window's pixels that lie inside the frame, rounded down. */
#ifndef GPU_OPS_BOX_H
#define GPU_OPS_BOX_H

#include "ops/image.h"

enum { BOX_MAX_REACH = 127 };

struct box {
    int reach_x, reach_y; /* pixels on each side of the centre */
};

/* How many of the positions within `reach` of `at` lie in 0 to size - 1. */
OP int box_span(int at, int reach, int size)
{
    return min_int(at + reach, size - 1) - max_int(at - reach, 0) + 1;
}

/* Vector units divide only floats. That is exact here: sums stay below 2^24, and a quotient that
 * is not whole lies at least 1/65025 below the next whole number, twice what rounding can add. */
OP uint8_t box_mean(int sum, int count)
{
    return (uint8_t)(int)((float)sum / (float)count);
}

/* For windows up to 3x3, sum / count is (sum * box3_weight(count)) >> 16. */
OP int box3_weight(int count)
{
    return 65536 / count + 1;
}

OP int box3_mean(int sum, int weight)
{
    return (sum * weight) >> 16;
}

#endif
