#include "plan/plan.h"

#include "base/error.h"
#include "chain/chain.h"
#include "frame/format.h"
#include "plan/fuse.h"
#include "plan/planner.h"

#include <stdlib.h>
#include <string.h>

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
    plan->pictures[plan->picture_count++].shape =
        (struct image){.format = job->format, .width = job->width, .height = job->height};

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

/* Give each picture the lowest scratch number that is free while it is needed. */
static void share_scratch(struct plan *plan)
{
    int reads_left[MAX_PICTURES] = {0}; /* of the picture that holds each number */
    reads_left[0] = plan->pictures[INPUT_PICTURE].readers;
    for (int i = 0; i < plan->pass_count; i++) {
        const struct pass *pass = &plan->passes[i];
        int number = 0;
        for (int k = 0; k < MAX_PASS_OUTPUTS; k++) {
            if (pass->out[k] == NO_PICTURE)
                continue;
            while (reads_left[number])
                number++;
            reads_left[number] = plan->pictures[pass->out[k]].readers;
            plan->pictures[pass->out[k]].scratch = number++;
        }
        reads_left[plan->pictures[pass->in].scratch]--;
        if (pass->mask != NO_PICTURE)
            reads_left[plan->pictures[pass->mask].scratch]--;
    }
}

camsieve_status plan_create(const struct job *job, struct plan **plan)
{
    struct plan *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    static atomic_uint_fast64_t plans_made;
    made->serial = atomic_fetch_add(&plans_made, 1) + 1;
    made->job = *job;
    camsieve_chain_retain(job->chain);
    camsieve_status status = add_passes(made);
    if (status != CAMSIEVE_OK) {
        plan_destroy(made);
        return status;
    }
    fuse_passes(made);
    share_scratch(made);
    *plan = made;
    return CAMSIEVE_OK;
}

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    camsieve_chain_release(plan->job.chain);
    free(plan->constants);
    free(plan);
}

bool plan_is_for(const struct plan *plan, const struct job *job)
{
    const struct job *own = &plan->job;
    return own->chain == job->chain && own->format == job->format && own->width == job->width &&
           own->height == job->height && own->matrix == job->matrix && own->range == job->range &&
           own->textbook == job->textbook && own->output_count == job->output_count &&
           !memcmp(own->outputs, job->outputs, (size_t)job->output_count * sizeof *job->outputs);
}

int plan_input_planes(const struct plan *plan)
{
    for (int i = 0; i < plan->pass_count; i++)
        if (plan->passes[i].in == INPUT_PICTURE && plan->passes[i].kind == PASS_COLOUR)
            return camsieve_format_planes(plan->job.format);
    return 1;
}

struct task plan_task(const struct pass *pass, const struct image images[],
                      const uint8_t *constants)
{
    struct task task = {.in = images[pass->in], .constants = constants, .with = pass->with};
    if (pass->mask != NO_PICTURE)
        task.mask = images[pass->mask];
    for (int i = 0; i < MAX_PASS_OUTPUTS; i++)
        if (pass->out[i] != NO_PICTURE)
            task.out[i] = images[pass->out[i]];
    return task;
}
