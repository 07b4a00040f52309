/* Streams, and the two public calls that filter a frame. They check the request; run.c does it. */
#include "chain/chain.h"
#include "engine/engine.h"
#include "frame/colour.h"

#include <stdlib.h>
#include <string.h>

/* The size of camsieve_target in its first release. */
#define SMALLEST_TARGET (offsetof(camsieve_target, black) + sizeof(bool))

camsieve_status camsieve_stream_create(camsieve_engine *engine, camsieve_stream **stream)
{
    if (stream)
        *stream = NULL;
    if (!engine || !stream)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_stream_create was given NULL");
    *stream = malloc(sizeof **stream);
    if (!*stream)
        return FAIL_MEMORY();
    **stream = (camsieve_stream){.engine = engine, .time_ns = INT64_MIN};
    return CAMSIEVE_OK;
}

void camsieve_stream_reset(camsieve_stream *stream)
{
    histories_forget(stream);
    plan_destroy(stream->plan);
    camsieve_chain_release(stream->planned_chain);
    *stream = (camsieve_stream){.engine = stream->engine, .time_ns = INT64_MIN};
}

void camsieve_stream_destroy(camsieve_stream *stream)
{
    if (stream)
        camsieve_stream_reset(stream);
    free(stream);
}

/* Check the target, and add it in the one form that all targets with the same result share. */
static camsieve_status add_to_job(struct job *job, camsieve_target target)
{
    if (target.stage == CAMSIEVE_STAGE_LAST)
        target.stage = job->chain->length;
    if (target.stage < 0 || target.stage > job->chain->length)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "%s has no stage %d", job->chain->text, target.stage);
    if ((unsigned)target.format > CAMSIEVE_FORMAT_YUV444)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "%d is not a pixel format for targets",
                    (int)target.format);
    if ((unsigned)target.matrix > CAMSIEVE_MATRIX_FCC ||
        (unsigned)target.range > CAMSIEVE_RANGE_FULL || (unsigned)target.fit > CAMSIEVE_FIT_STRETCH)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "a target has an unknown matrix, range or fit");
    bool has_size = target.width || target.height;
    camsieve_status status =
        has_size ? camsieve_check_size(target.width, target.height) : CAMSIEVE_OK;
    if (status != CAMSIEVE_OK)
        return FAIL(status, "a target of %s", camsieve_last_error());

    if (!has_size)
        target.fit = CAMSIEVE_FIT_BARS;
    if (!format_is_yuv(target.format)) {
        target.matrix = CAMSIEVE_MATRIX_BT601;
        target.range = CAMSIEVE_RANGE_FULL;
    }
    job->targets[job->target_count++] = target;
    return CAMSIEVE_OK;
}

/* The caller's targets have the size of the header that it was built with. */
static camsieve_status add_targets(struct job *job, const camsieve_target targets[], int count)
{
    const size_t size = targets->size;
    camsieve_status status = CAMSIEVE_OK;
    for (int i = 0; status == CAMSIEVE_OK && i < count; i++) {
        camsieve_target target = CAMSIEVE_TARGET_INIT;
        memcpy(&target, (const char *)targets + (size_t)i * size,
               size < sizeof target ? size : sizeof target);
        if (size < SMALLEST_TARGET || target.size != size)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT, "targets must start from CAMSIEVE_TARGET_INIT");
        status = add_to_job(job, target);
    }
    return status;
}

/* False, with the results untouched, if there cannot be that many. */
static bool clear_results(camsieve_frame *results[], int count)
{
    if (count < 1 || count > MAX_OUTPUTS)
        return false;
    for (int i = 0; results && i < count; i++)
        results[i] = NULL;
    return true;
}

camsieve_status camsieve_stream_run(camsieve_stream *stream, camsieve_chain *chain,
                                    camsieve_frame *input, int64_t time_ns,
                                    const camsieve_target targets[], int count,
                                    camsieve_frame *results[])
{
    if (!clear_results(results, count))
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "a run has 1 to %d targets", MAX_OUTPUTS);
    if (!stream || !chain || !input || !targets || !results)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_stream_run was given NULL");
    struct job job = {.chain = chain};
    camsieve_status status = add_targets(&job, targets, count);
    if (status != CAMSIEVE_OK)
        return status;
    if (time_ns < stream->time_ns)
        camsieve_stream_reset(stream);
    status = run_job(stream, &job, input, time_ns, results);
    if (status == CAMSIEVE_OK) /* a damaged frame does not move the clock on */
        stream->time_ns = time_ns;
    return status;
}

camsieve_status camsieve_run(camsieve_engine *engine, camsieve_chain *chain, camsieve_frame *input,
                             const camsieve_output outputs[], int count, camsieve_frame *results[])
{
    if (!clear_results(results, count))
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "a run has 1 to %d outputs", MAX_OUTPUTS);
    if (!engine || !chain || !input || !outputs || !results)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_run was given NULL");
    struct job job = {.chain = chain};
    for (int i = 0; i < count; i++) {
        if ((unsigned)outputs[i].format > CAMSIEVE_FORMAT_BGR)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT, "an output's format must be AUTO, GREY or BGR");
        camsieve_status status = add_to_job(
            &job, (camsieve_target){.stage = outputs[i].stage, .format = outputs[i].format});
        if (status != CAMSIEVE_OK)
            return status;
    }
    /* At one and the same time, no frame is the past of another. */
    return run_job(&engine->lone_frames, &job, input, 0, results);
}
