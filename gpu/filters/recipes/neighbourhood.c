/* Filters that look at the pixels around each pixel. */
#include "filters/recipes/recipes.h"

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
        *(line.vertical ? &shape.height : &shape.width) += 2 * line.grow;
        planner_add(planner, PASS_LINE, (union pass_parameters){.line = line}, shape);
    }
}

double bell(int distance, double sigma)
{
    return exp(-distance * distance / (2 * sigma * sigma));
}

/* Cutting the Gaussian off at 3.5 sigma changes a result by about an eighth of a level at most. */
static int bell_reach(double sigma)
{
    return (int)lround(3.5 * sigma);
}

/* Sigma counts in samples, which lie `spacing` pixels apart. */
static void add_bell(struct planner *planner, double sigma, int spacing, int grow)
{
    struct line line = {
        .kind = LINE_GAUSS, .reach = bell_reach(sigma), .spacing = spacing, .grow = grow};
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

/* Two Gaussians in a row make a wider one. After a narrow one, a wide one can skip most pixels, so
 * the cost grows only with the root of sigma. The picture between them is larger by the narrow
 * one's reach, which keeps the rule that the source's own edge pixels are repeated. */
void recipe_gauss(struct planner *planner, const struct stage *stage)
{
    const double widest_plain = 6;
    const double sigma_per_spacing = 0.6; /* leaves 0.1% of what the spacing would alias */
    double sigma = decimal_value(stage, 0);
    if (sigma <= widest_plain) {
        add_bell(planner, sigma, 1, 0);
        return;
    }
    int spacing = (int)lround(sqrt(sigma / sigma_per_spacing));
    double narrow = sigma_per_spacing * spacing;
    add_bell(planner, narrow, 1, bell_reach(narrow));
    add_bell(planner, sqrt(sigma * sigma - narrow * narrow) / spacing, spacing,
             -bell_reach(narrow));
}

void recipe_smooth(struct planner *planner, const struct stage *stage)
{
    add_lines(planner, (struct line){.kind = LINE_SMOOTH,
                                     .reach = stage->values[1],
                                     .spacing = 1,
                                     .limit = stage->values[0]});
}

void add_erosion(struct planner *planner, int reach)
{
    add_lines(planner, (struct line){.kind = LINE_MINIMUM, .reach = reach, .spacing = 1});
}

void recipe_erode(struct planner *planner, const struct stage *stage)
{
    add_erosion(planner, stage->values[0] / 2);
}

void recipe_dilate(struct planner *planner, const struct stage *stage)
{
    add_lines(planner,
              (struct line){.kind = LINE_MAXIMUM, .reach = stage->values[0] / 2, .spacing = 1});
}

void add_stencil(struct planner *planner, struct stencil stencil)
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
