/* follow: a camera operator. It rests until the framing is clearly wrong, glides to a better one,
 * and rests again. Positions and sizes are shares of the frame's sides.
 */
#ifndef GPU_OPS_FOLLOW_H
#define GPU_OPS_FOLLOW_H

#include "ops/pass.h"

/* The size of the mask that it looks at. */
enum { OUTLINE_COLUMNS = 128, OUTLINE_ROWS = 72 };

/* What a column of the mask holds: rows from `top` to before `bottom`, `count` of them people. */
struct outline {
    uint8_t top, bottom, count;
};

struct framing {
    float left, top, size;
};

/* All that follow remembers. */
struct follower {
    struct framing shown, lead, goal; /* `lead` eases towards the goal, and `shown` towards it */
    float wrong_for_s;                /* how long the goal has been the wrong framing */
    float smallest;                   /* the limit that the goal was chosen under */
    int is_tracking;
};

/* An element is a column. */
OP void outline_at(const struct task *task, int x, int y)
{
    struct outline column = {OUTLINE_ROWS, 0, 0};
    for (int row = 0; row < OUTLINE_ROWS; row++) {
        bool is_person = image_row(&task->in, row)[x] >= (MASK_CLEAR + MASK_OPAQUE) / 2;
        column.top = is_person ? min_byte(column.top, (uint8_t)row) : column.top;
        column.bottom = is_person ? (uint8_t)(row + 1) : column.bottom;
        column.count = (uint8_t)(column.count + is_person);
    }
    ((struct outline *)image_row(&task->out[0], y))[x] = column;
}

struct box_of_people {
    bool is_found;
    float left, right, top, bottom;
};

/* What must be shown: the head and shoulders of everyone. The highest head gives the scale. Any
 * lower step in the outline may be another head, so there is room for one below the lowest. */
OP struct box_of_people box_people(const struct outline columns[], float aspect)
{
    enum { LEAST_IN_COLUMN = 5, LEAST_AREA = OUTLINE_COLUMNS * OUTLINE_ROWS / 100 };
    int left = OUTLINE_COLUMNS, right = 0, top = OUTLINE_ROWS, bottom = 0, area = 0;
    for (int x = 0; x < OUTLINE_COLUMNS; x++) {
        if (columns[x].count < LEAST_IN_COLUMN)
            continue;
        left = min_int(left, x), right = x + 1;
        top = min_int(top, columns[x].top), bottom = max_int(bottom, columns[x].bottom);
        area += columns[x].count;
    }
    enum { FLANK = 3 }; /* the outermost columns are only the side of an arm */
    int head_columns = 0, lowest_top = top;
    for (int x = left; x < right; x++) {
        head_columns += columns[x].top < top + (bottom - top) / 4;
        if (columns[x].count >= LEAST_IN_COLUMN && x >= left + FLANK && x < right - FLANK)
            lowest_top = max_int(lowest_top, columns[x].top);
    }

    float head_width = aspect * (float)head_columns / OUTLINE_COLUMNS; /* in frame heights */
    float visible = (float)(bottom - top) / OUTLINE_ROWS;
    float wanted =
        max_float(2.8F * head_width, (float)(lowest_top - top) / OUTLINE_ROWS + 1.4F * head_width);
    float height = clamp_float(wanted, 0.7F * visible, visible);
    struct box_of_people box = {area >= LEAST_AREA, (float)left / OUTLINE_COLUMNS,
                                (float)right / OUTLINE_COLUMNS, (float)top / OUTLINE_ROWS,
                                (float)top / OUTLINE_ROWS + height};
    return box;
}

OP struct framing framing_inside(float left, float top, float size, float smallest)
{
    float allowed = clamp_float(size, smallest, 1);
    struct framing framing = {clamp_float(left + (size - allowed) / 2, 0, 1 - allowed),
                              clamp_float(top, 0, 1 - allowed), allowed};
    return framing;
}

OP struct framing best_framing(struct box_of_people box, float smallest)
{
    const float headroom = 0.12F, side_room = 0.1F; /* as shares of the window */
    float size = clamp_float(max_float((box.bottom - box.top) / (1 - headroom),
                                       (box.right - box.left) / (1 - 2 * side_room)),
                             smallest, 1);
    return framing_inside((box.left + box.right - size) / 2, box.top - headroom * size, size,
                          smallest);
}

