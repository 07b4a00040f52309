/* PASS_REMAP */
#ifndef GPU_CPU_LOOPS_REMAP_H
#define GPU_CPU_LOOPS_REMAP_H

#include "cpu/loops.h"

#include <string.h>

static void reverse_bytes(const uint8_t *last, uint8_t *restrict out, int count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = last[-i];
}

/* Reversing the bytes of a BGR row mirrors it, and leaves it as RGB. Both steps vectorise. */
static void mirror_row(const uint8_t *last_pixel, uint8_t *restrict out, int width, int channels,
                       uint8_t *restrict spare)
{
    reverse_bytes(last_pixel + channels - 1, channels == 1 ? out : spare, width * channels);
    if (channels == 1)
        return;
    for (ptrdiff_t x = 0; x < width; x++)
        store_bgr(out, x, make_bgr(spare[3 * x + 2], spare[3 * x + 1], spare[3 * x]));
}

/* A quarter turn reads down the source's columns. Tiles keep those rows in the cache. */
OP void turn_band(const struct task *task, const struct band *band, ptrdiff_t channels)
{
    enum { TILE = 64 };
    const struct image *out = &task->out[0];
    ptrdiff_t step = task->with.remap.right_dy * (ptrdiff_t)task->in.strides[0];
    for (int top = band->top; top < band->bottom; top += TILE) {
        for (int left = 0; left < out->width; left += TILE) {
            int count = min_int(TILE, out->width - left);
            for (int y = top; y < min_int(top + TILE, band->bottom); y++) {
                const uint8_t *from = remap_source(&task->with.remap, &task->in, left, y);
                uint8_t *to = image_row(out, y) + left * channels;
                for (ptrdiff_t x = 0; x < count; x++)
                    memcpy(to + x * channels, from + x * step, (size_t)channels);
            }
        }
    }
}

static void remap_band(const struct task *task, const struct band *band)
{
    const struct image *out = &task->out[0];
    int channels = image_channels(out);
    if (task->with.remap.right_dy) {
        if (channels == 1)
            turn_band(task, band, 1);
        else
            turn_band(task, band, 3);
        return;
    }
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *from = remap_source(&task->with.remap, &task->in, 0, y);
        if (task->with.remap.right_dx < 0)
            mirror_row(from, image_row(out, y), out->width, channels, band_row(band, 0));
        else
            memcpy(image_row(out, y), from, (size_t)out->width * (size_t)channels);
    }
}

#endif
