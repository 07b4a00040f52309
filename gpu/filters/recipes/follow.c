/* follow: formulas choose a window and write the runs that enlarge it, for the usual resampling. */
#include "ops/follow.h"
#include "filters/recipes/recipes.h"

/* The pictures that hold an axis's runs. A side of one pixel has none. */
struct window_runs {
    int down, across;
};

static int add_runs(struct planner *planner, int follower, int side, bool vertical)
{
    if (side < WINDOW_TAPS)
        return NO_PICTURE;
    planner->current = follower;
    return add_formula(planner,
                       (struct formula){FORMULA_WINDOW_RUNS, side, .with.vertical = vertical},
                       table_shape(side, 1, (1 + WINDOW_TAPS) * sizeof(int32_t)), NO_AUX);
}

static void add_axis(struct planner *planner, int runs, bool vertical)
{
    if (runs == NO_PICTURE)
        return;
    struct resample resample = {.vertical = vertical, .taps = WINDOW_TAPS, .moves = true};
    planner_add(planner, PASS_RESAMPLE, (union pass_parameters){.resample = resample},
                planner_pixels(planner));
    planner_aux(planner, runs);
}

static int add_window(struct planner *planner, int picture, struct window_runs runs)
{
    planner->current = picture;
    add_axis(planner, runs.down, true);
    add_axis(planner, runs.across, false);
    return planner->current;
}

void recipe_follow(struct planner *planner, const struct stage *stage)
{
    const struct image in = planner_pixels(planner);
    const int source = planner->current;
    add_scaled_mask(planner, OUTLINE_COLUMNS, OUTLINE_ROWS);
    add_formula(planner, (struct formula){FORMULA_OUTLINE, .across = OUTLINE_COLUMNS},
                table_shape(OUTLINE_COLUMNS, 1, sizeof(struct outline)), NO_AUX);

    const struct image state = table_shape(1, 1, sizeof(struct follower));
    int past = planner_past(planner, state);
    struct formula framing = {
        FORMULA_FRAMING, 1,
        .with.follow = {(float)(1 / decimal_value(stage, 0)), (float)in.width / (float)in.height}};
    int follower = add_formula(planner, framing, state, AUX(past));
    planner_remember(planner, past);

    planner->enlargement *= decimal_value(stage, 0);
    struct window_runs runs;
    runs.down = add_runs(planner, follower, in.height, true);
    runs.across = add_runs(planner, follower, in.width, false);
    planner->people.small_mask = planner->people.mask =
        add_window(planner, planner->people.mask, runs);
    add_window(planner, source, runs);
}
