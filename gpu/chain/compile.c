#include "chain/compile.h"

#include "base/error.h"
#include "chain/chain.h"
#include "plan/planner.h"

static int add_output(struct planner *planner, int picture, camsieve_format format)
{
    planner->current = picture;
    if (format == CAMSIEVE_FORMAT_GREY)
        planner_grey(planner);
    else if (format == CAMSIEVE_FORMAT_BGR)
        planner_colour(planner);
    else
        planner_pixels(planner);
    planner->plan->pictures[planner->current].watched = true;
    return planner->current;
}

static camsieve_status add_passes(struct plan *plan)
{
    const struct job *job = &plan->job;
    struct planner planner = {.plan = plan, .current = INPUT_PICTURE};

    int after_stage[MAX_OUTPUTS] = {INPUT_PICTURE};
    for (int i = 0; i < job->chain->length; i++) {
        const struct stage *stage = &job->chain->stages[i];
        if (!stage->filter->reads_luma)
            planner_pixels(&planner);
        stage->filter->recipe(&planner, stage);
        if (planner.status != CAMSIEVE_OK)
            return FAIL(planner.status, "%s: %s", stage->text, camsieve_last_error());
        after_stage[i + 1] = planner.current;
    }
    for (int i = 0; i < job->output_count; i++)
        plan->results[i] =
            add_output(&planner, after_stage[job->outputs[i].stage], job->outputs[i].format);
    return CAMSIEVE_OK;
}

camsieve_status chain_compile(const struct job *job, struct plan **plan)
{
    struct plan *made = plan_create(job);
    if (!made)
        return FAIL_MEMORY();
    camsieve_status status = add_passes(made);
    if (status != CAMSIEVE_OK) {
        plan_destroy(made);
        return status;
    }
    plan_finish(made);
    *plan = made;
    return CAMSIEVE_OK;
}

camsieve_status camsieve_chain_fit(camsieve_chain *chain, int *width, int *height)
{
    const struct job job = {chain,
                            CAMSIEVE_FORMAT_GREY,
                            *width,
                            *height,
                            .range = CAMSIEVE_RANGE_FULL,
                            .output_count = 1,
                            .outputs = {{chain->length, CAMSIEVE_FORMAT_AUTO}}};
    struct plan *plan = NULL;
    camsieve_status status = chain_compile(&job, &plan);
    if (!plan)
        return status;
    *width = plan->pictures[plan->results[0]].shape.width;
    *height = plan->pictures[plan->results[0]].shape.height;
    plan_destroy(plan);
    return CAMSIEVE_OK;
}
