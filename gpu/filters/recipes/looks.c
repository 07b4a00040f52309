/* Looks, made of other filters' passes. Each draws a grey mask, and lays it over the picture.
 *
 * So that a look is alike at every frame size, its windows are measured in the pixels of a draft:
 * the frame, scaled to a fixed size. A mask that is found on the draft is enlarged before its curve
 * is applied, which keeps the lines' borders crisp.
 */
#include "filters/recipes/recipes.h"

#include <math.h>

enum { DRAFT_SIDE = 360 }; /* the draft's shorter side */

/* The side of a draft's pixel, in the frame's pixels. A tiny frame could not show finer lines than
 * those of a draft twice its size, and no picture may exceed the engine's limit. */
static double draft_pixel(struct image frame)
{
    double finest = fmax(0.5, max_int(frame.width, frame.height) / (double)CAMSIEVE_MAX_SIDE);
    return fmax(min_int(frame.width, frame.height) / (double)DRAFT_SIDE, finest);
}

static void add_draft(struct planner *planner)
{
    struct image in = planner_pixels(planner);
    double pixel = draft_pixel(in);
    add_scale(planner, (int)lround(in.width / pixel), (int)lround(in.height / pixel));
}

/* The reach of the window in the frame that comes nearest to `side` pixels of the draft. */
static int reach_in_frame(struct image frame, int side)
{
    return min_int((int)(side * draft_pixel(frame) / 2), BOX_MAX_REACH);
}

/* Smoothstep: 0 up to `from`, 1 from `to` on, and an S-curve between. */
static double ease(double level, double from, double to)
{
    double t = fmin(fmax((level - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* How bright each grey pixel is beside its surroundings: 255 unless it is darker. That marks the
 * dark side of an edge, as a pen would, and in dim light as well as in bright. */
static void add_darkness(struct planner *planner, int reach)
{
    int grey = planner->current;
    planner_box(planner, (struct box){reach, reach});
    int surroundings = planner->current;
    planner->current = grey;
    planner_point(planner, (struct point_step){.kind = STEP_DIVIDE}, surroundings);
}

static double ink_curve(double brightness, double amount)
{
    const double noise = 7; /* the darkness, in levels, that sensor noise gives a dim, flat wall */
    return 255 - 235 * ease(255 - brightness, noise, noise + 70 / (amount + 1));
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
    /* Without this, an enlarged line would show the draft's pixels as beads. */
    const struct stencil soften = {.kind = STENCIL_CONVOLVE,
                                   .weights = {0, 1, 0, 1, 4, 1, 0, 1, 0}};
    struct image in = planner_pixels(planner);
    add_draft(planner);
    add_stencil(planner, (struct stencil){.kind = STENCIL_MEDIAN_3});
    int flat = planner->current;
    planner_grey(planner);
    add_stencil(planner, soften);
    add_darkness(planner, 3);
    add_scale(planner, in.width, in.height);
    add_curve(planner, ink_curve, stage->values[0]);
    int ink = planner->current;

    planner->current = flat;
    add_saturation(planner, 1.25);
    add_curve(planner, paint_curve, 255.0 / 6);
    add_scale(planner, in.width, in.height);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, ink);
}

/* The faintest marks are noise, and become paper. */
static double pencil_curve(double level, double pressure)
{
    return 255 * pow(fmin(level / 250, 1), pressure);
}

/* Box blurs come in any size, so this needs no draft, and keeps the frame's fine lines. */
void recipe_sketch(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_grey(planner);
    int grain = reach_in_frame(in, 1);
    planner_box(planner, (struct box){grain, grain});
    add_darkness(planner, reach_in_frame(in, 13));
    add_curve(planner, pencil_curve, stage->values[0]);
}

static double glow_curve(double edge, double amount)
{
    return 255 * pow(fmin(fmax(edge - 8, 0) * (amount + 1) / 700, 1), 1.1);
}

void recipe_neon(struct planner *planner, const struct stage *stage)
{
    int source = planner->current;
    struct image in = planner_grey(planner);
    add_draft(planner);
    planner_box(planner, (struct box){1, 1}); /* or the camera's noise would glow too */
    planner_sobel(planner);
    add_scale(planner, in.width, in.height);
    add_curve(planner, glow_curve, stage->values[0]);
    int glow = planner->current;

    planner->current = source;
    add_curve(planner, gamma_curve, 2);
    add_saturation(planner, 4);
    planner_point(planner, (struct point_step){.kind = STEP_MULTIPLY}, glow);
}
