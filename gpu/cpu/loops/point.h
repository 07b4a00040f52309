/* PASS_POINT. The steps take turns on a row's channels, where each of them vectorises and the row
 * stays in the nearest cache.
 */
#ifndef GPU_CPU_LOOPS_POINT_H
#define GPU_CPU_LOOPS_POINT_H

#include "cpu/loops/channels.h"

/* `in` may be `out`. */
static void look_up_bytes(const uint8_t *table, const uint8_t *in, uint8_t *out, ptrdiff_t count)
{
    ptrdiff_t i = 0;
#ifdef HAS_VECTOR_TABLE
    i = look_up_vectors(table, in, out, count);
#endif
    for (; i < count; i++)
        out[i] = table[in[i]];
}

static void look_up_channel(const uint8_t *table, struct gain gain, uint8_t *row, int width)
{
    if (gain.equals_table && !gain.change)
        return;
    ptrdiff_t done = 0;
#ifdef HAS_VECTOR_TABLE
    if (gain.equals_table)
        done = gain_vectors(gain.change, row, width);
#endif
    look_up_bytes(table, row + done, row + done, width - done);
}

/* The step is a copy, so that the compiler knows that no store changes it. */
OP void colour_step(enum step_kind kind, struct point_step step, struct point_context at,
                    uint8_t *restrict b, uint8_t *restrict g, uint8_t *restrict r)
{
    for (int x = 0; x < at.width; x++) {
        struct bgr pixel = point_apply(kind, &step, at, x, make_bgr(b[x], g[x], r[x]));
        b[x] = pixel.b, g[x] = pixel.g, r[x] = pixel.r;
    }
}

OP void any_step(enum step_kind kind, struct point_step step, struct point_context at,
                 uint8_t *restrict b, uint8_t *restrict g, uint8_t *restrict r)
{
    if (step.colour)
        colour_step(kind, step, at, b, g, r);
    else
        for (int x = 0; x < at.width; x++)
            b[x] = point_apply(kind, &step, at, x, make_bgr(b[x], b[x], b[x])).b;
}

OP void matrix_step(const struct point_step *step, struct point_context at, uint8_t *restrict b,
                    uint8_t *restrict g, uint8_t *restrict r)
{
    int done = 0;
#ifdef HAS_VECTOR_COLOUR
    done = matrix_vectors(*step, (struct channels){b, g, r}, at.width);
#endif
    at.width -= done;
    colour_step(STEP_MATRIX, *step, at, b + done, g + done, r + done);
}

/* A mask is wholly clear or wholly opaque but for its edge. A stretch without an edge needs no
 * blending: it stays as it is, or becomes the other picture. */
OP void people_step(enum step_kind kind, const struct point_step *step, struct point_context row,
                    uint8_t *restrict b, uint8_t *restrict g, uint8_t *restrict r)
{
    enum { STRETCH = 128 };
    for (ptrdiff_t x = 0; x < row.width; x += STRETCH) {
        struct point_context at = row;
        at.width = min_int(STRETCH, row.width - (int)x);
        at.aux[0] += x;
        at.aux[1] = kind == STEP_BACKDROP ? NULL : row.aux[1] + 3 * x;
        uint8_t least = UINT8_MAX, most = 0;
        for (int i = 0; i < at.width; i++)
            least = min_byte(least, at.aux[0][i]), most = max_byte(most, at.aux[0][i]);
        bool is_clear = most <= MASK_CLEAR, is_opaque = least >= MASK_OPAQUE;
        if (kind == STEP_PEOPLE_IN_FRONT ? is_clear : is_opaque)
            continue;
        if (at.aux[1] && (is_clear || is_opaque))
            split_row(at.aux[1], (struct channels){b + x, g + x, r + x}, at.width);
        else
            colour_step(kind, *step, at, b + x, g + x, r + x);
    }
}

OP void lift_step(const struct point_step *step, struct point_context at, uint8_t *restrict b,
                  uint8_t *restrict g, uint8_t *restrict r)
{
    const float gain = *(const float *)at.aux[0];
    if (gain == 1) /* as it is whenever the light is good */
        return;
    int done = 0;
#ifdef HAS_VECTOR_LIFT
    if (step->colour)
        done = lift_vectors(gain, (struct channels){b, g, r}, at.width);
#endif
    at.width -= done;
    any_step(STEP_LIFT, *step, at, b + done, g + done, r + done);
}

