/* PASS_RESAMPLE */
#ifndef GPU_CPU_LOOPS_RESAMPLE_H
#define GPU_CPU_LOOPS_RESAMPLE_H

#include "cpu/loops/channels.h"
#include "cpu/loops/halve.h"

OP void blend_rows(const int32_t *run, int taps, const struct image *in, uint8_t *restrict out,
                   int samples)
{
    const uint8_t *origin = in->planes[0];
    ptrdiff_t stride = (ptrdiff_t)in->strides[0];
    for (int i = 0; i < samples; i++)
        resample_pixel(run, taps, origin + i, stride, 1, out + i);
}

static void round_sums(const int32_t *sums, uint8_t *restrict out, int samples)
{
    for (int i = 0; i < samples; i++)
        out[i] = resample_round(sums[i]);
}

/* For any number of taps. The loop over them is the outer one, so that the inner one vectorises. */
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
    round_sums(sums, out, samples);
}

static void resample_down_columns(const struct task *task, const struct band *band, int y)
{
    const struct resample *resample = &task->with.resample;
    const int32_t *run = resample_run(resample, task->constants, y);
    uint8_t *out = image_row(&task->out[0], y);
    int samples = task->in.width * image_channels(&task->in);
    if (resample->taps == 1) {
        memcpy(out, image_row(&task->in, run[0]), (size_t)samples);
        return;
    }

    int done = 0;
#ifdef HAS_VECTOR_RESAMPLE
    if (resample->taps <= MAX_COLUMN_TAPS)
        done = resample_column_vectors(run, resample->taps, &task->in, out, samples);
#endif
    struct image rest = task->in;
    rest.planes[0] += done;
    if (resample->taps == 2)
        blend_rows(run, 2, &rest, out + done, samples - done);
    else
        sum_rows(run, resample->taps, &rest, band_row(band, 0), out + done, samples - done);
}

#ifdef HAS_VECTOR_RESAMPLE
static struct channels channels_from(uint8_t *first, ptrdiff_t stride)
{
    return (struct channels){first, first + stride, first + 2 * stride};
}

static void resample_along_rows(const struct task *task, const struct band *band, int top,
                                int count)
{
    const struct resample *resample = &task->with.resample;
    const struct image *out = &task->out[0];
    int channels = image_channels(out);
    struct channel_rows rows = {band_row(band, 0), band_row(band, ROWS_AT_ONCE),
                                (ptrdiff_t)band->row_bytes / 3, count * channels};
    ptrdiff_t step = channels * rows.stride;
    for (int i = 0; i < count; i++) {
        const uint8_t *row = image_row(&task->in, resample->first_row + top + i);
        if (channels == 3)
            split_row(row, channels_from(rows.in + i * step, rows.stride), task->in.width);
        else
            copy_channel(rows.in + i * step, row, task->in.width);
    }
    resample_row_vectors(resample_run(resample, task->constants, 0), resample->taps, rows,
                         out->width);
    for (int i = 0; i < count; i++) {
        uint8_t *row = image_row(out, top + i);
        if (channels == 3)
            join_row(channels_from(rows.out + i * step, rows.stride), row, out->width);
        else
            copy_channel(row, rows.out + i * step, out->width);
    }
}

static void resample_along(const struct task *task, const struct band *band)
{
    for (int y = band->top; y < band->bottom; y += ROWS_AT_ONCE)
        resample_along_rows(task, band, y, min_int(ROWS_AT_ONCE, band->bottom - y));
}
#else
/* Runs start anywhere, so a row does not vectorise; but a pixel's channels do, as four lanes of
 * which the last is spare. The sums are stored three lanes apart, and rounded a whole row at a
 * time. */
typedef int32_t lanes __attribute__((vector_size(16), aligned(4), may_alias));

OP void sum_runs(const int32_t *run, ptrdiff_t taps, const int32_t *in, int32_t *restrict sums,
                 int width)
{
    for (ptrdiff_t x = 0; x < width; x++, run += 1 + taps) {
        const int32_t *from = in + 3 * (ptrdiff_t)run[0];
        lanes sum = {0};
        for (ptrdiff_t i = 0; i < taps; i++)
            sum += *(const lanes *)(from + 3 * i) * run[1 + i];
        *(lanes *)(sums + 3 * x) = sum;
    }
}

OP void grey_runs(const int32_t *runs, int taps, const uint8_t *in, uint8_t *restrict out,
                  int width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        resample_pixel(runs + x * (1 + taps), taps, in, 1, 1, out + x);
}

/* Short runs are quicker with a loop of their own: enlarging has 2 taps, and shrinking by 3 has 3.
 */
static void resample_grey_row(const int32_t *runs, int taps, const uint8_t *in, uint8_t *out,
                              int width)
{
    if (taps == 2)
        grey_runs(runs, 2, in, out, width);
    else if (taps == 3)
        grey_runs(runs, 3, in, out, width);
    else
        grey_runs(runs, taps, in, out, width);
}

static void resample_along_row(const struct task *task, const struct band *band, int y)
{
    int taps = task->with.resample.taps;
    int width = task->out[0].width;
    const int32_t *runs = resample_run(&task->with.resample, task->constants, 0);
    const uint8_t *in = image_row(&task->in, task->with.resample.first_row + y);
    uint8_t *out = image_row(&task->out[0], y);
    if (image_channels(&task->in) == 1) {
        resample_grey_row(runs, taps, in, out, width);
        return;
    }

    int32_t *wide = band_row(band, 0);
    int32_t *sums = band_row(band, 4);
    ptrdiff_t end = 3 * (ptrdiff_t)(runs[(ptrdiff_t)(width - 1) * (1 + taps)] + taps);
    for (ptrdiff_t i = 3 * (ptrdiff_t)runs[0]; i < end; i++)
        wide[i] = in[i];
    wide[end] = 0;
    if (taps == 2)
        sum_runs(runs, 2, wide, sums, width);
    else
        sum_runs(runs, taps, wide, sums, width);
    round_sums(sums, out, 3 * width);
}

static void resample_along(const struct task *task, const struct band *band)
{
    for (int y = band->top; y < band->bottom; y++)
        resample_along_row(task, band, y);
}
#endif

static void resample_band(const struct task *task, const struct band *band)
{
    if (task->with.resample.halves)
        halve_band(task, band);
    else if (task->with.resample.vertical)
        for (int y = band->top; y < band->bottom; y++)
            resample_down_columns(task, band, y);
    else
        resample_along(task, band);
}

#endif
