/* A field is a small picture of floats, in any number of planes. The planes of a row lie one after
 * the other, and the plan sees it as a grey picture with that many bytes in a row.
 *
 * PASS_FIELD_BLUR blurs every plane along one axis, with edge elements repeated.
 */
#ifndef GPU_OPS_FIELD_H
#define GPU_OPS_FIELD_H

#include "ops/image.h"

enum { MAX_FIELD_REACH = 24 };

struct field_blur {
    bool vertical;
    int width, planes;
    int reach;
    float weights[MAX_FIELD_REACH + 1]; /* by distance */
};

OP float *field_row(const struct image *field, int y)
{
    return (float *)image_row(field, y);
}

/* A sum starts as the centre times its weight, and takes the pairs from the nearest outwards. It is
 * a macro, so that it serves vectors too. */
#define FIELD_BLUR_ADD(sum, a, b, weight) ((sum) + ((a) + (b)) * (weight))

#endif
