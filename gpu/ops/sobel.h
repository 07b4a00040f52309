/* sobel: min(255, floor(sqrt(gx^2 + gy^2))) of the 3x3 operators. */
#ifndef GPU_OPS_SOBEL_H
#define GPU_OPS_SOBEL_H

#include "ops/image.h"

#include <math.h>

/* From gx^2 + gy^2. */
OP int sobel_magnitude(int square)
{
    square = min_int(square, 255 * 255);
#ifdef __CUDA_ARCH__
    /* The GPU's one-instruction root may be off in its last bits. Adding a half puts the true root
     * at least 1/1024 away from any whole number, so rounding down still gives the exact answer. */
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"((float)square + 0.5F));
    return (int)root;
#else
    return (int)sqrtf((float)square);
#endif
}

/* From the sums of the four 2x2 squares that hold the pixel. Neighbours share these, which saves
 * work: with p and q their two diagonal differences, gx is p + q and gy is p - q. */
OP int sobel_from_corners(int up_left, int up_right, int down_left, int down_right)
{
    int p = down_right - up_left;
    int q = up_right - down_left;
    return sobel_magnitude(2 * (p * p + q * q));
}

/* The result for pixel x of `row`, which has a neighbour on every side. */
OP uint8_t sobel_at(const uint8_t *above, const uint8_t *row, const uint8_t *below, ptrdiff_t x)
{
    int left = above[x - 1] + 2 * row[x - 1] + below[x - 1];
    int right = above[x + 1] + 2 * row[x + 1] + below[x + 1];
    int top = above[x - 1] + 2 * above[x] + above[x + 1];
    int bottom = below[x - 1] + 2 * below[x] + below[x + 1];
    int16_t gx = (int16_t)(right - left);
    int16_t gy = (int16_t)(bottom - top);
    return (uint8_t)sobel_magnitude(gx * gx + gy * gy);
}

/* The outermost pixels lack neighbours, and are 0. */
OP bool sobel_is_inside(int at, int size)
{
    return at > 0 && at < size - 1;
}

#endif
