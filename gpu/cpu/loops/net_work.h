/* What the person network's loops are given. */
#ifndef GPU_CPU_LOOPS_NET_WORK_H
#define GPU_CPU_LOOPS_NET_WORK_H

#include "ops/net_layer.h"

/* The longest row of any step, with the margins that a window needs, is 72 channels of 64 pixels.
 */
enum { NET_MARGIN_PIXELS = NET_MAX_SIDE / 2, NET_ROW_FLOATS = 72 * (64 + 2 * NET_MARGIN_PIXELS) };

/* One network's row buffers. */
struct net_rows {
    float gathered[NET_ROW_FLOATS];
    float ring[(NET_MAX_SIDE + 1) * NET_ROW_FLOATS];
};

struct net_work {
    const struct image *picture;
    const float *weights;
    float *memory; /* for the maps */
    struct net_rows *rows;
};

struct net_loops {
    void (*run_layer)(const struct net_layer *layer, const struct net_work *work);
    void (*write_mask)(const float *first_logits, const float *second_logits,
                       const struct image *mask);
};

#endif