/* 1 is as far as a person may move without the camera following. */
OP float framing_error(struct framing have, struct framing best)
{
    float across = distance_float(have.left + have.size / 2, best.left + best.size / 2) / 0.1F;
    float down = distance_float(have.top, best.top) / 0.07F;
    float size = max_float((best.size - have.size) / 0.14F, (have.size - best.size) / 0.2F);
    return max_float(max_float(across, down), size) / have.size;
}

OP bool cuts_people(struct framing framing, struct box_of_people box)
{
    return box.left < framing.left || box.right > framing.left + framing.size + 0.001F ||
           box.top < framing.top;
}

OP void choose_goal(struct follower *state, struct box_of_people box, float smallest,
                    float elapsed_s)
{
    if (!box.is_found) {
        state->goal = state->lead = state->shown;
        state->is_tracking = false;
        state->wrong_for_s = 0;
        return;
    }
    /* A gesture is over before the camera answers it. It closes in more slowly than it yields. */
    struct framing best = best_framing(box, smallest);
    bool is_cut = cuts_people(state->goal, box);
    float patience_s = is_cut ? 0.1F : best.size < 0.85F * state->goal.size ? 1.0F : 0.4F;
    bool is_wrong = is_cut || framing_error(state->goal, best) > 1;
    state->wrong_for_s = is_wrong ? state->wrong_for_s + elapsed_s : 0;
    if (state->wrong_for_s >= patience_s || smallest != state->smallest)
        state->is_tracking = true;
    if (!state->is_tracking)
        return;
    state->goal = best;
    state->smallest = smallest;
    state->is_tracking = framing_error(state->shown, best) > 0.3F;
}

/* A critically damped spring, solved exactly for a step of any length: it starts and ends gently,
 * and never overshoots a goal that rests. */
OP void glide(float *shown, float *lead, float goal, float elapsed_s)
{
    const float time_constant_s = 0.3F, arrived = 0.0002F;
    float left = decay(elapsed_s, time_constant_s);
    float shown_off = (*shown - goal + (*lead - goal) * (elapsed_s / time_constant_s)) * left;
    float lead_off = (*lead - goal) * left;
    bool rests = distance_float(shown_off, 0) < arrived && distance_float(lead_off, 0) < arrived;
    *shown = rests ? goal : goal + shown_off;
    *lead = rests ? goal : goal + lead_off;
}

/* One element: a struct follower, from the outline. aux: its past. */
OP void framing_at(const struct task *task, int x, int y)
{
    const float smallest = task->with.formula.with.follow.smallest;
    struct box_of_people box = box_people((const struct outline *)task->in.planes[0],
                                          task->with.formula.with.follow.aspect);
    struct follower *out = (struct follower *)image_row(&task->out[0], y) + x;
    if (task->elapsed_s == NO_PAST) {
        struct framing whole = {0, 0, 1};
        struct framing first = box.is_found ? best_framing(box, smallest) : whole;
        struct follower start = {first, first, first, 0, smallest, false};
        *out = start;
        return;
    }
    struct follower state = *(const struct follower *)task->aux[0].planes[0];
    float elapsed_s = min_float(task->elapsed_s, LONGEST_STEP_S);
    choose_goal(&state, box, smallest, elapsed_s);
    glide(&state.shown.left, &state.lead.left, state.goal.left, elapsed_s);
    glide(&state.shown.top, &state.lead.top, state.goal.top, elapsed_s);
    glide(&state.shown.size, &state.lead.size, state.goal.size, elapsed_s);
    state.shown = framing_inside(state.shown.left, state.shown.top, state.shown.size, smallest);
    *out = state;
}

enum { WINDOW_TAPS = 2 };

/* An element is one of resample.h's runs, for a side of at least WINDOW_TAPS pixels. */
OP void window_run_at(const struct task *task, int x, int y)
{
    const int side = task->with.formula.across;
    struct framing shown = ((const struct follower *)task->in.planes[0])->shown;
    float start = (task->with.formula.with.vertical ? shown.top : shown.left) * (float)side;
    float at = clamp_float(start + ((float)x + 0.5F) * shown.size - 0.5F, 0, (float)(side - 1));
    int32_t *run = (int32_t *)image_row(&task->out[0], y) + (ptrdiff_t)x * (1 + WINDOW_TAPS);
    int first = min_int((int)at, side - WINDOW_TAPS);
    int share = (int)((at - (float)first) * RESAMPLE_ONE);
    run[0] = first, run[1] = RESAMPLE_ONE - share, run[2] = share;
}

#endif
