/* One run: plan the job unless the last plan fits, find frames for the results, call a back end. */
#include "chain/compile.h"
#include "engine/engine.h"
#include "filters/asset.h"
#include "frame/frame.h"

static void describe_input(const camsieve_engine *engine, const camsieve_frame *input,
                           struct job *job)
{
    job->format = frame_pixel_format(input);
    job->width = input->image.width;
    job->height = input->image.height;
    job->matrix = input->matrix;
    job->range = input->range;
    job->turn = input->turn;
    job->copies_input =
        engine->backend == CAMSIEVE_BACKEND_CUDA && input->image.format == CAMSIEVE_FORMAT_JPEG;
    job->textbook = engine->backend == CAMSIEVE_BACKEND_CUDA &&
                    engine->cuda_settings.kernel == CAMSIEVE_KERNEL_TEXTBOOK;
}

static camsieve_status update_plan(camsieve_stream *stream, const struct job *job)
{
    if (stream->plan && plan_is_for(stream->plan, job))
        return CAMSIEVE_OK;
    struct plan *plan = NULL;
    camsieve_status status = chain_compile(job, &plan);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_chain_retain(job->chain);
    plan_destroy(stream->plan);
    camsieve_chain_release(stream->planned_chain);
    stream->plan = plan;
    stream->planned_chain = job->chain;
    return CAMSIEVE_OK;
}

/* Only a result and an asset that is read have a frame. Any other picture gets NULL. */
static camsieve_status find_frame(struct pool *pool, const struct picture *picture, int64_t time_ns,
                                  camsieve_frame **frame)
{
    const struct image *shape = &picture->shape;
    *frame = camsieve_frame_retain(picture->fitted);
    if (picture->asset && picture->readers && !picture->fitted)
        return asset_clip_frame(picture->asset, time_ns, shape->width, shape->height, frame);
    if (!picture->watched)
        return CAMSIEVE_OK;
    camsieve_status status = pool_acquire(pool, shape->format, shape->width, shape->height, frame);
    if (status == CAMSIEVE_OK)
        camsieve_frame_set_colour(*frame, picture->matrix, picture->range);
    return status;
}

camsieve_status run_plan(camsieve_engine *engine, const struct plan *plan,
                         const struct bindings *bindings)
{
    engine->passes = plan->pass_count;
    if (engine->backend == CAMSIEVE_BACKEND_CUDA)
        return cuda_run(engine->cuda, &engine->cuda_settings, plan, bindings);
    return cpu_run(engine->cpu, plan, bindings);
}

camsieve_status run_job(camsieve_stream *stream, struct job *job, camsieve_frame *input,
                        int64_t time_ns, camsieve_frame *results[])
{
    camsieve_engine *engine = stream->engine;
    describe_input(engine, input, job);
    camsieve_status status = update_plan(stream, job);
    if (status != CAMSIEVE_OK)
        return status;

    const struct plan *plan = stream->plan;
    struct bindings bindings = {.frames[INPUT_PICTURE] = camsieve_frame_retain(input)};
    camsieve_frame **frames = bindings.frames;
    for (int i = INPUT_PICTURE + 1; status == CAMSIEVE_OK && i < plan->picture_count; i++)
        status = find_frame(engine->pool, &plan->pictures[i], time_ns, &frames[i]);
    if (status == CAMSIEVE_OK)
        status = histories_bind(stream, time_ns, &bindings);
    if (status == CAMSIEVE_OK)
        status = input->image.format == CAMSIEVE_FORMAT_JPEG
                     ? engine_run_jpeg(engine, plan, &bindings)
                     : run_plan(engine, plan, &bindings);
    if (status == CAMSIEVE_OK)
        histories_advance(stream, time_ns);
    for (int i = 0; status == CAMSIEVE_OK && i < job->target_count; i++)
        results[i] = camsieve_frame_retain(frames[plan->results[i]]);
    for (int i = 0; i < plan->picture_count; i++)
        camsieve_frame_release(frames[i]);
    return status;
}
