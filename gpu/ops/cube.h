/* lut: tetrahedral interpolation in a cube of colours. */
#ifndef GPU_OPS_CUBE_H
#define GPU_OPS_CUBE_H

#include "ops/image.h"

/* A position within a cell has CUBE_CELL steps. That keeps the error within one level even where
 * the cell's corners are -CUBE_LARGEST and CUBE_LARGEST times white. */
enum { CUBE_CELL = 8192, CUBE_LEVEL = 16, CUBE_SHIFT = 13 + 4, CUBE_LARGEST = 8 };

struct __attribute__((aligned(4))) cube_place {
    int16_t cell;     /* never the last grid point */
    int16_t fraction; /* 0 to CUBE_CELL */
};

/* Where each level of B, G and R falls on its axis. */
struct cube_axes {
    struct cube_place places[3][256];
};

/* A grid point's colour, in 1/CUBE_LEVEL of a level; it may lie outside 0 to 255. Red runs fastest
 * through the grid, then green, then blue. */
struct __attribute__((aligned(8))) cube_point {
    int16_t b, g, r, unused;
};

OP uint8_t cube_blend(const int weights[4], int first, int second, int third, int fourth)
{
    int sum = weights[0] * first + weights[1] * second + weights[2] * third + weights[3] * fourth;
    return clamp_byte((sum + CUBE_CELL * CUBE_LEVEL / 2) >> CUBE_SHIFT);
}

/* The tetrahedron that holds a colour runs from its cell's first corner to its last, a step along
 * each axis in the order of their fractions, the largest first. */
OP struct bgr cube_look_up(const uint8_t *constants, int size, struct bgr pixel)
{
    const struct cube_axes *axes = (const struct cube_axes *)constants;
    struct cube_place b = axes->places[0][pixel.b];
    struct cube_place g = axes->places[1][pixel.g];
    struct cube_place r = axes->places[2][pixel.r];
    const struct cube_point *corner =
        (const struct cube_point *)(axes + 1) + ((b.cell * size + g.cell) * size + r.cell);

    /* Each axis's fraction and grid stride are packed into one int, the fraction in the high bits,
     * so that min and max sort both without a branch. */
    const int stride_bits = 17;
    const int stride_mask = (1 << stride_bits) - 1;
    int by_b = b.fraction << stride_bits | size * size;
    int by_g = g.fraction << stride_bits | size;
    int by_r = r.fraction << stride_bits | 1;
    int most = max_int(by_b, max_int(by_g, by_r));
    int least = min_int(by_b, min_int(by_g, by_r));
    int middle = by_b ^ by_g ^ by_r ^ most ^ least;

    struct cube_point p0 = *corner;
    struct cube_point p1 = corner[most & stride_mask];
    struct cube_point p2 = corner[(most & stride_mask) + (middle & stride_mask)];
    struct cube_point p3 = corner[size * size + size + 1];
    most >>= stride_bits, middle >>= stride_bits, least >>= stride_bits;
    const int weights[4] = {CUBE_CELL - most, most - middle, middle - least, least};
    return make_bgr(cube_blend(weights, p0.b, p1.b, p2.b, p3.b),
                    cube_blend(weights, p0.g, p1.g, p2.g, p3.g),
                    cube_blend(weights, p0.r, p1.r, p2.r, p3.r));
}

#endif
