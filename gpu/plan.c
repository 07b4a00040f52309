#include "plan.h"

#include "chain.h"
#include "error.h"
#include "format.h"
#include "planner.h"

#include <stdlib.h>
#include <string.h>

/* ---- One pass for each step of each filter ---- */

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

static void add_passes(struct plan *plan)
{
    const struct job *job = &plan->job;
    struct planner planner = {.plan = plan, .current = INPUT_PICTURE};
    plan->pictures[plan->picture_count++].shape =
        (struct image){.format = job->format, .width = job->width, .height = job->height};

    int after_stage[MAX_OUTPUTS] = {INPUT_PICTURE};
    for (int i = 0; i < job->chain->length; i++) {
        const struct stage *stage = &job->chain->stages[i];
        stage->filter->plan(&planner, stage);
        after_stage[i + 1] = planner.current;
    }
    for (int i = 0; i < job->output_count; i++)
        plan->results[i] =
            add_output(&planner, after_stage[job->outputs[i].stage], job->outputs[i].format);
}

/* ---- Fewer passes ---- */

static void remove_pass(struct plan *plan, int index)
{
    struct pass *pass = &plan->passes[index];
    memmove(pass, pass + 1, (size_t)(--plan->pass_count - index) * sizeof *pass);
}

/* The output that a pass makes last. */
static int *last_output(struct pass *pass)
{
    int i = MAX_PASS_OUTPUTS - 1;
    while (i > 0 && pass->out[i] == NO_PICTURE)
        i--;
    return &pass->out[i];
}

static void count_readers_and_drop_unused(struct plan *plan)
{
    for (int i = plan->pass_count - 1; i >= 0; i--) {
        if (picture_is_used(&plan->pictures[*last_output(&plan->passes[i])]))
            plan->pictures[plan->passes[i].in].readers++;
        else
            remove_pass(plan, i);
    }
}

static void replace_picture(struct plan *plan, int old, int replacement)
{
    for (int i = 0; i < plan->pass_count; i++)
        if (plan->passes[i].in == old)
            plan->passes[i].in = replacement;
    for (int i = 0; i < plan->job.output_count; i++)
        if (plan->results[i] == old)
            plan->results[i] = replacement;
    plan->pictures[replacement].watched |= plan->pictures[old].watched;
    plan->pictures[old].watched = false;
}

static bool is_conversion(const struct pass *pass)
{
    return pass->kind == PASS_COLOUR ||
           (pass->kind == PASS_EDGES && pass->out[EDGES_GREY] != NO_PICTURE);
}

/* A stage and an output, or two outputs, may each have asked for the same conversion. */
static void share_conversions(struct plan *plan)
{
    for (int i = 0; i < plan->pass_count; i++) {
        const struct pass *first = &plan->passes[i];
        for (int j = i + 1; j < plan->pass_count && is_conversion(first); j++) {
            const struct pass *again = &plan->passes[j];
            if (is_conversion(again) && again->kind == first->kind && again->in == first->in)
                replace_picture(plan, again->out[0], first->out[0]);
        }
    }
}

/* Let `first` do the work of `next` too, if their steps come in the order grey, box, Sobel. */
static bool fuse_edges(struct plan *plan, struct pass *first, struct pass *next)
{
    int *between = last_output(first);
    ptrdiff_t next_step = last_output(next) - next->out;
    if (first->kind != PASS_EDGES || next->kind != PASS_EDGES || next->in != *between ||
        next_step <= between - first->out)
        return false;
    first->with.edges.box |= next->with.edges.box;
    first->with.edges.sobel |= next->with.edges.sobel;
    first->out[next_step] = next->out[next_step];
    plan->pictures[*between].readers--;
    if (!picture_is_used(&plan->pictures[*between]))
        *between = NO_PICTURE;
    return true;
}

static void fuse(struct plan *plan)
{
    for (int i = 1; i < plan->pass_count;) {
        if (!plan->job.textbook && fuse_edges(plan, &plan->passes[i - 1], &plan->passes[i]))
            remove_pass(plan, i);
        else
            i++;
    }
}

/* ---- Less memory ---- */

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
    }
}

camsieve_status plan_create(const struct job *job, struct plan **plan)
{
    struct plan *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->job = *job;
    camsieve_chain_retain(job->chain);
    add_passes(made);
    share_conversions(made);
    count_readers_and_drop_unused(made);
    fuse(made);
    share_scratch(made);
    *plan = made;
    return CAMSIEVE_OK;
}

void plan_destroy(struct plan *plan)
{
    if (plan)
        camsieve_chain_release(plan->job.chain);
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

struct task plan_task(const struct pass *pass, const struct image images[])
{
    struct task task = {.in = images[pass->in], .with = pass->with};
    for (int i = 0; i < MAX_PASS_OUTPUTS; i++)
        if (pass->out[i] != NO_PICTURE)
            task.out[i] = images[pass->out[i]];
    return task;
}
