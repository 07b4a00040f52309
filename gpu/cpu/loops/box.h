/* PASS_BOX, at the same cost for any window: sums down each column slide from row to row, and a
 * running total along the row turns any span of them into one subtraction.
 */
#ifndef GPU_CPU_LOOPS_BOX_H
#define GPU_CPU_LOOPS_BOX_H

#include "cpu/loops/band.h"

#include <string.h>

static void add_row(uint16_t *restrict columns, const uint8_t *row, int samples)
{
    for (int i = 0; i < samples; i++)
        columns[i] += row[i];
}

static void subtract_row(uint16_t *restrict columns, const uint8_t *row, int samples)
{
    for (int i = 0; i < samples; i++)
        columns[i] -= row[i];
}

/* totals[x] is the sum of the columns left of x - reach, for each channel. */
OP void running_totals(const uint16_t *columns, int32_t *restrict totals, int width, int reach,
                       int channels)
{
    int32_t total[3] = {0};
    totals += (ptrdiff_t)(reach + 1) * channels;
    for (ptrdiff_t x = 0; x < width; x++)
        for (int c = 0; c < channels; c++)
            totals[x * channels + c] = total[c] += columns[x * channels + c];
    for (ptrdiff_t x = width; x < width + reach; x++)
        for (int c = 0; c < channels; c++)
            totals[x * channels + c] = total[c];
}

static void means_row(const int32_t *before, const int32_t *after, const uint8_t *spans, int rows,
                      uint8_t *restrict out, int samples)
{
    for (int i = 0; i < samples; i++)
        out[i] = box_mean(after[i] - before[i], spans[i] * rows);
}

static void box_band(const struct task *task, const struct band *band)
{
    const struct image *in = &task->in;
    struct box box = task->with.box;
    int channels = image_channels(in);
    int samples = in->width * channels;
    int window_samples = (2 * box.reach_x + 1) * channels;

    uint16_t *columns = band_row(band, 0);
    int32_t *totals = band_row(band, 2);
    uint8_t *spans = band_row(band, 6);
    memset(columns, 0, (size_t)samples * sizeof *columns);
    memset(totals, 0, (size_t)window_samples * sizeof *totals);
    for (int i = 0; i < samples; i++)
        spans[i] = (uint8_t)box_span(i / channels, box.reach_x, in->width);

    int first = max_int(band->top - box.reach_y, 0); /* `columns` sums the rows from first to end */
    int end = first;
    for (int y = band->top; y < band->bottom; y++) {
        if (first < y - box.reach_y)
            subtract_row(columns, image_row(in, first++), samples);
        while (end <= min_int(y + box.reach_y, in->height - 1))
            add_row(columns, image_row(in, end++), samples);
        if (channels == 1)
            running_totals(columns, totals, in->width, box.reach_x, 1);
        else
            running_totals(columns, totals, in->width, box.reach_x, 3);
        means_row(totals, totals + window_samples, spans, end - first, image_row(&task->out[0], y),
                  samples);
    }
}

#endif
