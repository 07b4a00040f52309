/* PASS_STENCIL, on a ring of padded rows. Channels need no telling apart: a sample's neighbours in
 * the row simply lie a pixel's bytes away.
 */
#ifndef GPU_CPU_LOOPS_STENCIL_H
#define GPU_CPU_LOOPS_STENCIL_H

#include "cpu/loops/band.h"

struct stencil_rows {
    const uint8_t *rows[MAX_STENCIL_SIDE];
};

OP void stencil_row(enum stencil_kind kind, struct stencil stencil, struct stencil_rows in,
                    ptrdiff_t channels, uint8_t *restrict out, ptrdiff_t samples)
{
    const int side = stencil_side(kind);
    for (ptrdiff_t i = 0; i < samples; i++) {
        uint8_t window[MAX_STENCIL_SIDE * MAX_STENCIL_SIDE];
        UNROLLED
        for (int k = 0; k < side * side; k++)
            window[k] = in.rows[k / side][i + (k % side - side / 2) * channels];
        out[i] = stencil_apply(kind, &stencil, window);
    }
}

/* Not inlined: the compiler would then ignore `restrict`, and not vectorise the loop. */
static __attribute__((noinline)) void any_stencil_row(const struct stencil *stencil,
                                                      struct stencil_rows in, ptrdiff_t channels,
                                                      uint8_t *restrict out, ptrdiff_t samples)
{
    if (stencil->kind == STENCIL_CONVOLVE)
        stencil_row(STENCIL_CONVOLVE, *stencil, in, channels, out, samples);
    else if (stencil->kind == STENCIL_MEDIAN_3)
        stencil_row(STENCIL_MEDIAN_3, *stencil, in, channels, out, samples);
    else
        stencil_row(STENCIL_MEDIAN_5, *stencil, in, channels, out, samples);
}

static void stencil_band(const struct task *task, const struct band *band)
{
    const struct image *in = &task->in;
    int side = stencil_side(task->with.stencil.kind);
    int reach = side / 2;
    ptrdiff_t channels = image_channels(in);
    struct stencil_rows window = {0};
    for (int y = band->top - 2 * reach, slot = 0; y < band->bottom; y++, slot = (slot + 1) % side) {
        memmove(window.rows, window.rows + 1, (size_t)(side - 1) * sizeof *window.rows);
        window.rows[side - 1] =
            padded_row(in, clamp_int(y + reach, 0, in->height - 1), reach, band_row(band, slot));
        if (y >= band->top)
            any_stencil_row(&task->with.stencil, window, channels, image_row(&task->out[0], y),
                            in->width * channels);
    }
}

#endif
