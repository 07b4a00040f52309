#include "plan/fuse.h"

#include <string.h>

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
        struct pass *pass = &plan->passes[i];
        if (!picture_is_used(&plan->pictures[*last_output(pass)])) {
            remove_pass(plan, i);
            continue;
        }
        if (pass->out[0] != NO_PICTURE && plan->pictures[pass->out[0]].history)
            plan->pictures[pass->out[0]].readers++; /* the next frame */
        if (pass->in != NO_PICTURE)
            plan->pictures[pass->in].readers++;
        for (int k = 0; k < MAX_AUX && pass->aux[k] != NO_PICTURE; k++)
            plan->pictures[pass->aux[k]].readers++;
    }
}

static void replace_picture(struct plan *plan, int old, int replacement)
{
    for (int i = 0; i < plan->pass_count; i++) {
        if (plan->passes[i].in == old)
            plan->passes[i].in = replacement;
        for (int k = 0; k < MAX_AUX; k++)
            if (plan->passes[i].aux[k] == old)
                plan->passes[i].aux[k] = replacement;
    }
    for (int i = 0; i < plan->job.target_count; i++)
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

static bool give_the_same(const struct plan *plan, const struct pass *a, const struct pass *b)
{
    if (a->kind != b->kind || a->in != b->in)
        return false;
    if (a->kind != PASS_REMAP)
        return is_conversion(a) && is_conversion(b);
    const struct image *first = &plan->pictures[a->out[0]].shape;
    const struct image *second = &plan->pictures[b->out[0]].shape;
    return first->width == second->width && first->height == second->height &&
           !memcmp(&a->with.remap, &b->with.remap, sizeof a->with.remap);
}

/* A stage and a target, or two targets, may each have asked for the same conversion and turn.
 * Point all readers at the first result, which leaves the later passes unused. */
static void share_conversions(struct plan *plan)
{
    for (int i = 0; i < plan->pass_count; i++)
        for (int j = i + 1; j < plan->pass_count; j++)
            if (give_the_same(plan, &plan->passes[i], &plan->passes[j]))
                replace_picture(plan, plan->passes[j].out[0], plan->passes[i].out[0]);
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

/* Express the pass as point steps, or return false if it cannot be. Conversions between BGR and
 * grey can. */
static bool as_point(const struct plan *plan, const struct pass *pass, struct point *point)
{
    camsieve_format from = plan->pictures[pass->in].shape.format;
    *point = (struct point){0};
    if (pass->kind == PASS_POINT)
        *point = pass->with.point;
    else if (pass->kind == PASS_EDGES && !pass->with.edges.box && !pass->with.edges.sobel &&
             from == CAMSIEVE_FORMAT_BGR)
        point->steps[point->count++].kind = STEP_GREY;
    else
        return pass->kind == PASS_COLOUR && from == CAMSIEVE_FORMAT_GREY;
    return true;
}

/* Add a step. A look-up table that follows another is folded into that one. */
static void append_step(struct plan *plan, struct point *point, const struct point_step *step)
{
    struct point_step *last = point->count ? &point->steps[point->count - 1] : NULL;
    if (!last || last->kind != STEP_TABLE || step->kind != STEP_TABLE) {
        point->steps[point->count++] = *step;
        return;
    }
    uint8_t *first = plan->constants + last->constants;
    const uint8_t *second = plan->constants + step->constants;
    for (int i = 0; i < TABLE_BYTES; i++)
        first[i] = second[i / LEVELS * LEVELS + first[i]];
    last->colour = step->colour;
}

/* Let `first` do the steps of `next` too, if nothing else needs the picture between them. */
static bool fuse_points(struct plan *plan, struct pass *first, const struct pass *next)
{
    struct point point;
    struct point more;
    if (next->in != first->out[0] || (first->kind != PASS_POINT && next->kind != PASS_POINT) ||
        !as_point(plan, first, &point) || !as_point(plan, next, &more))
        return false;
    struct picture *between = &plan->pictures[next->in];
    if (between->watched || between->readers > 1 || point.count + more.count > MAX_POINT_STEPS ||
        (first->aux[0] != NO_PICTURE && next->aux[0] != NO_PICTURE))
        return false;
    for (int i = 0; i < more.count; i++)
        append_step(plan, &point, &more.steps[i]);
    between->readers = 0;
    first->kind = PASS_POINT;
    first->with.point = point;
    if (next->aux[0] != NO_PICTURE)
        memcpy(first->aux, next->aux, sizeof first->aux);
    first->out[0] = next->out[0];
    return true;
}

void fuse_passes(struct plan *plan)
{
    share_conversions(plan);
    count_readers_and_drop_unused(plan);
    for (int i = 1; i < plan->pass_count && !plan->job.textbook;) {
        struct pass *next = &plan->passes[i];
        if (fuse_edges(plan, next - 1, next) || fuse_points(plan, next - 1, next)) {
            remove_pass(plan, i);
            i = max_int(i - 1, 1); /* the joined pass may now fit the one before it */
        } else {
            i++;
        }
    }
}
