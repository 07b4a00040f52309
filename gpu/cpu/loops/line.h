/* PASS_LINE. Both directions are the same loop: the samples at a distance lie in rows further up
 * and down, or in the same padded row further left and right.
 */
#ifndef GPU_CPU_LOOPS_LINE_H
#define GPU_CPU_LOOPS_LINE_H

#include "cpu/loops/band.h"

/* For one row of results: samples[MAX_LINE_REACH + d] is the row of samples at distance d. */
struct line_rows {
    const uint8_t *samples[2 * MAX_LINE_REACH + 1];
};

/* How many samples are summed at a time: few enough for their sums to stay in the L1 cache. */
enum { LINE_BLOCK = 1024 };

OP void line_block(enum line_kind kind, const struct task *task, const struct line_rows *rows,
                   ptrdiff_t start, ptrdiff_t count, uint8_t *restrict out)
{
    const struct line line = task->with.line;
    const uint8_t *centre = rows->samples[MAX_LINE_REACH] + start;
    small_int values[LINE_BLOCK];
    small_int weights[LINE_BLOCK];
    uint8_t extremes[LINE_BLOCK];
    uint16_t setting = line_setting(kind, &line, task->constants, 0);
    for (ptrdiff_t i = 0; i < count; i++) {
        struct line_sum sum = line_start(kind, centre[i], setting);
        values[i] = sum.value, weights[i] = sum.weight, extremes[i] = sum.extreme;
    }
    for (int distance = 1; distance <= line.reach; distance++) {
        const uint8_t *a = rows->samples[MAX_LINE_REACH - distance] + start;
        const uint8_t *b = rows->samples[MAX_LINE_REACH + distance] + start;
        setting = line_setting(kind, &line, task->constants, distance);
        for (ptrdiff_t i = 0; i < count; i++) {
            struct line_sum sum = {values[i], weights[i], extremes[i]};
            sum = line_add(kind, sum, centre[i], a[i], b[i], setting);
            values[i] = sum.value, weights[i] = sum.weight, extremes[i] = sum.extreme;
        }
    }
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = line_finish(kind, (struct line_sum){values[i], weights[i], extremes[i]}, centre[i],
                             line.reach);
}

static void line_row(const struct task *task, const struct line_rows *rows, uint8_t *out,
                     int samples)
{
    int start = 0;
#ifdef HAS_VECTOR_SMOOTH
    if (task->with.line.kind == LINE_SMOOTH)
        start = smooth_vectors(task->with.line, rows->samples + MAX_LINE_REACH, out, samples);
#endif
    for (; start < samples; start += LINE_BLOCK) {
        int count = min_int(LINE_BLOCK, samples - start);
        switch (task->with.line.kind) {
        case LINE_GAUSS:
            line_block(LINE_GAUSS, task, rows, start, count, out + start);
            break;
        case LINE_SMOOTH:
            line_block(LINE_SMOOTH, task, rows, start, count, out + start);
            break;
        case LINE_MINIMUM:
            line_block(LINE_MINIMUM, task, rows, start, count, out + start);
            break;
        case LINE_MAXIMUM:
            line_block(LINE_MAXIMUM, task, rows, start, count, out + start);
            break;
        }
    }
}

static void line_image(const struct task *task, const struct band *band, const struct image *in,
                       const struct image *out)
{
    const struct line *line = &task->with.line;
    ptrdiff_t channels = image_channels(in);
    int margin = line->reach * line->spacing + max_int(line->grow, 0);
    struct line_rows rows = {0};
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *padded = line->vertical ? NULL : padded_row(in, y, margin, band->rows);
        for (int d = -line->reach; d <= line->reach; d++) {
            int offset = d * line->spacing - line->grow;
            rows.samples[MAX_LINE_REACH + d] =
                padded ? padded + offset * channels
                       : image_row(in, clamp_int(y + offset, 0, in->height - 1));
        }
        line_row(task, &rows, image_row(out, y), out->width * (int)channels);
    }
}

static struct image plane_as_grey(const struct image *image, int plane)
{
    return (struct image){CAMSIEVE_FORMAT_GREY, image->width, image->height,
                          .planes = {image->planes[plane]}, .strides = {image->strides[plane]}};
}

/* The result has channel planes if the input has. */
static void line_band(const struct task *task, const struct band *band)
{
    if (!has_channel_planes(&task->in)) {
        line_image(task, band, &task->in, &task->out[0]);
        return;
    }
    for (int plane = 0; plane < MAX_PLANES; plane++) {
        struct image in = plane_as_grey(&task->in, plane);
        struct image out = plane_as_grey(&task->out[0], plane);
        line_image(task, band, &in, &out);
    }
}

#endif
