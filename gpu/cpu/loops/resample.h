/* PASS_RESAMPLE */
#ifndef GPU_CPU_LOOPS_RESAMPLE_H
#define GPU_CPU_LOOPS_RESAMPLE_H

#include "cpu/loops.h"

OP void blend_rows(const int32_t *run, int taps, const struct image *in, uint8_t *restrict out,
                   int samples)
{
    const uint8_t *origin = in->planes[0];
    ptrdiff_t stride = (ptrdiff_t)in->strides[0];
    for (int i = 0; i < samples; i++)
        resample_pixel(run, taps, origin + i, stride, 1, out + i);
}

/* A run of unknown length vectorises only a row at a time. */
static void sum_rows(const int32_t *run, int taps, const struct image *in, int32_t *restrict sums,
                     uint8_t *restrict out, int samples)
{
    memset(sums, 0, (size_t)samples * sizeof *sums);
    for (int k = 0; k < taps; k++) {
        const uint8_t *row = image_row(in, run[0] + k);
        int weight = run[1 + k];
        for (int i = 0; i < samples; i++)
            sums[i] += weight * row[i];
    }
    for (int i = 0; i < samples; i++)
        out[i] = resample_round(sums[i]);
}

static void resample_down_columns(const struct task *task, const struct band *band, int y)
{
    const struct resample *resample = &task->with.resample;
    const int32_t *run = resample_run(resample, task->constants, y);
    uint8_t *out = image_row(&task->out[0], y);
    int samples = task->in.width * image_channels(&task->in);
    if (resample->taps == 1)
        memcpy(out, image_row(&task->in, run[0]), (size_t)samples);
    else if (resample->taps == 2)
        blend_rows(run, 2, &task->in, out, samples);
    else
        sum_rows(run, resample->taps, &task->in, band_row(band, 0), out, samples);
}

OP void resample_pixels(const struct task *task, int taps, int channels, int y)
{
    const int32_t *run = resample_run(&task->with.resample, task->constants, 0);
    const uint8_t *in = image_row(&task->in, task->with.resample.first_row + y);
    uint8_t *out = image_row(&task->out[0], y);
    for (ptrdiff_t x = 0, width = task->out[0].width; x < width; x++)
        resample_pixel(run + x * (1 + taps), taps, in, channels, channels, out + x * channels);
}

static void resample_along_row(const struct task *task, int y)
{
    int taps = task->with.resample.taps;
    if (image_channels(&task->in) == 1)
        resample_pixels(task, taps, 1, y);
    else if (taps == 2)
        resample_pixels(task, 2, 3, y);
    else
        resample_pixels(task, taps, 3, y);
}

static void resample_band(const struct task *task, const struct band *band)
{
    for (int y = band->top; y < band->bottom; y++) {
        if (task->with.resample.vertical)
            resample_down_columns(task, band, y);
        else
            resample_along_row(task, y);
    }
}

#endif
