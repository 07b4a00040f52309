/* Looks, made of other filters' passes. Each draws a grey mask, and lays it over the picture. */
#include "filters/recipes/recipes.h"

#include <math.h>

/* Smoothstep: 0 up to `from`, 1 from `to` on, and an S-curve between. */
static double ease(double level, double from, double to)
{
    double t = fmin(fmax((level - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* How bright each pixel is beside its surroundings: 255 unless it is darker. That marks the dark
 * side of an edge, as a pen would, and in dim light as well as in bright. */
static void add_darkness(struct planner *planner, int reach)
{
    planner_grey(planner);
    int grey = planner->current;
    planner_box(planner, (struct box){reach, reach});
    int surroundings = planner->current;
    planner->current = grey;
    planner_point(planner, (struct point_step){.kind = STEP_DIVIDE}, surroundings);
}

static double ink_curve(double brightness, double amount)
{
    const double noise = 9; /* the darkness, in levels, that sensor noise gives a dim, flat wall */
    return 255 - 235 * ease(255 - brightness, noise, noise + 90 / (amount + 1));
}

/* Soft steps: flat areas of paint, whose borders do not flicker with noise. */
static double paint_curve(double level, double step)
{
    double lifted = gamma_curve(level, 1.15);
    double below = floor(lifted / step) * step;
    return 0.75 * lifted + 0.25 * (below + step * ease(lifted - below, 0.25 * step, 0.75 * step));
}

void recipe_cartoon(struct planner *planner, const struct stage *stage)
{
    add_stencil(planner, (struct stencil){.kind = STENCIL_MEDIAN_3});
    int flat = planner->current;
    add_darkness(planner, 3);
    add_curve(planner, ink_curve, stage->values[0]);
    int ink = planner->current;

    planner->current = flat;
    add_saturation(planner, 1.25);
    add_curve(planner, paint_curve, 255.0 / 6);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, ink);
}

/* The faintest marks are noise, and become paper. */
static double pencil_curve(double level, double pressure)
{
    return 255 * pow(fmin(level / 250, 1), pressure);
}

void recipe_sketch(struct planner *planner, const struct stage *stage)
{
    add_darkness(planner, 6);
    add_curve(planner, pencil_curve, stage->values[0]);
}

static double glow_curve(double edge, double amount)
{
    return 255 * pow(fmin(fmax(edge - 8, 0) * (amount + 1) / 800, 1), 1.1);
}

void recipe_neon(struct planner *planner, const struct stage *stage)
{
    int source = planner->current;
    planner_grey(planner);
    planner_box(planner, (struct box){1, 1}); /* or the camera's noise would glow too */
    planner_sobel(planner);
    add_curve(planner, glow_curve, stage->values[0]);
    int glow = planner->current;

    planner->current = source;
    add_curve(planner, gamma_curve, 2);
    add_saturation(planner, 4);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, glow);
}
