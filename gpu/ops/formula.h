/* PASS_FORMULA: each element of the result follows from one formula, which may read its inputs
 * anywhere and writes only its own place. The GPU gives an element a thread, and the CPU loops.
 *
 * An element is a pixel, a block or a whole row, as the formula says; a result of one element is a
 * number such as a gain. So what a filter measures stays with the back end, and a frame needs no
 * trip to the host. formulas.h names the function for each kind.
 *
 * A lone GPU thread waits long for each load, unless its loops are UNROLLED: then many are in
 * flight.
 *
 * Floats are used only in a fixed order and without fused multiply-adds, so all back ends agree.
 */
#ifndef GPU_OPS_FORMULA_H
#define GPU_OPS_FORMULA_H

#include "ops/image.h"

enum formula_kind {
    /* mask.h */
    FORMULA_EXPOSURE,
    FORMULA_EXPOSE,
    FORMULA_PAD,
    FORMULA_MOTION,
    FORMULA_CERTAINTY,
    FORMULA_SURER_ROW,
    /* guided.h */
    FORMULA_MOMENTS,
    FORMULA_FIT,
    FORMULA_WIDEN,
    FORMULA_REFINE,
    /* portrait.h */
    FORMULA_WEIGH,
    FORMULA_UNWEIGH,
    /* follow.h */
    FORMULA_OUTLINE,
    FORMULA_FRAMING,
    FORMULA_WINDOW_RUNS,
    /* denoise.h */
    FORMULA_NOISE_PROBE,
    FORMULA_NOISE_LEVEL,
    FORMULA_COLUMN_CHANGE,
    FORMULA_BLOCK_CHANGE,
    FORMULA_STILLNESS,
    FORMULA_DENOISE,
    /* light.h */
    FORMULA_METER_SPOT,
    FORMULA_METER_ROW,
    FORMULA_LIGHTING,
};

struct formula {
    enum formula_kind kind;
    int across; /* elements in a row; the rows are those of the first output */
    union {
        float strength; /* from 0 to 1 */
        struct {
            float smallest; /* the window's least share of the frame's sides */
            float aspect;   /* the frame's width over its height */
        } follow;
        bool vertical;
    } with;
};

OP float min_float(float a, float b)
{
    return a < b ? a : b;
}

OP float max_float(float a, float b)
{
    return a > b ? a : b;
}

OP float clamp_float(float value, float low, float high)
{
    return min_float(max_float(value, low), high);
}

OP float distance_float(float a, float b)
{
    return max_float(a - b, b - a);
}

OP uint8_t distance_byte(uint8_t a, uint8_t b)
{
    return (uint8_t)(max_byte(a, b) - min_byte(a, b));
}

OP int abs_int(int value)
{
    return value < 0 ? -value : value;
}

/* The time that has elapsed before a stream's first frame. */
#define NO_PAST 1e9F

/* What glides takes a longer gap between frames as this long, so that it never jumps. */
#define LONGEST_STEP_S 0.25F

/* What is left of the past after `elapsed_s`: e^(-elapsed / time constant), nearly. So two short
 * steps forget as much as one long step, and a dropped frame changes nothing. The libraries' exp()
 * would differ between back ends. */
OP float decay(float elapsed_s, float time_constant_s)
{
    /* Far less than any level's worth is left by then, and less would underflow, which is slow. */
    float left = max_float(1 - elapsed_s / time_constant_s / 256, 0.9F);
    UNROLLED
    for (int i = 0; i < 8; i++)
        left *= left;
    return left;
}

#endif
