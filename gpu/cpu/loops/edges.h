/* PASS_EDGES: grey, box and Sobel in one walk down the band, through rings of a few rows that stay
 * in the nearest cache. A stage that is an output writes its rows straight into its picture
 * instead.
 */
#ifndef GPU_CPU_LOOPS_EDGES_H
#define GPU_CPU_LOOPS_EDGES_H

#include "cpu/loops/edges_step.h"

#include <string.h>

enum { GREY_RING = 4, BLURRED_RING = 8 };

/* The band's row buffers. */
enum { ZERO_ROW, SPARE_ROW, FIRST_GREY_ROW, FIRST_BLURRED_ROW = FIRST_GREY_ROW + GREY_RING };

OP void grey_row_from(camsieve_format format, bool limited, const uint8_t *in,
                      uint8_t *restrict out, int width)
{
    ptrdiff_t done = 0;
#ifdef HAS_VECTOR_GREY
    if (format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB)
        done = grey_vectors(format, in, out, width);
#endif
    if (limited)
        for (ptrdiff_t x = done; x < width; x++)
            out[x] = unpack_grey(format, true, in, x);
    else
        for (ptrdiff_t x = done; x < width; x++)
            out[x] = unpack_grey(format, false, in, x);
}

static void grey_row(camsieve_format format, bool limited, const uint8_t *in, uint8_t *out,
                     int width)
{
    switch (format) {
    case CAMSIEVE_FORMAT_BGR:
        grey_row_from(CAMSIEVE_FORMAT_BGR, false, in, out, width);
        break;
    case CAMSIEVE_FORMAT_RGB:
        grey_row_from(CAMSIEVE_FORMAT_RGB, false, in, out, width);
        break;
    case CAMSIEVE_FORMAT_YUYV:
        grey_row_from(CAMSIEVE_FORMAT_YUYV, limited, in, out, width);
        break;
    case CAMSIEVE_FORMAT_UYVY:
        grey_row_from(CAMSIEVE_FORMAT_UYVY, limited, in, out, width);
        break;
    default:
        grey_row_from(CAMSIEVE_FORMAT_GREY, limited, in, out, width);
    }
}

static void box3_row(const uint8_t *const in[3], uint16_t weight, uint8_t *restrict out, int width)
{
    const uint8_t *a = in[0];
    const uint8_t *b = in[1];
    const uint8_t *c = in[2];
    for (int x = 1; x < width - 1; x++)
        out[x] = (uint8_t)box3_mean((uint16_t)(a[x - 1] + a[x] + a[x + 1] + b[x - 1] + b[x] +
                                               b[x + 1] + c[x - 1] + c[x] + c[x + 1]),
                                    weight);
}

static void sobel_row(const uint8_t *const in[3], uint8_t *restrict out, int width)
{
    const uint8_t *above = in[0];
    const uint8_t *row = in[1];
    const uint8_t *below = in[2];
    for (ptrdiff_t x = 1; x < width - 1; x++)
        out[x] = sobel_at(above, row, below, x);
}

/* All but the first and last pixel of each row. */
static void run_step(const struct edges_step *step, int width)
{
#ifdef HAS_VECTOR_STEP
    if (run_vector_step(step, width))
        return;
#endif
    for (int i = 0; i < 2; i++) {
        if (step->blurred[i])
            box3_row(step->grey + i, (uint16_t)step->weights[i], step->blurred[i], width);
        if (step->edges[i])
            sobel_row(step->sobel_in + i, step->edges[i], width);
    }
}

static void box3_side(const uint8_t *const in[3], int rows, uint8_t *out, int x, int width)
{
    int sum = 0;
    for (int u = max_int(x - 1, 0); u <= min_int(x + 1, width - 1); u++)
        sum += in[0][u] + in[1][u] + in[2][u];
    out[x] = box_mean(sum, rows * box_span(x, 1, width));
}

struct edges_walk {
    const struct task *task;
    const struct band *band;
    int next_grey; /* the first row that has not been unpacked */
};

static bool in_band(const struct edges_walk *walk, int y, int margin)
{
    return y >= max_int(walk->band->top - margin, 0) &&
           y < min_int(walk->band->bottom + margin, walk->task->in.height);
}

