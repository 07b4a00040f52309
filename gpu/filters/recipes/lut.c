/* lut: a .cube file's tables, laid out for 8-bit input. Our channel c is the file's 2 - c. */
#include "filters/asset.h"
#include "filters/recipes/recipes.h"

#include <math.h>
#include <string.h>

/* Where an input falls along a table's axis: in which cell, and how far into it. */
static double place_in(const struct cube_table *table, int channel, double input, int *cell)
{
    double share = (input - table->low[channel]) / (table->high[channel] - table->low[channel]);
    double place = fmin(fmax(share, 0), 1) * (table->size - 1);
    *cell = min_int((int)place, table->size - 2);
    return place - *cell;
}

/* A level after the file's 1D table, if it has one, where white is 1. */
static double through_line(const struct cube_file *file, int channel, double level)
{
    if (!file->line.size)
        return level / 255;
    int cell = 0;
    double fraction = place_in(&file->line, channel, level / 255, &cell);
    return file->line.rows[cell][channel] * (1 - fraction) +
           file->line.rows[cell + 1][channel] * fraction;
}

static double line_curve(int channel, double level, const void *file)
{
    return 255 * through_line(file, 2 - channel, level);
}

static void add_cube(struct planner *planner, const struct asset *asset)
{
    const struct cube_file *file = &asset->cube;
    const struct cube_table *cube = &file->cube;
    size_t points = (size_t)cube->size * (size_t)cube->size * (size_t)cube->size;
    struct point_step step = {.kind = STEP_CUBE, .colour = true, .with.cube_size = cube->size};
    struct cube_axes *axes = planner_constants(
        planner, sizeof *axes + points * sizeof(struct cube_point), &step.constants);
    if (!axes)
        return;
    for (int c = 0; c < 3; c++) {
        for (int level = 0; level < LEVELS; level++) {
            int cell = 0;
            double fraction = place_in(cube, 2 - c, through_line(file, 2 - c, level), &cell);
            axes->places[c][level] =
                (struct cube_place){(int16_t)cell, (int16_t)lround(fraction * CUBE_CELL)};
        }
    }
    memcpy(axes + 1, asset->grid, points * sizeof *asset->grid);
    planner_point(planner, step, NO_PICTURE);
}

void recipe_lut(struct planner *planner, const struct stage *stage)
{
    const struct cube_file *file = &stage->asset->cube;
    if (file->cube.size)
        add_cube(planner, stage->asset);
    else
        add_colour_curves(planner, line_curve, file);
}
