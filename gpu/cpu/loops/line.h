/* PASS_LINE. Both directions are the same loop: the samples at a distance lie in rows further up
 * and down, or in the same padded row further left and right.
 */
#ifndef GPU_CPU_LOOPS_LINE_H
#define GPU_CPU_LOOPS_LINE_H

#include "cpu/loops.h"

_Static_assert((int)MAX_LINE_REACH <= (int)BAND_MARGIN_PIXELS, "a padded row must fit its buffer");

/* By distance; at 0 both are the centre. */
struct line_rows {
    const uint8_t *before[MAX_LINE_REACH + 1], *after[MAX_LINE_REACH + 1];
};

/* So many samples are summed at a time, which keeps their sums in the nearest cache. */
enum { LINE_BLOCK = 1024 };

OP void line_block(enum line_kind kind, const struct task *task, const struct line_rows *rows,
                   ptrdiff_t start, ptrdiff_t count, uint8_t *restrict out)
{
    const struct line line = task->with.line;
    const uint8_t *centre = rows->before[0] + start;
    uint16_t values[LINE_BLOCK];
    uint16_t weights[LINE_BLOCK];
    uint16_t setting = line_setting(kind, &line, task->constants, 0);
    for (ptrdiff_t i = 0; i < count; i++) {
        struct line_sum sum = line_start(kind, centre[i], setting);
        values[i] = sum.value, weights[i] = sum.weight;
    }
    for (int distance = 1; distance <= line.reach; distance++) {
        const uint8_t *a = rows->before[distance] + start;
        const uint8_t *b = rows->after[distance] + start;
        setting = line_setting(kind, &line, task->constants, distance);
        for (ptrdiff_t i = 0; i < count; i++) {
            struct line_sum sum = {values[i], weights[i]};
            sum = line_add(kind, sum, centre[i], a[i], b[i], setting);
            values[i] = sum.value, weights[i] = sum.weight;
        }
    }
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = line_finish(kind, (struct line_sum){values[i], weights[i]}, centre[i], line.reach);
}

static void line_row(const struct task *task, const struct line_rows *rows, uint8_t *out,
                     int samples)
{
    for (int start = 0; start < samples; start += LINE_BLOCK) {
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

static void line_band(const struct task *task, const struct band *band)
{
    const struct image *in = &task->in;
    const struct line *line = &task->with.line;
    ptrdiff_t channels = image_channels(in);
    struct line_rows rows = {0};
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *padded = line->vertical ? NULL : padded_row(in, y, line->reach, band->rows);
        for (int d = 0; d <= line->reach; d++) {
            rows.before[d] = padded ? padded - d * channels : image_row(in, max_int(y - d, 0));
            rows.after[d] =
                padded ? padded + d * channels : image_row(in, min_int(y + d, in->height - 1));
        }
        line_row(task, &rows, image_row(&task->out[0], y), in->width * (int)channels);
    }
}

#endif
