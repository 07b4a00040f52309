#include "plan/plan.h"

#include "frame/format.h"
#include "plan/fuse.h"
#include "plan/gains.h"

#include <stdatomic.h>
#include <stdlib.h>

static bool is_in_scratch(const struct plan *plan, int picture)
{
    return picture != NO_PICTURE && !plan->pictures[picture].asset &&
           !plan->pictures[picture].history;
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
            if (!is_in_scratch(plan, pass->out[k]))
                continue;
            while (reads_left[number])
                number++;
            reads_left[number] = plan->pictures[pass->out[k]].readers;
            plan->pictures[pass->out[k]].scratch = number++;
        }
        if (is_in_scratch(plan, pass->in))
            reads_left[plan->pictures[pass->in].scratch]--;
        for (int k = 0; k < MAX_AUX; k++)
            if (is_in_scratch(plan, pass->aux[k]))
                reads_left[plan->pictures[pass->aux[k]].scratch]--;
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
    plan->pictures[plan->picture_count++] = (struct picture){
        .shape = {.format = job->format, .width = job->width, .height = job->height},
        .matrix = job->matrix,
        .range = job->range,
    };
    return plan;
}

void plan_finish(struct plan *plan)
{
    fuse_passes(plan);
    find_gains(plan);
    share_scratch(plan);
}

void plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->picture_count; i++)
        camsieve_frame_release(plan->pictures[i].fitted);
    free(plan->constants);
    free(plan);
}

bool targets_are_equal(const camsieve_target *a, const camsieve_target *b)
{
    return a->stage == b->stage && a->format == b->format && a->matrix == b->matrix &&
           a->range == b->range && a->width == b->width && a->height == b->height &&
           a->fit == b->fit && a->even == b->even && a->black == b->black;
}

bool plan_is_for(const struct plan *plan, const struct job *job)
{
    const struct job *own = &plan->job;
    bool is_same = own->chain == job->chain && own->format == job->format &&
                   own->width == job->width && own->height == job->height &&
                   own->matrix == job->matrix && own->range == job->range &&
                   own->turn == job->turn && own->copies_input == job->copies_input &&
                   own->textbook == job->textbook && own->target_count == job->target_count;
    for (int i = 0; is_same && i < job->target_count; i++)
        is_same = targets_are_equal(&own->targets[i], &job->targets[i]);
    return is_same;
}

int plan_input_planes(const struct plan *plan)
{
    const struct picture *input = &plan->pictures[INPUT_PICTURE];
    bool needs_all = input->watched;
    for (int i = 0; i < plan->pass_count; i++)
        needs_all |= plan->passes[i].in == INPUT_PICTURE && plan->passes[i].kind != PASS_EDGES;
    return needs_all ? camsieve_format_planes(plan->job.format) : input->readers > 0;
}

struct image plan_image(const struct plan *plan, const struct bindings *bindings, int picture)
{
    struct image image = plan->pictures[picture].shape;
    if (bindings->histories[picture].memory)
        image_place(&image, bindings->histories[picture].memory);
    return image;
}

struct task plan_task(const struct pass *pass, const struct image images[],
                      const struct bindings *bindings, const uint8_t *constants)
{
    struct task task = {.constants = constants, .with = pass->with};
    if (pass->in != NO_PICTURE)
        task.in = images[pass->in];
    for (int i = 0; i < MAX_AUX && pass->aux[i] != NO_PICTURE; i++) {
        task.aux[i] = images[pass->aux[i]];
        task.elapsed_s = max_float(task.elapsed_s, bindings->histories[pass->aux[i]].age_s);
    }
    if (pass->kind == PASS_RESAMPLE && pass->with.resample.moves)
        task.constants = task.aux[0].planes[0];
    for (int i = 0; i < MAX_PASS_OUTPUTS; i++)
        if (pass->out[i] != NO_PICTURE)
            task.out[i] = images[pass->out[i]];
    return task;
}
