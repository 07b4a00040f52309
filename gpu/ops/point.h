/* Point steps: a pixel's result depends on that pixel and its place alone, so any run of them takes
 * one pass. A grey pixel is handled as three equal channels.
 */
#ifndef GPU_OPS_POINT_H
#define GPU_OPS_POINT_H

#include "ops/blend.h"
#include "ops/cube.h"
#include "ops/key.h"
#include "ops/unpack.h"

enum step_kind {
    STEP_GREY,
    STEP_TABLE, /* constants: a table of LEVELS bytes each for B, G and R */
    STEP_MATRIX,
    STEP_VIGNETTE,
    STEP_CUBE,             /* constants: a struct cube_axes, then the grid */
    STEP_KEY,              /* onto a colour */
    STEP_KEY_PICTURE,      /* onto aux 0, which is BGR */
    STEP_MULTIPLY,         /* by aux 0, which is grey */
    STEP_DIVIDE,           /* likewise */
    STEP_BACKDROP,         /* the people of the mask in aux 0, onto a colour */
    STEP_BACKDROP_PICTURE, /* likewise, onto aux 1 */
    STEP_PEOPLE_IN_FRONT,  /* likewise, but the people come from aux 1 */
    STEP_OVERLAY,          /* aux 0 has its colours, and aux 1 its opacity, both as BGR */
    STEP_LIFT,             /* aux 0 is one float, the gain */
};

enum { LEVELS = 256, TABLE_BYTES = 3 * LEVELS, MATRIX_ONE = 8192, MAX_POINT_STEPS = 6 };

enum { MAX_POINT_AUX = 2 };

enum { VIGNETTE_EDGE = 1024, VIGNETTE_ONE = 4096 };

struct vignette {
    int x_scale, y_scale; /* VIGNETTE_EDGE * 65536 / size */
    int amount;           /* how much the corners lose, in 1/VIGNETTE_ONE */
};

/* A channel's table may do no more than multiply, as temperature's do. A processor multiplies a
 * vector much faster than it looks one up. */
struct gain {
    bool equals_table;
    int16_t change; /* the factor less one, in 1/32768 */
};

struct point_step {
    enum step_kind kind;
    bool colour; /* whether the result has three channels */
    size_t constants;
    union {
        struct gain gains[3];
        int16_t matrix[3][3]; /* [to][from] in the order B, G, R; in 1/MATRIX_ONE */
        struct vignette vignette;
        int cube_size;
        struct key key;
        struct bgr behind;
        struct overlay overlay;
    } with;
};

struct point {
    int count;
    struct point_step steps[MAX_POINT_STEPS];
};

/* A pixel's place, and what else a step may look at. */
struct point_context {
    const uint8_t *constants;          /* the step's own */
    const uint8_t *aux[MAX_POINT_AUX]; /* their rows for row y */
    int width, height, y;
};

OP struct point_context point_context_for(const struct point_step *step, const uint8_t *constants,
                                          const struct image *in, const struct image aux[], int y)
{
    struct point_context at = {
        constants ? constants + step->constants : NULL, {NULL, NULL}, in->width, in->height, y};
    int row = step->kind == STEP_OVERLAY ? y - step->with.overlay.y : y;
    for (int i = 0; i < MAX_POINT_AUX; i++)
        if (aux[i].planes[0])
            at.aux[i] = image_row(&aux[i], clamp_int(row, 0, aux[i].height - 1));
    return at;
}

OP struct bgr look_up(const uint8_t *tables, struct bgr pixel)
{
    return make_bgr(tables[pixel.b], tables[LEVELS + pixel.g], tables[2 * LEVELS + pixel.r]);
}

OP uint8_t apply_gain(uint8_t level, int16_t change)
{
    return clamp_byte(level + ((level * change + (1 << 14)) >> 15));
}

OP uint8_t mix_channels(const int16_t shares[3], struct bgr pixel)
{
    return byte_from_sixteenths((int16_t)(multiply_high((int16_t)(pixel.b * 128), shares[0]) +
                                          multiply_high((int16_t)(pixel.g * 128), shares[1]) +
                                          multiply_high((int16_t)(pixel.r * 128), shares[2]) + 9));
}

