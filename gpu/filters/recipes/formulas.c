/* Adding the passes of ops/formula.h and ops/field.h. */
#include "filters/recipes/recipes.h"

#include <math.h>

struct image table_shape(int across, int down, size_t bytes)
{
    return (struct image){
        .format = CAMSIEVE_FORMAT_GREY, .width = across * (int)bytes, .height = down};
}

int add_formula(struct planner *planner, struct formula formula, struct image shape,
                const int aux[])
{
    planner_add(planner, PASS_FORMULA, (union pass_parameters){.formula = formula}, shape);
    for (; *aux != NO_PICTURE; aux++)
        planner_aux(planner, *aux);
    return planner->current;
}

void add_field_blur(struct planner *planner, int planes, double sigma)
{
    const struct image shape = planner_picture(planner)->shape;
    struct field_blur blur = {.width = shape.width / planes / (int)sizeof(float),
                              .planes = planes,
                              .reach = (int)lround(2.5 * sigma)};
    double total = 0;
    for (int distance = -blur.reach; distance <= blur.reach; distance++)
        total += bell(distance, sigma);
    for (int distance = 0; distance <= blur.reach; distance++)
        blur.weights[distance] = (float)(bell(distance, sigma) / total);

    /* Rows of exactly a page would crowd a column's samples into one set of the CPU's cache. */
    struct image between = shape;
    between.width += ROW_ALIGNMENT;
    planner_add(planner, PASS_FIELD_BLUR, (union pass_parameters){.field_blur = blur}, between);
    blur.vertical = true;
    planner_add(planner, PASS_FIELD_BLUR, (union pass_parameters){.field_blur = blur}, shape);
}
