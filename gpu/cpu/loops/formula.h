/* PASS_FORMULA and PASS_FIELD_BLUR */
#ifndef GPU_CPU_LOOPS_FORMULA_H
#define GPU_CPU_LOOPS_FORMULA_H

#include "cpu/loops/band.h"
#include "ops/formulas.h"

/* No element reads what another writes. clang finds that out by itself, at run time. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* The task is a copy, so that the compiler knows that no store changes it. */
OP void formula_rows(void (*formula)(const struct task *task, int x, int y), struct task task,
                     int top, int bottom)
{
    const int across = task.with.formula.across;
    for (int y = top; y < bottom; y++) {
        INDEPENDENT
        for (int x = 0; x < across; x++)
            formula(&task, x, y);
    }
}

static void formula_band(const struct task *task, const struct band *band)
{
    switch (task->with.formula.kind) {
#define LOOP(kind, formula)                                                                        \
    case kind:                                                                                     \
        formula_rows(formula, *task, band->top, band->bottom);                                     \
        break;
        FOR_EACH_FORMULA(LOOP)
#undef LOOP
    }
}

#ifdef HAS_VECTOR_CHANNELS
enum { FIELD_LANES = 8 };
#else
enum { FIELD_LANES = 4 };
#endif
typedef float field_lanes
    __attribute__((vector_size(FIELD_LANES * sizeof(float)), aligned(4), may_alias));

/* So many sums stay in registers while they take all their samples. */
enum { FIELD_VECTORS = 4, FIELD_BLOCK = FIELD_VECTORS * FIELD_LANES };

/* samples[d] is the row of samples at distance d, which may be negative. */
static void blur_row(const struct field_blur *blur, const float *const samples[], float *out)
{
    ptrdiff_t x = 0;
    for (; x + FIELD_BLOCK <= blur->width; x += FIELD_BLOCK) {
        field_lanes sums[FIELD_VECTORS];
        for (int i = 0; i < FIELD_VECTORS; i++)
            sums[i] = ((const field_lanes *)(samples[0] + x))[i] * blur->weights[0];
        for (int d = 1; d <= blur->reach; d++)
            for (int i = 0; i < FIELD_VECTORS; i++)
                sums[i] =
                    FIELD_BLUR_ADD(sums[i], ((const field_lanes *)(samples[-d] + x))[i],
                                   ((const field_lanes *)(samples[d] + x))[i], blur->weights[d]);
        for (int i = 0; i < FIELD_VECTORS; i++)
            ((field_lanes *)(out + x))[i] = sums[i];
    }
    for (; x < blur->width; x++) {
        float sum = samples[0][x] * blur->weights[0];
        for (int d = 1; d <= blur->reach; d++)
            sum = FIELD_BLUR_ADD(sum, samples[-d][x], samples[d][x], blur->weights[d]);
        out[x] = sum;
    }
}

static void field_blur_band(const struct task *task, const struct band *band)
{
    const struct field_blur *blur = &task->with.field_blur;
    const float *rows[2 * MAX_FIELD_REACH + 1] = {0};
    const float **samples = rows + MAX_FIELD_REACH;
    float *padded = (float *)band_row(band, 0) + MAX_FIELD_REACH;
    for (int y = band->top; y < band->bottom; y++) {
        for (int start = 0; start < blur->planes * blur->width; start += blur->width) {
            const float *in = field_row(&task->in, y) + start;
            for (int d = -blur->reach; d <= blur->reach; d++)
                samples[d] =
                    !blur->vertical
                        ? padded + d
                        : field_row(&task->in, clamp_int(y + d, 0, task->in.height - 1)) + start;
            if (!blur->vertical) {
                memcpy(padded, in, (size_t)blur->width * sizeof *in);
                for (int d = 1; d <= blur->reach; d++)
                    padded[-d] = in[0], padded[blur->width - 1 + d] = in[blur->width - 1];
            }
            blur_row(blur, samples, field_row(&task->out[0], y) + start);
        }
    }
}

#endif
