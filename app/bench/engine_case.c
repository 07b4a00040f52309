#include "bench/engine_case.h"

#include <string.h>

static bool run_input(struct engine_case *engine_case, unsigned index, camsieve_frame *results[])
{
    const struct bench_engines_config *config = &engine_case->engines->config;
    const struct workload *workload = engine_case->workload;
    const struct workload_spec *spec = &workload->spec;
    camsieve_engine *engine = engine_case->on.engine;
    bool is_pinned = engine == engine_case->engines->pinned.engine;

    /* Cases share engines, so each run selects its own way to wait, kernel and transfer. */
    camsieve_engine_set_spin(engine, !engine_case->sleeps);
    camsieve_status status = camsieve_engine_set_kernel(engine, engine_case->variant.kernel,
                                                        config->block_width, config->block_height);
    if (status == CAMSIEVE_OK)
        status = camsieve_engine_set_transfer(engine, engine_case->variant.route == ROUTE_ZERO_COPY
                                                          ? CAMSIEVE_TRANSFER_ZERO_COPY
                                                          : CAMSIEVE_TRANSFER_COPY);
    camsieve_frame *input = NULL;
    if (status == CAMSIEVE_OK)
        status = workload_input(workload, engine, is_pinned, index, &input);
    if (status == CAMSIEVE_OK)
        status = config->run_chain(engine_case->on, spec->chain, input, spec->outputs,
                                   spec->output_count, results);
    camsieve_frame_release(input);
    return status == CAMSIEVE_OK ||
           bench_case_fail(&engine_case->base, "%s", camsieve_last_error());
}

static bool run_frame(struct bench_case *bench_case)
{
    struct engine_case *engine_case = (struct engine_case *)bench_case;
    int count = engine_case->workload->spec.output_count;
    unsigned index = engine_case->frames_run++;
    camsieve_frame **results = engine_case->results[index % engine_case->result_rotation];
    frames_release(results, count);
    if (!run_input(engine_case, index, results))
        return false;
    if (index == 0)
        engine_case->result_rotation = rotation_for(results, count);
    return true;
}

static bool is_tuning(const struct bench_case *bench_case)
{
    return camsieve_engine_is_tuning(((const struct engine_case *)bench_case)->on.engine);
}

static void end_turn(struct bench_case *bench_case)
{
    for (int i = 0; i < MAX_ROTATION; i++)
        frames_release(((struct engine_case *)bench_case)->results[i], MAX_WORKLOAD_OUTPUTS);
}

struct engine_case engine_case_make(const struct bench_engines *engines,
                                    const struct workload *workload, struct variant variant)
{
    const struct bench_engine by_route[] = {
        [ROUTE_ONE_CORE] = engines->one_core, [ROUTE_ALL_CORES] = engines->all_cores,
        [ROUTE_PAGEABLE] = engines->pageable, [ROUTE_COPY] = engines->pinned,
        [ROUTE_ZERO_COPY] = engines->pinned,
    };
    struct engine_case engine_case = {
        .base = {.run_frame = run_frame, .is_tuning = is_tuning, .end_turn = end_turn},
        .engines = engines,
        .workload = workload,
        .variant = variant,
        .on = by_route[variant.route],
        .result_rotation = 1};
    if (!engine_case.on.engine)
        bench_case_fail(&engine_case.base, "%s", engines->cuda_problem);
    return engine_case;
}

/* ---- Checking ---- */

struct plane {
    uint8_t *pixels;
    size_t stride, row_bytes;
    int rows;
};

static struct plane plane_of(const camsieve_frame *frame, int index)
{
    camsieve_format format = camsieve_frame_format(frame);
    return (struct plane){camsieve_frame_plane(frame, index), camsieve_frame_stride(frame, index),
                          camsieve_format_row_bytes(format, index, camsieve_frame_width(frame)),
                          camsieve_format_rows(format, index, camsieve_frame_height(frame))};
}

static uint8_t *row_of(struct plane plane, int y)
{
    return plane.pixels + (size_t)y * plane.stride;
}

static bool is_same(const camsieve_frame *a, const camsieve_frame *b)
{
    bool same = camsieve_frame_format(a) == camsieve_frame_format(b) &&
                camsieve_frame_width(a) == camsieve_frame_width(b) &&
                camsieve_frame_height(a) == camsieve_frame_height(b);
    for (int i = 0; same && camsieve_frame_plane(a, i); i++) {
        struct plane first = plane_of(a, i), second = plane_of(b, i);
        for (int y = 0; same && y < first.rows; y++)
            same = memcmp(row_of(first, y), row_of(second, y), first.row_bytes) == 0;
    }
    return same;
}

static void fill_with_opposite(camsieve_frame *frame, const camsieve_frame *model)
{
    for (int i = 0; camsieve_frame_plane(model, i); i++) {
        struct plane from = plane_of(model, i), to = plane_of(frame, i);
        for (int y = 0; y < from.rows; y++)
            for (size_t x = 0; x < from.row_bytes; x++)
                row_of(to, y)[x] = (uint8_t)~row_of(from, y)[x];
    }
}

/* Fill buffers with wrong bytes and return them to the pool, which hands out first what came back
 * last. The next run gets them, so a pixel that it fails to write cannot be right by chance. */
static bool poison_pool(struct engine_case *engine_case)
{
    const struct workload *workload = engine_case->workload;
    camsieve_frame *frames[MAX_WORKLOAD_OUTPUTS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < workload->spec.output_count; i++) {
        const camsieve_frame *model = workload->expected[i];
        if (model == workload->pageable[0] || (i && model == workload->expected[i - 1]))
            continue; /* this result has no buffer of its own */
        ok = camsieve_frame_acquire(engine_case->on.engine, camsieve_frame_format(model),
                                    camsieve_frame_width(model), camsieve_frame_height(model),
                                    &frames[i]) == CAMSIEVE_OK;
        if (ok)
            fill_with_opposite(frames[i], model);
        else
            bench_case_fail(&engine_case->base, "%s", camsieve_last_error());
    }
    frames_release(frames, MAX_WORKLOAD_OUTPUTS);
    return ok;
}

enum pixels engine_case_check(struct engine_case *engine_case)
{
    if (engine_case->base.problem[0] || engine_case->variant.kernel == CAMSIEVE_KERNEL_BUS_LIMIT)
        return PIXELS_UNCHECKED;

    /* Another input goes first, so that the engine's scratch memory holds no right answer either,
     * and a filter with a memory has something to remember. */
    bench_engine_restart(engine_case->on);
    camsieve_frame *results[MAX_WORKLOAD_OUTPUTS] = {0};
    bool has_run = run_input(engine_case, 1, results);
    frames_release(results, MAX_WORKLOAD_OUTPUTS);
    if (!has_run || !poison_pool(engine_case) || !run_input(engine_case, 0, results))
        return PIXELS_UNCHECKED;

    bool is_right = true;
    for (int i = 0; i < engine_case->workload->spec.output_count; i++)
        is_right = is_right && is_same(results[i], engine_case->workload->expected[i]);
    frames_release(results, MAX_WORKLOAD_OUTPUTS);
    return is_right ? PIXELS_RIGHT : PIXELS_WRONG;
}
