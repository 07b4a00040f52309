/* portrait's blur, which must not take in the people's colours: they would show as a halo. Each
 * pixel is weighed by how surely it is background, and after the blur the weights are divided out.
 *
 * It blurs the squares of the levels, which are nearly light itself. So lamps and windows spread
 * as they do behind a lens, instead of turning grey.
 */
#ifndef GPU_OPS_PORTRAIT_H
#define GPU_OPS_PORTRAIT_H

#include "ops/pass.h"

#include <math.h>

enum { WEIGHED_B, WEIGHED_G, WEIGHED_R, WEIGHT, WEIGHED_PLANES };

/* An element is a pixel. aux: the mask. */
OP void weigh_at(const struct task *task, int x, int y)
{
    const ptrdiff_t width = task->with.formula.across;
    /* Deep inside a person nothing is background, and the least weight keeps the sum above 0. */
    int background = max_int(MASK_OPAQUE - image_row(&task->aux[0], y)[x], 1);
    float weight = (float)(background * background * background);
    struct bgr c = load_bgr(image_row(&task->in, y), x);
    float *out = field_row(&task->out[0], y) + x;
    out[WEIGHED_B * width] = (float)(c.b * c.b) * weight;
    out[WEIGHED_G * width] = (float)(c.g * c.g) * weight;
    out[WEIGHED_R * width] = (float)(c.r * c.r) * weight;
    out[WEIGHT * width] = weight;
}

OP uint8_t unweighed(float sum, float weight)
{
    return (uint8_t)(int)(sqrtf(sum / weight) + 0.5F);
}

/* An element is a pixel. */
OP void unweigh_at(const struct task *task, int x, int y)
{
    const ptrdiff_t width = task->with.formula.across;
    const float *in = field_row(&task->in, y) + x;
    float weight = in[WEIGHT * width];
    store_bgr(image_row(&task->out[0], y), x,
              make_bgr(unweighed(in[WEIGHED_B * width], weight),
                       unweighed(in[WEIGHED_G * width], weight),
                       unweighed(in[WEIGHED_R * width], weight)));
}

#endif
