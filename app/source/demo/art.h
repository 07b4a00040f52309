/* The drawings that the demo is made of. The scene is 1 high and 16/9 wide. */
#ifndef APP_SOURCE_DEMO_ART_H
#define APP_SOURCE_DEMO_ART_H

#include "source/demo/layer.h"

#define DEMO_WIDTH (16.f / 9)
#define DEMO_HORIZON 0.66f
#define DEMO_SUN_X 0.56f

/* Sky, mountains, city and bridge, down to the horizon. */
void demo_paint_land(struct layer *layer);

/* Everything below the horizon: the land's reflection. */
void demo_paint_water(struct layer *layer, const struct layer *land);

/* Flowers and grass, where they stand in the scene. */
#define DEMO_SHORE_BOUNDS ((struct bounds){0, 0.74f, 0.78f, 1})
void demo_paint_shore(struct layer *layer);

/* Around the centre of its envelope. Each number is another pattern. */
struct bounds demo_balloon_bounds(float radius);
void demo_paint_balloon(struct layer *layer, float radius, int pattern);

/* Around the foot of its mast, on the waterline. */
#define DEMO_BOAT_BOUNDS ((struct bounds){-0.16f, -0.35f, 0.17f, 0})
void demo_paint_boat(struct layer *layer);

#endif
