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

/* Which channel each byte of a BGR row is. */
static void number_channels(uint8_t *channels, int width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        store_bgr(channels, x, make_bgr(0, 1, 2));
}

/* Reversing the bytes of a BGR row mirrors it, and leaves it as RGB. Choosing among three loads
 * puts that right in fewer instructions than a compiler's shuffles would. */
static void mirror_bgr(const uint8_t *last_pixel, uint8_t *restrict out, int samples,
                       const uint8_t *channels, uint8_t *restrict spare)
{
    uint8_t *reversed = spare + ROW_ALIGNMENT;
    reverse_bytes(last_pixel + 2, reversed, samples);
    for (ptrdiff_t i = 0; i < samples; i++) {
        uint8_t before = reversed[i - 2];
        uint8_t same = reversed[i];
        uint8_t after = reversed[i + 2];
        uint8_t outer = channels[i] == 0 ? after : before;
        out[i] = channels[i] == 1 ? same : outer;
    }
}

/* Four bytes are one load and one store, where three are two of each. The spare byte must exist in
 * the source, and the next pixel overwrites it in the result. */
OP void copy_column(const uint8_t *from, ptrdiff_t step, uint8_t *to, ptrdiff_t count,
                    ptrdiff_t channels, bool has_spare_byte)
{
    ptrdiff_t x = 0;
    if (channels == 3 && has_spare_byte) {
        UNROLLED
        for (; x < count - 1; x++)
            memcpy(to + 3 * x, from + x * step, 4);
    }
    for (; x < count; x++)
        memcpy(to + x * channels, from + x * step, (size_t)channels);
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
                int column = task->with.remap.x + y * task->with.remap.down_dx;
                copy_column(from, step, image_row(out, y) + left * channels, count, channels,
                            column < task->in.width - 1);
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
    int samples = out->width * channels;
    number_channels(band_row(band, 0), out->width);
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *from = remap_source(&task->with.remap, &task->in, 0, y);
        uint8_t *to = image_row(out, y);
        if (task->with.remap.right_dx > 0)
            memcpy(to, from, (size_t)samples);
        else if (channels == 1)
            reverse_bytes(from, to, samples);
        else
            mirror_bgr(from, to, samples, band_row(band, 0), band_row(band, 1));
    }
}

#endif
