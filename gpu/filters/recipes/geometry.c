/* Filters that move pixels without changing them. */
#include "base/error.h"
#include "filters/recipes/recipes.h"

void recipe_mirror(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_turn(planner, CAMSIEVE_TURN_MIRROR);
}

void recipe_flip(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_turn(planner, CAMSIEVE_TURN_FLIP);
}

void recipe_rotate(struct planner *planner, const struct stage *stage)
{
    /* By 90, 180 and 270 degrees, clockwise. */
    static const unsigned turns[] = {
        CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR,
        CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP,
        CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_FLIP,
    };
    planner_turn(planner, turns[stage->values[0]]);
}

void recipe_crop(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    int width = stage->values[0];
    int height = stage->values[1];
    int x = stage->values[2] == VALUE_AUTO ? (in.width - width) / 2 : stage->values[2];
    int y = stage->values[3] == VALUE_AUTO ? (in.height - height) / 2 : stage->values[3];
    if (x < 0 || y < 0 || x + width > in.width || y + height > in.height)
        planner->status =
            FAIL(CAMSIEVE_ERROR_CHAIN, "the rectangle does not lie inside the frame of %dx%d",
                 in.width, in.height);
    else
        planner_remap(planner, (struct remap){.x = x, .y = y, .right_dx = 1, .down_dy = 1}, width,
                      height);
}
