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

static void remap_band(const struct task *task, const struct band *band)
{
    const struct image *out = &task->out[0];
    for (int y = band->top; y < band->bottom; y++)
        mirror_row(remap_source(&task->with.remap, &task->in, 0, y), image_row(out, y), out->width,
                   image_channels(out), band_row(band, 0));
}

#endif