/* The square of a position's distance from the middle, where the edge is at VIGNETTE_EDGE. */
OP int vignette_square(int at, int size, int scale)
{
    int offset = 2 * at + 1 - size;
    int distance = ((offset < 0 ? -offset : offset) * scale) >> 16;
    return distance * distance;
}

OP struct bgr darken_corners(struct vignette vignette, struct point_context at, int x, struct bgr p)
{
    int square = (vignette_square(x, at.width, vignette.x_scale) +
                  vignette_square(at.y, at.height, vignette.y_scale)) >>
                 9; /* in 1/VIGNETTE_ONE */
    int16_t gain = (int16_t)(2 * (VIGNETTE_ONE - ((square * vignette.amount) >> 12)));
    return make_bgr(byte_from_sixteenths((int16_t)(multiply_high((int16_t)(p.b * 128), gain) + 8)),
                    byte_from_sixteenths((int16_t)(multiply_high((int16_t)(p.g * 128), gain) + 8)),
                    byte_from_sixteenths((int16_t)(multiply_high((int16_t)(p.r * 128), gain) + 8)));
}

OP uint8_t multiply_bytes(uint8_t value, uint8_t mask)
{
    return (uint8_t)((uint16_t)(value * mask + 127) / 255);
}

/* 255 * value / mask, clamped. Adding `lift` to both keeps noise in the shadows from being
 * amplified. */
OP uint8_t divide_bytes(uint8_t value, uint8_t mask)
{
    const int lift = 24;
    return clamp_byte((int)((float)(255 * (value + lift)) / (float)(mask + lift)));
}

/* Pixel x of the overlay's row, over p. */
OP struct bgr overlay_pixel(struct point_context at, int x, struct bgr p)
{
    struct bgr front = load_bgr(at.aux[0], x);
    struct bgr opacity = load_bgr(at.aux[1], x);
    return make_bgr(overlay_byte(front.b, p.b, opacity.b), overlay_byte(front.g, p.g, opacity.g),
                    overlay_byte(front.r, p.r, opacity.r));
}

OP bool is_within(int at, int start, int length)
{
    return at >= start && at < start + length;
}

/* Callers pass a constant `kind` where they can, so that the compiler removes the switch. */
OP struct bgr point_apply(enum step_kind kind, const struct point_step *step,
                          struct point_context at, int x, struct bgr p)
{
    switch (kind) {
    case STEP_GREY: {
        uint8_t grey = grey_from_colour(p.b, p.g, p.r);
        return make_bgr(grey, grey, grey);
    }
    case STEP_TABLE:
        return look_up(at.constants, p);
    case STEP_MATRIX:
        return make_bgr(mix_channels(step->with.matrix[0], p),
                        mix_channels(step->with.matrix[1], p),
                        mix_channels(step->with.matrix[2], p));
    case STEP_VIGNETTE:
        return darken_corners(step->with.vignette, at, x, p);
    case STEP_CUBE:
        return cube_look_up(at.constants, step->with.cube_size, p);
    case STEP_KEY:
        return key_out(&step->with.key, p, step->with.key.behind);
    case STEP_KEY_PICTURE:
        return key_out(&step->with.key, p, load_bgr(at.aux[0], x));
    case STEP_MULTIPLY:
        return make_bgr(multiply_bytes(p.b, at.aux[0][x]), multiply_bytes(p.g, at.aux[0][x]),
                        multiply_bytes(p.r, at.aux[0][x]));
    case STEP_DIVIDE:
        return make_bgr(divide_bytes(p.b, at.aux[0][x]), divide_bytes(p.g, at.aux[0][x]),
                        divide_bytes(p.r, at.aux[0][x]));
    case STEP_BACKDROP:
        return people_over(p, step->with.behind, at.aux[0][x]);
    case STEP_BACKDROP_PICTURE:
        return people_over(p, load_bgr(at.aux[1], x), at.aux[0][x]);
    case STEP_PEOPLE_IN_FRONT:
        return people_over(load_bgr(at.aux[1], x), p, at.aux[0][x]);
    case STEP_OVERLAY: {
        struct overlay place = step->with.overlay;
        bool is_covered =
            is_within(x, place.x, place.width) && is_within(at.y, place.y, place.height);
        return is_covered ? overlay_pixel(at, x - place.x, p) : p;
    }
    case STEP_LIFT:
        return lift(p, *(const float *)at.aux[0]);
    }
    return p;
}

#endif
