#include "chain/compile.h"

#include "base/error.h"
#include "chain/chain.h"
#include "chain/target.h"
#include "filters/asset.h"
#include "filters/recipes/recipes.h"

/* FNV-1a. */
static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * 0x100000001b3;
    return hash;
}

/* A stage's histories last while the chain changes around it, and while strengths do. They end
 * with a change of the filters before it that would make them wrong. */
static uint64_t history_key(const camsieve_chain *chain, int index)
{
    const struct filter *own = chain->stages[index].filter;
    uint64_t key = 0xcbf29ce484222325;
    for (int i = 0; i <= index; i++) {
        const struct filter *filter = chain->stages[i].filter;
        if (filter == own || filter->moves_pixels || own->remembers_pixels)
            key = hash_text(key, filter->info.name);
    }
    return key;
}

static void add_stage(struct planner *planner, const struct stage *stage)
{
    const struct filter *filter = stage->filter;
    if (!filter->reads_luma)
        planner_pixels(planner);
    filter->recipe(planner, stage);
    bool leaves_mask_behind =
        planner->people.mask != NO_PICTURE && filter->moves_pixels && !filter->needs_mask;
    if (planner->status != CAMSIEVE_OK || !leaves_mask_behind)
        return;
    struct planner of_mask = *planner;
    of_mask.current = planner->people.mask;
    filter->recipe(&of_mask, stage);
    planner->people.small_mask = planner->people.mask = of_mask.current;
    planner->status = of_mask.status;
}

/* after_stage[i] becomes the picture that stage i makes. */
static camsieve_status add_stages(struct planner *planner, int after_stage[MAX_OUTPUTS])
{
    const camsieve_chain *chain = planner->plan->job.chain;
    const struct model *model = chain_model(chain);
    planner->people = (struct people){NO_PICTURE, NO_PICTURE, NO_PICTURE, NO_PICTURE};
    planner->enlargement = 1;
    planner->current = INPUT_PICTURE;
    if (model)
        find_people(planner, model, turn_that_stands_up(chain->stages, chain->length));
    /* Only a first stage that reads luma must start from the input as it came. */
    bool reuses_colour = model && !chain->stages[0].filter->reads_luma &&
                         planner->plan->job.format != CAMSIEVE_FORMAT_GREY;
    after_stage[0] = INPUT_PICTURE;
    planner->current = reuses_colour ? planner->people.source : INPUT_PICTURE;
    for (int i = 0; i < chain->length; i++) {
        const struct stage *stage = &chain->stages[i];
        planner->history_key = history_key(chain, i);
        add_stage(planner, stage);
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
        if (picture->asset && picture->asset->picture && picture_is_used(picture))
            status = asset_fit(picture->asset, picture->shape.width, picture->shape.height,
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