/* Where row y of a stage lies: in its frame, in its ring, or outside the picture as zeros. */
static uint8_t *stage_row(const struct edges_walk *walk, int stage, int y)
{
    const struct image *out = &walk->task->out[stage];
    if (y < 0 || y >= walk->task->in.height)
        return band_row(walk->band, ZERO_ROW);
    if (out->planes[0] && in_band(walk, y, 0))
        return image_row(out, y);
    return band_row(walk->band, stage == EDGES_GREY ? FIRST_GREY_ROW + y % GREY_RING
                                                    : FIRST_BLURRED_ROW + y % BLURRED_RING);
}

/* Row y as grey. Rows are unpacked on first use; grey that needs no work is read in place. */
static const uint8_t *grey_at(struct edges_walk *walk, int y)
{
    const struct task *task = walk->task;
    const struct image *in = &task->in;
    if (!in_band(walk, y, task->with.edges.box + task->with.edges.sobel))
        return band_row(walk->band, ZERO_ROW);
    bool is_planar = in->format == CAMSIEVE_FORMAT_GREY || in->planes[1];
    if (is_planar && !task->with.edges.limited && !task->out[EDGES_GREY].planes[0])
        return image_row(in, y);
    uint8_t *row = stage_row(walk, EDGES_GREY, y);
    if (y >= walk->next_grey) {
        grey_row(in->format, task->with.edges.limited, image_row(in, y), row, in->width);
        walk->next_grey = y + 1;
    }
    return row;
}

/* Prepare to blur rows y and y + 1, and do their first and last pixels. */
static void plan_box_half(struct edges_walk *walk, struct edges_step *step, int y)
{
    const struct image *in = &walk->task->in;
    for (int i = 0; i < 4; i++)
        step->grey[i] = grey_at(walk, y - 1 + i);
    for (int i = 0; i < 2; i++) {
        bool wanted = in_band(walk, y + i, walk->task->with.edges.sobel);
        int rows = wanted ? box_span(y + i, 1, in->height) : 3;
        step->blurred[i] =
            wanted ? stage_row(walk, EDGES_BLURRED, y + i) : band_row(walk->band, SPARE_ROW);
        step->weights[i] = box3_weight(3 * rows);
        box3_side(step->grey + i, rows, step->blurred[i], 0, in->width);
        box3_side(step->grey + i, rows, step->blurred[i], in->width - 1, in->width);
    }
}

/* Prepare Sobel for rows y and y + 1, and do the black frame around them. */
static void plan_sobel_half(struct edges_walk *walk, struct edges_step *step, int y)
{
    const struct image *out = &walk->task->out[EDGES_SOBEL];
    for (int i = 0; i < 4; i++) {
        int row = y - 1 + i;
        step->sobel_in[i] = walk->task->with.edges.box && in_band(walk, row, 1)
                                ? stage_row(walk, EDGES_BLURRED, row)
                            : in_band(walk, row, 1) ? grey_at(walk, row)
                                                    : band_row(walk->band, ZERO_ROW);
    }
    for (int i = 0; i < 2; i++) {
        step->edges[i] = band_row(walk->band, SPARE_ROW);
        if (!in_band(walk, y + i, 0))
            continue;
        uint8_t *row = image_row(out, y + i);
        row[0] = row[out->width - 1] = 0;
        if (sobel_is_inside(y + i, out->height))
            step->edges[i] = row;
        else
            memset(row, 0, (size_t)out->width);
    }
}

static void edges_band(const struct task *task, const struct band *band)
{
    const struct image *in = &task->in;
    struct edges edges = task->with.edges;
    struct edges_walk walk = {.task = task, .band = band};
    if (!edges.box && !edges.sobel) {
        for (int y = band->top; y < band->bottom; y++)
            grey_at(&walk, y);
        return;
    }

    const struct image *result = &task->out[edges.sobel ? EDGES_SOBEL : EDGES_BLURRED];
    memset(band_row(band, ZERO_ROW), 0, (size_t)in->width);
    /* Sobel trails the box far enough to read only rows that earlier steps have finished. */
    int lead = edges.box && edges.sobel ? 3 : 0;
    for (int y = band->top - (lead ? lead + 1 : 0); y < band->bottom; y += 2) {
        struct edges_step step = {0};
        if (edges.box && y + lead < band->bottom + edges.sobel)
            plan_box_half(&walk, &step, y + lead);
        if (edges.sobel && y >= band->top)
            plan_sobel_half(&walk, &step, y);
        int last_pair = max_int(in->height - 2, 0);
        step.next_source = image_row(in, min_int(y + lead + 3, last_pair));
        step.next_result = image_row(result, clamp_int(y + 2, 0, last_pair));
        run_step(&step, in->width);
    }
}

#endif