OP void overlay_step(struct overlay place, struct point_context at, uint8_t *restrict b,
                     uint8_t *restrict g, uint8_t *restrict r)
{
    if (!is_within(at.y, place.y, place.height))
        return;
    b += place.x, g += place.x, r += place.x;
    for (int x = 0; x < place.width; x++) {
        struct bgr pixel = overlay_pixel(at, x, make_bgr(b[x], g[x], r[x]));
        b[x] = pixel.b, g[x] = pixel.g, r[x] = pixel.r;
    }
}

/* A grey row is in `b` alone. */
static __attribute__((noinline)) void run_point_step(const struct point_step *step,
                                                     struct point_context at, uint8_t *restrict b,
                                                     uint8_t *restrict g, uint8_t *restrict r)
{
    switch (step->kind) {
    case STEP_GREY:
        colour_step(STEP_GREY, *step, at, b, g, r);
        break;
    case STEP_TABLE:
        look_up_channel(at.constants, step->with.gains[0], b, at.width);
        if (step->colour) {
            look_up_channel(at.constants + LEVELS, step->with.gains[1], g, at.width);
            look_up_channel(at.constants + (TABLE_BYTES - LEVELS), step->with.gains[2], r,
                            at.width);
        }
        break;
    case STEP_MATRIX:
        matrix_step(step, at, b, g, r);
        break;
    case STEP_VIGNETTE:
        any_step(STEP_VIGNETTE, *step, at, b, g, r);
        break;
    case STEP_CUBE:
        colour_step(STEP_CUBE, *step, at, b, g, r);
        break;
    case STEP_KEY:
        colour_step(STEP_KEY, *step, at, b, g, r);
        break;
    case STEP_KEY_PICTURE:
        colour_step(STEP_KEY_PICTURE, *step, at, b, g, r);
        break;
    case STEP_MULTIPLY:
        any_step(STEP_MULTIPLY, *step, at, b, g, r);
        break;
    case STEP_DIVIDE:
        any_step(STEP_DIVIDE, *step, at, b, g, r);
        break;
    case STEP_BACKDROP:
        people_step(STEP_BACKDROP, step, at, b, g, r);
        break;
    case STEP_BACKDROP_PICTURE:
        people_step(STEP_BACKDROP_PICTURE, step, at, b, g, r);
        break;
    case STEP_PEOPLE_IN_FRONT:
        people_step(STEP_PEOPLE_IN_FRONT, step, at, b, g, r);
        break;
    case STEP_OVERLAY:
        overlay_step(step->with.overlay, at, b, g, r);
        break;
    case STEP_LIFT:
        lift_step(step, at, b, g, r);
        break;
    }
}

/* If the three tables are equal, a BGR row can be looked up without splitting it into planes. */
static bool treats_channels_alike(const uint8_t *tables)
{
    return memcmp(tables, tables + LEVELS, TABLE_BYTES - LEVELS) == 0;
}

static void point_row(const struct task *task, const struct band *band, int y)
{
    const struct point *point = &task->with.point;
    const struct image *in = &task->in;
    const struct image *out = &task->out[0];
    const int width = in->width;
    bool colour = image_channels(in) == 3;
    if (colour && !has_channel_planes(in) && !has_channel_planes(out) && point->count == 1 &&
        point->steps[0].kind == STEP_TABLE &&
        treats_channels_alike(task->constants + point->steps[0].constants)) {
        look_up_bytes(task->constants + point->steps[0].constants, image_row(in, y),
                      image_row(out, y), 3 * (ptrdiff_t)width);
        return;
    }

    bool ends_grey = image_channels(out) == 1;
    struct channels row = channels_at(out, y, band_channels(band, 0));
    if (ends_grey)
        row.b = image_row(out, y);
    if (colour)
        copy_channels(row, read_channels(in, y, row), width);
    else
        copy_channel(row.b, image_row(in, y), width);
    const struct channels grey = {row.b, row.b, row.b};
    for (const struct point_step *step = point->steps; step < point->steps + point->count; step++) {
        if (!colour && (step->colour || step->kind == STEP_GREY))
            copy_channels(row, grey, width);
        run_point_step(step, point_context_for(step, task->constants, in, task->aux, y), row.b,
                       row.g, row.r);
        colour = step->colour;
    }
    if (!ends_grey)
        write_channels(out, y, colour ? row : grey);
}

static void point_band(const struct task *task, const struct band *band)
{
    for (int y = band->top; y < band->bottom; y++)
        point_row(task, band, y);
}

#endif
