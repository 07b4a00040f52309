/* Looks, made of other filters' passes. Each draws a grey mask, and lays it over the picture. */
#include "recipes/recipes.h"

#include <math.h>

/* 0 up to `from`, 1 from `to` on, and an S between. */
static double ease(double level, double from, double to)
{
    double t = fmin(fmax((level - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* Edges, with less of the camera's noise than Sobel alone would show. */
static void add_calm_edges(struct planner *planner)
{
    planner_grey(planner);
    planner_box(planner, (struct box){1, 1});
    planner_sobel(planner);
}

static double ink_curve(double edge, double amount)
{
    double start = 180 / (amount + 1);
    return 255 - 235 * ease(edge, start, 2.6 * start);
}

/* Soft steps: flat areas of paint, whose borders do not flicker with noise. */
static double paint_curve(double level, double step)
{
    double lifted = gamma_curve(level, 1.15);
    double below = floor(lifted / step) * step;
    return 0.45 * lifted + 0.55 * (below + step * ease(lifted - below, 0.25 * step, 0.75 * step));
}

void recipe_cartoon(struct planner *planner, const struct stage *stage)
{
    add_smooth(planner, 5, 56);
    int flat = planner->current;
    add_calm_edges(planner);
    add_curve(planner, ink_curve, stage->values[0]);
    int ink = planner->current;

    planner->current = flat;
    add_saturation(planner, 1.4);
    add_curve(planner, paint_curve, 255.0 / 6);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, ink);
}

/* The faintest marks are noise, and become paper. */
static double pencil_curve(double level, double pressure)
{
    return 255 * pow(fmin(level / 250, 1), pressure);
}

/* A pixel is drawn by how much darker it is than its surroundings. */
void recipe_sketch(struct planner *planner, const struct stage *stage)
{
    planner_grey(planner);
    int grey = planner->current;
    planner_box(planner, (struct box){6, 6});
    int surroundings = planner->current;

    planner->current = grey;
    planner_point(planner, (struct point_step){.kind = STEP_DIVIDE}, surroundings);
    add_curve(planner, pencil_curve, stage->values[0]);
}

static double glow_curve(double edge, double amount)
{
    return 255 * ease(edge, 8, 8 + 360 / (amount + 1));
}

void recipe_neon(struct planner *planner, const struct stage *stage)
{
    int source = planner->current;
    add_calm_edges(planner);
    add_curve(planner, glow_curve, stage->values[0]);
    int glow = planner->current;

    planner->current = source;
    add_curve(planner, gamma_curve, 2);
    add_saturation(planner, 4);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, glow);
}
