/* PASS_REMAP */
#ifndef GPU_CPU_LOOPS_REMAP_H
#define GPU_CPU_LOOPS_REMAP_H

#include "cpu/loops/band.h"

#include <string.h>

/* Row y of the result, from pixel `first` on, a pixel at a time. */
OP void remap_pixels(const struct task *task, int y, ptrdiff_t first, ptrdiff_t channels)
{
    const struct remap *remap = &task->with.remap;
    const uint8_t *from = remap_source(remap, &task->in, 0, y);
    uint8_t *to = image_row(&task->out[0], y);
    ptrdiff_t step = remap->right_dx * channels + remap->right_dy * (ptrdiff_t)task->in.strides[0];
    for (ptrdiff_t x = first, width = task->out[0].width; x < width; x++)
        memcpy(to + x * channels, from + x * step, (size_t)channels);
}

static void reverse_bytes(const uint8_t *last, uint8_t *restrict out, int count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = last[-i];
}

/* Make row y, or a few rows from there that lie above `bottom`. Returns how many. */
static int remap_colour_rows(const struct task *task, int y, int bottom)
{
    ptrdiff_t done = 0;
    int rows = 1;
#ifdef HAS_VECTOR_REMAP
    if (task->with.remap.right_dx < 0) {
        done = mirror_vectors(remap_source(&task->with.remap, &task->in, 0, y),
                              image_row(&task->out[0], y), task->out[0].width, task->in.strides[0]);
    } else if (y + TURN_ROWS <= bottom) {
        done = turn_vectors(task, y);
        rows = TURN_ROWS;
    }
#else
    (void)bottom;
#endif
    for (int i = 0; i < rows; i++)
        remap_pixels(task, y + i, done, 3);
    return rows;
}

static void remap_band(const struct task *task, const struct band *band)
{
    const struct remap *remap = &task->with.remap;
    const struct image *out = &task->out[0];
    int channels = image_channels(out);
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *from = remap_source(remap, &task->in, 0, y);
        if (remap->right_dx > 0)
            memcpy(image_row(out, y), from, (size_t)out->width * (size_t)channels);
        else if (channels == 3)
            y += remap_colour_rows(task, y, band->bottom) - 1;
        else if (remap->right_dx < 0)
            reverse_bytes(from, image_row(out, y), out->width);
        else
            remap_pixels(task, y, 0, 1);
    }
}

#endif
