#include "plan/plan.h"

#include "frame/format.h"
#include "plan/fuse.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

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

struct plan *plan_create(const struct job *job)
{
    struct plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return NULL;
    static atomic_uint_fast64_t plans_made;
    plan->serial = atomic_fetch_add(&plans_made, 1) + 1;
    plan->job = *job;
    plan->pictures[plan->picture_count++].shape =
        (struct image){.format = job->format, .width = job->width, .height = job->height};
    return plan;
}

void plan_finish(struct plan *plan)
{
    fuse_passes(plan);
    share_scratch(plan);
}

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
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
