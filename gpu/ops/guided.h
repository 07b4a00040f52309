/* A guided filter (He, Sun and Tang, 2010), which moves the mask's edge onto the picture's.
 *
 * Around each place the network's answer is fitted as a linear function of the colour. Those
 * functions change slowly, so they are found on a coarse grid of cells, and then applied to a
 * draft with finer detail than the network saw.
 */
#ifndef GPU_OPS_GUIDED_H
#define GPU_OPS_GUIDED_H

#include "ops/mask.h"

/* A cell's side in pixels of the thumbnail, and in those of the draft. */
enum { CELL_SIDE = 2, DRAFT_CELL_SIDE = 4 };

/* The planes of moments: the means of B, G, R and the answer P, and of their products. */
enum { M_B, M_G, M_R, M_P, M_BB, M_BG, M_BR, M_GG, M_GR, M_RR, M_BP, M_GP, M_RP, MOMENT_PLANES };

/* The planes of a fit: P is FIT_B * B + FIT_G * G + FIT_R * R + FIT_OFFSET. */
enum { FIT_B, FIT_G, FIT_R, FIT_OFFSET, FIT_PLANES };

/* An element is a cell of the thumbnail. aux: the network's answer. */
OP void moments_at(const struct task *task, int x, int y)
{
    float sums[MOMENT_PLANES] = {0}; /* of whole numbers, so they are exact */
    UNROLLED
    for (int i = 0; i < CELL_SIDE * CELL_SIDE; i++) {
        int column = CELL_SIDE * x + i % CELL_SIDE;
        int row = CELL_SIDE * y + i / CELL_SIDE;
        struct bgr pixel = load_bgr(image_row(&task->in, row), column);
        float b = pixel.b, g = pixel.g, r = pixel.r;
        float p = image_row(&task->aux[0], row)[column];
        const float terms[MOMENT_PLANES] = {b,     g,     r,     p,     b * b, b * g, b * r,
                                            g * g, g * r, r * r, b * p, g * p, r * p};
        UNROLLED
        for (int plane = 0; plane < MOMENT_PLANES; plane++)
            sums[plane] += terms[plane];
    }
    float *out = field_row(&task->out[0], y) + x;
    const ptrdiff_t width = task->with.formula.across;
    UNROLLED
    for (int plane = 0; plane < MOMENT_PLANES; plane++)
        out[plane * width] = sums[plane] / (CELL_SIDE * CELL_SIDE);
}

/* An element is a cell: least squares on its blurred moments. aux: the gain. */
OP void fit_at(const struct task *task, int x, int y)
{
    /* Colours that vary by less than about the root of this, in levels, make no edge. */
    const float flatness = 64 / *field_row(&task->aux[0], 0);
    const ptrdiff_t width = task->with.formula.across;
    float m[MOMENT_PLANES];
    UNROLLED
    for (int plane = 0; plane < MOMENT_PLANES; plane++)
        m[plane] = field_row(&task->in, y)[plane * width + x];

    float bb = m[M_BB] - m[M_B] * m[M_B] + flatness;
    float gg = m[M_GG] - m[M_G] * m[M_G] + flatness;
    float rr = m[M_RR] - m[M_R] * m[M_R] + flatness;
    float bg = m[M_BG] - m[M_B] * m[M_G];
    float br = m[M_BR] - m[M_B] * m[M_R];
    float gr = m[M_GR] - m[M_G] * m[M_R];
    float bp = m[M_BP] - m[M_B] * m[M_P];
    float gp = m[M_GP] - m[M_G] * m[M_P];
    float rp = m[M_RP] - m[M_R] * m[M_P];

    /* Eliminate B, then G. The matrix is positive definite, so no pivot can be 0. */
    float g_by_b = bg / bb;
    float r_by_b = br / bb;
    gg -= g_by_b * bg, gr -= g_by_b * br, gp -= g_by_b * bp;
    rr -= r_by_b * br, rp -= r_by_b * bp;
    float r_by_g = gr / gg;
    float r = (rp - r_by_g * gp) / (rr - r_by_g * gr);
    float g = (gp - gr * r) / gg;
    float b = (bp - bg * g - br * r) / bb;

    float *out = field_row(&task->out[0], y) + x;
    out[FIT_B * width] = b;
    out[FIT_G * width] = g;
    out[FIT_R * width] = r;
    out[FIT_OFFSET * width] = m[M_P] - b * m[M_B] - g * m[M_G] - r * m[M_R];
}

/* How far pixel i of a cell lies from the cell's centre, in cells. */
OP float offset_in_cell(int i)
{
    return ((float)i + 0.5F) / DRAFT_CELL_SIDE - 0.5F;
}

/* An element is a cell of the blurred fit, which becomes a row of the draft's pixels. */
OP void widen_at(const struct task *task, int x, int y)
{
    const ptrdiff_t width = task->with.formula.across;
    UNROLLED
    for (int plane = 0; plane < FIT_PLANES; plane++) {
        const float *in = field_row(&task->in, y) + plane * width;
        float *out = field_row(&task->out[0], y) + (plane * width + x) * DRAFT_CELL_SIDE;
        float left = in[max_int(x - 1, 0)];
        float own = in[x];
        float right = in[min_int(x + 1, (int)width - 1)];
        UNROLLED
        for (int i = 0; i < DRAFT_CELL_SIDE; i++)
            out[i] = own + offset_in_cell(i) * (i < DRAFT_CELL_SIDE / 2 ? own - left : right - own);
    }
}

/* An element is a pixel of the draft, and its result the mask.
 * aux: the widened fit, how much to keep, and the mask's past. */
OP void refine_at(const struct task *task, int x, int y)
{
    const ptrdiff_t width = task->with.formula.across;
    const struct image *fits = &task->aux[0];
    int cell = y / DRAFT_CELL_SIDE;
    float offset = offset_in_cell(y % DRAFT_CELL_SIDE);
    const float *own = field_row(fits, cell) + x;
    int neighbour = cell - 1 + y % DRAFT_CELL_SIDE / (DRAFT_CELL_SIDE / 2) * 2;
    const float *other = field_row(fits, clamp_int(neighbour, 0, fits->height - 1)) + x;
    float fit[FIT_PLANES];
    UNROLLED
    for (int i = 0; i < FIT_PLANES; i++)
        fit[i] = own[i * width] + distance_float(offset, 0) * (other[i * width] - own[i * width]);

    struct bgr c = load_bgr(image_row(&task->in, y), x);
    float level = fit[FIT_B] * (float)c.b + fit[FIT_G] * (float)c.g + fit[FIT_R] * (float)c.r +
                  fit[FIT_OFFSET];
    uint8_t past = image_row(&task->aux[2], y)[x];
    uint8_t keep = image_row(&task->aux[1], y)[x];

    /* Where nothing moves, a small disagreement with the past changes nothing at all. */
    enum { PLAY = 12 };
    int now = clamp_byte((int)(level + 0.5F));
    int play = PLAY * keep >> 8;
    now += clamp_int(past - now, -play, play);
    image_row(&task->out[0], y)[x] = mix_with_past((uint8_t)now, past, keep);
}

#endif
