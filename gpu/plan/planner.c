#include "plan/planner.h"

#include "base/error.h"
#include "frame/format.h"

#include <stdlib.h>
#include <string.h>

struct picture *planner_picture(const struct planner *planner)
{
    return &planner->plan->pictures[planner->current];
}

static struct image current_shape(const struct planner *planner)
{
    return planner_picture(planner)->shape;
}

static bool is_limited(const struct planner *planner)
{
    return planner_picture(planner)->range == CAMSIEVE_RANGE_LIMITED;
}

camsieve_shape planner_shape(const struct planner *planner)
{
    struct image stored = current_shape(planner);
    return upright_shape(&stored, planner->current == INPUT_PICTURE ? planner->plan->job.turn : 0);
}

static int add_picture(struct plan *plan, struct image shape)
{
    plan->pictures[plan->picture_count] =
        (struct picture){.shape = shape, .range = CAMSIEVE_RANGE_FULL};
    return plan->picture_count++;
}

static void add_pass(struct planner *planner, struct pass pass, int output, struct image shape)
{
    struct plan *plan = planner->plan;
    if (plan->pass_count == MAX_PASSES) {
        planner->status = FAIL(CAMSIEVE_ERROR_LIMIT, "beyond the limit of %d passes", MAX_PASSES);
        planner->current = plan->picture_count - 1;
        return;
    }
    pass.in = planner->current;
    for (int i = 0; i < MAX_AUX; i++)
        pass.aux[i] = NO_PICTURE;
    planner->current = add_picture(plan, shape);
    for (int i = 0; i < MAX_PASS_OUTPUTS; i++)
        pass.out[i] = i == output ? planner->current : NO_PICTURE;
    plan->passes[plan->pass_count++] = pass;
}

void planner_add(struct planner *planner, enum pass_kind kind, union pass_parameters with,
                 struct image shape)
{
    add_pass(planner, (struct pass){.kind = kind, .with = with}, 0, shape);
}

static struct pass *last_pass(const struct planner *planner)
{
    return &planner->plan->passes[planner->plan->pass_count - 1];
}

void planner_aux(struct planner *planner, int picture)
{
    int *aux = last_pass(planner)->aux;
    int free = 0;
    while (free < MAX_AUX - 1 && aux[free] != NO_PICTURE)
        free++;
    aux[free] = picture;
}

int planner_second_output(struct planner *planner, struct image shape)
{
    return last_pass(planner)->out[1] = add_picture(planner->plan, shape);
}

int planner_past(struct planner *planner, struct image shape)
{
    int past = add_picture(planner->plan, shape);
    planner->plan->pictures[past].history = ++planner->history_key;
    planner->plan->pictures[past].is_past = true;
    return past;
}

void planner_remember(struct planner *planner, int past)
{
    planner_picture(planner)->history = planner->plan->pictures[past].history;
}

void planner_remap(struct planner *planner, struct remap remap, int width, int height)
{
    struct image shape = {
        .format = current_shape(planner).format, .width = width, .height = height};
    planner_add(planner, PASS_REMAP, (union pass_parameters){.remap = remap}, shape);
}

void planner_turn(struct planner *planner, unsigned turn)
{
    if (!turn)
        return;
    struct image stored = current_shape(planner);
    camsieve_shape upright = upright_shape(&stored, turn);
    int across = turn & CAMSIEVE_TURN_MIRROR ? -1 : 1;
    int down = turn & CAMSIEVE_TURN_FLIP ? -1 : 1;
    int left = across < 0 ? upright.width - 1 : 0;
    int top = down < 0 ? upright.height - 1 : 0;
    struct remap remap = turn & CAMSIEVE_TURN_TRANSPOSE
                             ? (struct remap){top, left, .right_dy = across, .down_dx = down}
                             : (struct remap){left, top, .right_dx = across, .down_dy = down};
    planner_remap(planner, remap, upright.width, upright.height);
}

