/* Filters that move pixels without changing them. */
#include "base/error.h"
#include "filters/recipes/recipes.h"

/* 0 for any other filter than mirror, flip and rotate. */
static unsigned turn_of(const struct stage *stage)
{
    /* By 90, 180 and 270 degrees, clockwise. */
    static const unsigned rotations[] = {
        CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR,
        CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP,
        CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_FLIP,
    };
    return stage->filter->turn == CAMSIEVE_TURN_TRANSPOSE ? rotations[stage->values[0]]
                                                          : stage->filter->turn;
}

void recipe_turn(struct planner *planner, const struct stage *stage)
{
    planner_turn(planner, turn_of(stage));
}

/* Take the result's downward direction back through the stages, to see where it came from. */
unsigned turn_that_stands_up(const struct stage stages[], int count)
{
    int x = 0, y = 1;
    for (int i = count - 1; i >= 0; i--) {
        unsigned turn = turn_of(&stages[i]);
        int across = turn & CAMSIEVE_TURN_MIRROR ? -x : x;
        int down = turn & CAMSIEVE_TURN_FLIP ? -y : y;
        x = turn & CAMSIEVE_TURN_TRANSPOSE ? down : across;
        y = turn & CAMSIEVE_TURN_TRANSPOSE ? across : down;
    }
    return (x ? CAMSIEVE_TURN_TRANSPOSE : 0) | (x + y < 0 ? CAMSIEVE_TURN_FLIP : 0);
}

void recipe_crop(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    int width = stage->values[0];
    int height = stage->values[1];
    int x = stage->values[2] == VALUE_AUTO ? (in.width - width) / 2 : stage->values[2];
    int y = stage->values[3] == VALUE_AUTO ? (in.height - height) / 2 : stage->values[3];
    planner->enlargement *= (double)min_int(in.width, in.height) / min_int(width, height);
    if (x < 0 || y < 0 || x + width > in.width || y + height > in.height)
        planner->status =
            FAIL(CAMSIEVE_ERROR_CHAIN, "the rectangle does not lie inside the frame of %dx%d",
                 in.width, in.height);
    else
        planner_remap(planner, (struct remap){.x = x, .y = y, .right_dx = 1, .down_dy = 1}, width,
                      height);
}
