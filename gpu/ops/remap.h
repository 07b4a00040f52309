/* Moving pixels without changing them: each result pixel names the source pixel that it shows. */
#ifndef GPU_OPS_REMAP_H
#define GPU_OPS_REMAP_H

#include "ops/image.h"

struct remap {
    int x, y;               /* the source of the result's top left pixel */
    int right_dx, right_dy; /* how the source moves for a step right in the result */
    int down_dx, down_dy;   /* and for a step down */
};

OP const uint8_t *remap_source(const struct remap *remap, const struct image *in, int x, int y)
{
    int source_x = remap->x + x * remap->right_dx + y * remap->down_dx;
    int source_y = remap->y + x * remap->right_dy + y * remap->down_dy;
    return image_row(in, source_y) + (ptrdiff_t)source_x * image_channels(in);
}

#endif
