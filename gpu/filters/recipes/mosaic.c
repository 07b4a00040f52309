/* mosaic: a grid that is measured by the frame, so that it hides as much at every size. */
#include "filters/recipes/recipes.h"

/* The grid along one axis of `length` pixels. It is centred, and its first and last blocks end at
 * the frame's edges. A block's side is the fraction shorter / cells, which is never rounded. */
struct grid {
    int length, blocks;
    int shorter, cells;
};

/* The nearest number of blocks leaves the outer two at least 3/4 of a side: never a sliver, which
 * would show finer detail. */
static struct grid grid_along(int length, int shorter, int cells)
{
    return (struct grid){length, (2 * length * cells + shorter) / (2 * shorter), shorter, cells};
}

static int first_pixel(const struct grid *grid, int block)
{
    if (block == 0)
        return 0;
    if (block == grid->blocks)
        return grid->length;
    return ((grid->length + 1) * grid->cells + (2 * block - grid->blocks) * grid->shorter) /
           (2 * grid->cells);
}

static struct span pixels_of_block(const void *grid, int block, int size)
{
    (void)size;
    return (struct span){first_pixel(grid, block), first_pixel(grid, block + 1)};
}

/* The inverse of first_pixel(). */
static struct span block_of_pixel(const void *setting, int pixel, int blocks)
{
    const struct grid *grid = setting;
    int position = (2 * pixel + 1 - grid->length) * grid->cells + blocks * grid->shorter;
    int block = clamp_int((position - 1) / (2 * grid->shorter), 0, blocks - 1);
    return (struct span){block, block + 1};
}

/* The horizontal passes are the slow ones, so they get only a row for each row of blocks. */
void recipe_mosaic(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    int shorter = min_int(in.width, in.height);
    int cells = stage->values[0];
    if (cells >= shorter)
        return;
    struct grid across = grid_along(in.width, shorter, cells);
    struct grid down = grid_along(in.height, shorter, cells);
    add_means_down(planner, (struct spans){down.blocks, pixels_of_block, &down});
    add_means_across(planner, (struct spans){across.blocks, pixels_of_block, &across});
    add_means_across(planner, (struct spans){in.width, block_of_pixel, &across});
    add_means_down(planner, (struct spans){in.height, block_of_pixel, &down});
}
