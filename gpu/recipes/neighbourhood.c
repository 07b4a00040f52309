/* Filters that look at the pixels around each pixel. */
#include "recipes/recipes.h"

#include <math.h>

void recipe_box(struct planner *planner, const struct stage *stage)
{
    planner_box(planner, (struct box){stage->values[0] / 2, stage->values[1] / 2});
}

void recipe_sobel(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_sobel(planner);
}

/* Along the rows, then down the columns. */
static void add_lines(struct planner *planner, struct line line)
{
    struct image shape = planner_pixels(planner);
    for (int i = 0; i < 2 && line.reach; i++) {
        line.vertical = i;
        planner_add(planner, PASS_LINE, (union pass_parameters){.line = line}, shape);
    }
}

static double bell(int distance, double sigma)
{
    return exp(-distance * distance / (2 * sigma * sigma));
}

void add_gauss(struct planner *planner, double sigma)
{
    /* What lies beyond 3.5 sigma is worth an eighth of a level. */
    struct line line = {.kind = LINE_GAUSS, .reach = (int)lround(3.5 * sigma)};
    uint16_t *weights =
        planner_constants(planner, (size_t)(line.reach + 1) * sizeof *weights, &line.weights);
    if (!weights)
        return;
    double side = 0.5;
    for (int distance = 1; distance <= line.reach; distance++)
        side += bell(distance, sigma);
    weights[0] = 32768; /* the centre takes what rounding leaves, so that flat areas stay flat */
    for (int distance = 1; distance <= line.reach; distance++) {
        weights[distance] = (uint16_t)lround(32768 * bell(distance, sigma) / side);
        weights[0] -= weights[distance];
    }
    add_lines(planner, line);
}

void recipe_gauss(struct planner *planner, const struct stage *stage)
{
    add_gauss(planner, decimal_value(stage, 0));
}

void add_smooth(struct planner *planner, int reach, int limit)
{
    add_lines(planner, (struct line){.kind = LINE_SMOOTH, .reach = reach, .limit = limit});
}

void recipe_smooth(struct planner *planner, const struct stage *stage)
{
    add_smooth(planner, stage->values[1], stage->values[0]);
}

void recipe_erode(struct planner *planner, const struct stage *stage)
{
    add_lines(planner, (struct line){.kind = LINE_MINIMUM, .reach = stage->values[0] / 2});
}

void recipe_dilate(struct planner *planner, const struct stage *stage)
{
    add_lines(planner, (struct line){.kind = LINE_MAXIMUM, .reach = stage->values[0] / 2});
}

static void add_stencil(struct planner *planner, struct stencil stencil)
{
    struct image shape = planner_pixels(planner);
    planner_add(planner, PASS_STENCIL, (union pass_parameters){.stencil = stencil}, shape);
}

void recipe_median(struct planner *planner, const struct stage *stage)
{
    add_stencil(planner,
                (struct stencil){.kind = stage->values[0] ? STENCIL_MEDIAN_5 : STENCIL_MEDIAN_3});
}

static struct stencil convolution(const int pattern[9], int eighths)
{
    struct stencil stencil = {.kind = STENCIL_CONVOLVE};
    for (int i = 0; i < 9; i++)
        stencil.weights[i] = (int16_t)(pattern[i] * eighths);
    return stencil;
}

static const int laplacian[9] = {0, -1, 0, -1, 4, -1, 0, -1, 0};

void recipe_sharpen(struct planner *planner, const struct stage *stage)
{
    struct stencil stencil = convolution(laplacian, stage->values[0]);
    stencil.weights[4] += STENCIL_ONE;
    add_stencil(planner, stencil);
}

void recipe_laplace(struct planner *planner, const struct stage *stage)
{
    struct stencil stencil = convolution(laplacian, stage->values[0] * STENCIL_ONE);
    stencil.absolute = true;
    planner_grey(planner);
    add_stencil(planner, stencil);
}

void recipe_emboss(struct planner *planner, const struct stage *stage)
{
    static const int lit_from_top_left[9] = {-1, -1, 0, -1, 0, 1, 0, 1, 1};
    struct stencil stencil = convolution(lit_from_top_left, stage->values[0] * STENCIL_ONE);
    stencil.bias = 128 * STENCIL_ONE;
    planner_grey(planner);
    add_stencil(planner, stencil);
}
