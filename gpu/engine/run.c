/* camsieve_run(): check the request, plan it, find frames for the results, call a back end. */
#include "chain/chain.h"
#include "chain/compile.h"
#include "engine/engine.h"
#include "frame/frame.h"

static camsieve_status describe_outputs(struct job *job, const camsieve_output outputs[], int count)
{
    job->output_count = count;
    for (int i = 0; i < count; i++) {
        camsieve_output output = outputs[i];
        if (output.stage == CAMSIEVE_STAGE_LAST)
            output.stage = job->chain->length;
        if (output.stage < 0 || output.stage > job->chain->length)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT, "%s has no stage %d", job->chain->text,
                        output.stage);
        if ((unsigned)output.format > CAMSIEVE_FORMAT_BGR)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT, "an output's format must be AUTO, GREY or BGR");
        job->outputs[i] = output;
    }
    return CAMSIEVE_OK;
}

static camsieve_status update_plan(camsieve_engine *engine, const struct job *job)
{
    if (engine->plan && plan_is_for(engine->plan, job))
        return CAMSIEVE_OK;
    plan_destroy(engine->plan);
    engine->plan = NULL;
    camsieve_chain_release(engine->planned_chain);
    engine->planned_chain = camsieve_chain_retain(job->chain);
    return chain_compile(job, &engine->plan);
}

/* frames[i] is the frame of picture i: the input, a result, or NULL. */
static camsieve_status execute(camsieve_engine *engine, camsieve_frame *frames[])
{
    const struct plan *plan = engine->plan;
    for (int i = INPUT_PICTURE + 1; i < plan->picture_count; i++) {
        const struct image *shape = &plan->pictures[i].shape;
        if (!plan->pictures[i].watched)
            continue;
        camsieve_status status =
            pool_acquire(engine->pool, shape->format, shape->width, shape->height, &frames[i]);
        if (status != CAMSIEVE_OK)
            return status;
    }
    if (engine->backend == CAMSIEVE_BACKEND_CUDA)
        return cuda_run(engine->cuda, &engine->cuda_settings, plan, frames);
    return cpu_run(engine->cpu, plan, frames);
}

camsieve_status camsieve_run(camsieve_engine *engine, camsieve_chain *chain, camsieve_frame *input,
                             const camsieve_output outputs[], int count, camsieve_frame *results[])
{
    if (count < 1 || count > MAX_OUTPUTS)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "a run has 1 to %d outputs", MAX_OUTPUTS);
    for (int i = 0; results && i < count; i++)
        results[i] = NULL;
    if (!engine || !chain || !input || !outputs || !results)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_run was given NULL");

    struct job job = {
        .chain = chain,
        .format = input->image.format,
        .width = input->image.width,
        .height = input->image.height,
        .matrix = input->matrix,
        .range = input->range,
        .textbook = engine->backend == CAMSIEVE_BACKEND_CUDA &&
                    engine->cuda_settings.kernel == CAMSIEVE_KERNEL_TEXTBOOK,
    };
    camsieve_status status = describe_outputs(&job, outputs, count);
    if (status == CAMSIEVE_OK)
        status = update_plan(engine, &job);
    if (status != CAMSIEVE_OK)
        return status;

    camsieve_frame *frames[MAX_PICTURES] = {[INPUT_PICTURE] = input};
    status = execute(engine, frames);
    for (int i = 0; status == CAMSIEVE_OK && i < count; i++)
        results[i] = camsieve_frame_retain(frames[engine->plan->results[i]]);
    for (int i = INPUT_PICTURE + 1; i < engine->plan->picture_count; i++)
        camsieve_frame_release(frames[i]);
    return status;
}
