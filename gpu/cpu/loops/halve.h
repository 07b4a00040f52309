/* PASS_RESAMPLE where it halves, as from 4K to 1080p or for a quarter of the screen. The mean of
 * two bytes needs no weights and no wider lanes.
 */
#ifndef GPU_CPU_LOOPS_HALVE_H
#define GPU_CPU_LOOPS_HALVE_H

#include "cpu/loops/channels.h"

OP uint8_t mean_of_two(uint8_t a, uint8_t b)
{
    return (uint8_t)((a + b + 1) >> 1);
}

static void halve_down(const uint8_t *upper, const uint8_t *lower, uint8_t *restrict out,
                       ptrdiff_t samples)
{
    for (ptrdiff_t i = 0; i < samples; i++)
        out[i] = mean_of_two(upper[i], lower[i]);
}

static void halve_along(const uint8_t *in, uint8_t *restrict out, ptrdiff_t width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        out[x] = mean_of_two(in[2 * x], in[2 * x + 1]);
}

static void halve_band(const struct task *task, const struct band *band)
{
    const struct resample *resample = &task->with.resample;
    const struct image *in = &task->in, *out = &task->out[0];
    for (int y = band->top; y < band->bottom; y++) {
        if (resample->vertical) {
            halve_down(image_row(in, 2 * y), image_row(in, 2 * y + 1), image_row(out, y),
                       (ptrdiff_t)out->width * image_channels(out));
        } else if (image_channels(out) == 1) {
            halve_along(image_row(in, resample->first_row + y), image_row(out, y), out->width);
        } else {
            struct channels from =
                read_channels(in, resample->first_row + y, band_channels(band, 0));
            struct channels to = band_channels(band, 3);
            halve_along(from.b, to.b, out->width);
            halve_along(from.g, to.g, out->width);
            halve_along(from.r, to.r, out->width);
            write_channels(out, y, to);
        }
    }
}

#endif
