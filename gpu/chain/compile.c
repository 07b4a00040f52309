#include "chain/compile.h"

#include "base/error.h"
#include "chain/chain.h"
#include "chain/target.h"
#include "filters/asset.h"

/* after_stage[i] becomes the picture that stage i makes. */
static camsieve_status add_stages(struct planner *planner, int after_stage[MAX_OUTPUTS])
{
    const camsieve_chain *chain = planner->plan->job.chain;
    after_stage[0] = planner->current = INPUT_PICTURE;
    for (int i = 0; i < chain->length; i++) {
        const struct stage *stage = &chain->stages[i];
        if (!stage->filter->reads_luma)
            planner_pixels(planner);
        stage->filter->recipe(planner, stage);
        if (planner->status != CAMSIEVE_OK)
            return FAIL(planner->status, "%s: %s", stage->text, camsieve_last_error());
        after_stage[i + 1] = planner->current;
    }
    return CAMSIEVE_OK;
}

static camsieve_status add_targets(struct planner *planner, const int after_stage[MAX_OUTPUTS])
{
    struct plan *plan = planner->plan;
    const camsieve_target *targets = plan->job.targets;
    for (int i = 0; i < plan->job.target_count; i++) {
        int equal = 0;
        while (!targets_are_equal(&targets[equal], &targets[i]))
            equal++;
        planner->current = equal < i ? plan->results[equal] : after_stage[targets[i].stage];
        if (equal == i)
            add_target(planner, &targets[i]);
        if (planner->status != CAMSIEVE_OK)
            return planner->status;
        planner_picture(planner)->watched = true;
        plan->results[i] = planner->current;
    }
    return CAMSIEVE_OK;
}

static camsieve_status fit_assets(struct plan *plan)
{
    camsieve_status status = CAMSIEVE_OK;
    for (int i = 0; status == CAMSIEVE_OK && i < plan->picture_count; i++) {
        struct picture *picture = &plan->pictures[i];
        if (picture->asset && picture_is_used(picture))
            status = asset_cover(picture->asset, picture->shape.width, picture->shape.height,
                                 &picture->fitted);
    }
    return status;
}

camsieve_status chain_compile(const struct job *job, struct plan **plan)
{
    struct planner planner = {.plan = plan_create(job)};
    if (!planner.plan)
        return FAIL_MEMORY();
    int after_stage[MAX_OUTPUTS];
    camsieve_status status = add_stages(&planner, after_stage);
    if (status == CAMSIEVE_OK)
        status = add_targets(&planner, after_stage);
    if (status == CAMSIEVE_OK) {
        plan_finish(planner.plan);
        status = fit_assets(planner.plan);
    }
    if (status == CAMSIEVE_OK)
        *plan = planner.plan;
    else
        plan_destroy(planner.plan);
    return status;
}

static struct job job_for(camsieve_chain *chain, camsieve_shape input)
{
    return (struct job){chain, input.format, input.width, input.height,
                        .range = CAMSIEVE_RANGE_FULL};
}

camsieve_status camsieve_chain_shapes(camsieve_chain *chain,
                                      camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1])
{
    const struct job job = job_for(chain, shapes[0]);
    struct planner planner = {.plan = plan_create(&job)};
    if (!planner.plan)
        return FAIL_MEMORY();
    int after_stage[MAX_OUTPUTS];
    camsieve_status status = add_stages(&planner, after_stage);
    for (int i = 1; status == CAMSIEVE_OK && i <= chain->length; i++) {
        planner.current = after_stage[i];
        shapes[i] = planner_shape(&planner);
    }
    plan_destroy(planner.plan);
    return status;
}

camsieve_status camsieve_chain_prepare(camsieve_chain *chain, int width, int height)
{
    struct job job = job_for(chain, (camsieve_shape){CAMSIEVE_FORMAT_BGR, width, height});
    job.targets[job.target_count++] = (camsieve_target){.stage = chain->length};
    struct plan *plan = NULL;
    camsieve_status status = chain_compile(&job, &plan);
    plan_destroy(plan);
    return status;
}
