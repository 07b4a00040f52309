#include "bench/engine_case.h"

#include <string.h>

static bool run_input(struct entrant *entrant, unsigned index, camsieve_frame *results[])
{
    const struct rig_config *config = &entrant->rig->config;
    const struct workload *workload = entrant->workload;
    const struct job *job = &workload->job;
    camsieve_engine *engine = entrant->engine;
    camsieve_frame *const *inputs =
        engine == entrant->rig->pinned ? workload->pinned : workload->pageable;

    /* Lanes share engines. */
    camsieve_status status = camsieve_engine_set_kernel(engine, entrant->variant.kernel,
                                                        config->block_width, config->block_height);
    if (status == CAMSIEVE_OK)
        status = camsieve_engine_set_transfer(engine, entrant->variant.route == ROUTE_ZERO_COPY
                                                          ? CAMSIEVE_TRANSFER_ZERO_COPY
                                                          : CAMSIEVE_TRANSFER_COPY);
    if (status == CAMSIEVE_OK)
        status = config->run_chain(engine, job->chain, inputs[index % workload->rotation],
                                   job->outputs, job->output_count, results);
    return status == CAMSIEVE_OK || lane_fail(&entrant->lane, "%s", camsieve_last_error());
}

static bool step(struct lane *lane)
{
    struct entrant *entrant = (struct entrant *)lane;
    int count = entrant->workload->job.output_count;
    unsigned index = entrant->steps++;
    camsieve_frame **results = entrant->results[index % entrant->result_rotation];
    frames_release(results, count);
    if (!run_input(entrant, index, results))
        return false;
    if (index == 0)
        entrant->result_rotation = rotation_for(results, count);
    return true;
}

static bool is_settling(const struct lane *lane)
{
    return camsieve_engine_is_tuning(((const struct entrant *)lane)->engine);
}

static void rest(struct lane *lane)
{
    for (int i = 0; i < MAX_ROTATION; i++)
        frames_release(((struct entrant *)lane)->results[i], MAX_JOB_OUTPUTS);
}

struct entrant entrant_make(const struct rig *rig, const struct workload *workload,
                            struct variant variant)
{
    camsieve_engine *const engines[] = {
        [ROUTE_ONE_CORE] = rig->one_core, [ROUTE_ALL_CORES] = rig->all_cores,
        [ROUTE_PAGEABLE] = rig->pageable, [ROUTE_COPY] = rig->pinned,
        [ROUTE_ZERO_COPY] = rig->pinned,
    };
    struct entrant entrant = {.lane = {.step = step, .is_settling = is_settling, .rest = rest},
                              .rig = rig,
                              .workload = workload,
                              .variant = variant,
                              .engine = engines[variant.route],
                              .result_rotation = 1};
    if (!entrant.engine)
        lane_fail(&entrant.lane, "%s", rig->cuda_problem);
    return entrant;
}

/* ---- Checking. Results are grey or BGR, and so have one plane. ---- */

static uint8_t *row_of(const camsieve_frame *frame, int y)
{
    return camsieve_frame_plane(frame, 0) + (size_t)y * camsieve_frame_stride(frame, 0);
}

static size_t row_bytes(const camsieve_frame *frame)
{
    return camsieve_format_row_bytes(camsieve_frame_format(frame), 0, camsieve_frame_width(frame));
}

static bool is_same(const camsieve_frame *a, const camsieve_frame *b)
{
    bool same = camsieve_frame_format(a) == camsieve_frame_format(b) &&
                row_bytes(a) == row_bytes(b) &&
                camsieve_frame_height(a) == camsieve_frame_height(b);
    for (int y = 0; same && y < camsieve_frame_height(a); y++)
        same = memcmp(row_of(a, y), row_of(b, y), row_bytes(a)) == 0;
    return same;
}

static void fill_with_opposite(camsieve_frame *frame, const camsieve_frame *model)
{
    size_t bytes = row_bytes(model);
    for (int y = 0; y < camsieve_frame_height(model); y++) {
        const uint8_t *from = row_of(model, y);
        uint8_t *to = row_of(frame, y);
        for (size_t x = 0; x < bytes; x++)
            to[x] = (uint8_t)~from[x];
    }
}

/* The pool hands out first what came back last. So the next run gets these buffers, and a pixel
 * that it fails to write cannot be right by chance. */
static bool poison_pool(struct entrant *entrant)
{
    const struct workload *workload = entrant->workload;
    camsieve_frame *frames[MAX_JOB_OUTPUTS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < workload->job.output_count; i++) {
        const camsieve_frame *model = workload->expected[i];
        if (model == workload->pageable[0] || (i && model == workload->expected[i - 1]))
            continue; /* this result has no buffer of its own */
        ok = camsieve_frame_acquire(entrant->engine, camsieve_frame_format(model),
                                    camsieve_frame_width(model), camsieve_frame_height(model),
                                    &frames[i]) == CAMSIEVE_OK;
        if (ok)
            fill_with_opposite(frames[i], model);
        else
            lane_fail(&entrant->lane, "%s", camsieve_last_error());
    }
    frames_release(frames, MAX_JOB_OUTPUTS);
    return ok;
}

enum pixels entrant_check(struct entrant *entrant)
{
    if (entrant->lane.problem[0] || entrant->variant.kernel == CAMSIEVE_KERNEL_BUS_LIMIT)
        return PIXELS_UNCHECKED;

    /* Another picture goes first, so that the engine's scratch holds nothing useful either. */
    camsieve_frame *results[MAX_JOB_OUTPUTS] = {0};
    bool has_run = run_input(entrant, 1, results);
    frames_release(results, MAX_JOB_OUTPUTS);
    if (!has_run || !poison_pool(entrant) || !run_input(entrant, 0, results))
        return PIXELS_UNCHECKED;

    bool is_right = true;
    for (int i = 0; i < entrant->workload->job.output_count; i++)
        is_right = is_right && is_same(results[i], entrant->workload->expected[i]);
    frames_release(results, MAX_JOB_OUTPUTS);
    return is_right ? PIXELS_RIGHT : PIXELS_WRONG;
}