int planner_asset(struct planner *planner, struct asset *asset, int width, int height)
{
    int picture = add_picture(planner->plan,
                              (struct image){CAMSIEVE_FORMAT_BGR, width, height, .planes = {0}});
    planner->plan->pictures[picture].asset = asset;
    return picture;
}

/* One of the three steps of PASS_EDGES, named by its output. */
static void add_edges_step(struct planner *planner, int step)
{
    struct image shape = current_shape(planner);
    shape.format = CAMSIEVE_FORMAT_GREY;
    struct edges edges = {is_limited(planner), step == EDGES_BLURRED, step == EDGES_SOBEL};
    add_pass(planner, (struct pass){.kind = PASS_EDGES, .with.edges = edges}, step, shape);
}

static void convert_to_grey(struct planner *planner)
{
    if (current_shape(planner).format != CAMSIEVE_FORMAT_GREY || is_limited(planner))
        add_edges_step(planner, EDGES_GREY);
}

static void convert_to_colour(struct planner *planner)
{
    struct image shape = current_shape(planner);
    if (shape.format == CAMSIEVE_FORMAT_BGR)
        return;
    if (shape.format == CAMSIEVE_FORMAT_GREY)
        convert_to_grey(planner); /* for its range */
    const struct job *job = &planner->plan->job;
    union pass_parameters with = {.yuv = yuv_weights(job->matrix, job->range)};
    shape.format = CAMSIEVE_FORMAT_BGR;
    planner_add(planner, PASS_COLOUR, with, shape);
}

/* The input is turned after its conversion, so that only grey and BGR ever need turning. */
static struct image convert(struct planner *planner, void (*conversion)(struct planner *planner))
{
    bool is_input = planner->current == INPUT_PICTURE;
    conversion(planner);
    if (is_input)
        planner_turn(planner, planner->plan->job.turn);
    return current_shape(planner);
}

struct image planner_grey(struct planner *planner)
{
    return convert(planner, convert_to_grey);
}

struct image planner_colour(struct planner *planner)
{
    return convert(planner, convert_to_colour);
}

struct image planner_pixels(struct planner *planner)
{
    bool grey = current_shape(planner).format == CAMSIEVE_FORMAT_GREY;
    return grey ? planner_grey(planner) : planner_colour(planner);
}

void planner_point(struct planner *planner, struct point_step step, int aux)
{
    struct image shape = step.colour ? planner_colour(planner) : planner_pixels(planner);
    step.colour = shape.format == CAMSIEVE_FORMAT_BGR;
    planner_add(planner, PASS_POINT, (union pass_parameters){.point = {1, {step}}}, shape);
    planner_aux(planner, aux);
}

void *planner_constants(struct planner *planner, size_t bytes, size_t *offset)
{
    struct plan *plan = planner->plan;
    bytes = round_up(bytes, _Alignof(max_align_t));
    uint8_t *grown = realloc(plan->constants, plan->constant_bytes + bytes);
    if (!grown) {
        planner->status = FAIL_MEMORY();
        return NULL;
    }
    plan->constants = grown;
    *offset = plan->constant_bytes;
    plan->constant_bytes += bytes;
    return memset(grown + *offset, 0, bytes);
}

void planner_box(struct planner *planner, struct box box)
{
    struct image shape = planner_pixels(planner);
    if (!box.reach_x && !box.reach_y)
        return;
    bool is_3x3 = box.reach_x == 1 && box.reach_y == 1;
    if (is_3x3 && shape.format == CAMSIEVE_FORMAT_GREY && !planner->plan->job.textbook)
        add_edges_step(planner, EDGES_BLURRED);
    else
        planner_add(planner, PASS_BOX, (union pass_parameters){.box = box}, shape);
}

void planner_sobel(struct planner *planner)
{
    planner_grey(planner);
    add_edges_step(planner, EDGES_SOBEL);
}
