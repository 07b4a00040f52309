/* A layer of the person network. net/graph.c lists them.
 *
 * Each layer makes a map: rows of pixels, each a float for every channel. All layers take the same
 * steps, of which only the second is always there:
 *
 *   1. Gather     x = map `in`, times a gate for each channel, plus map `coarse` at twice its size.
 *                 The first layer instead takes the 3x3 pixels that start at each even place of
 *                 the picture, as 27 channels.
 *   2. Pointwise  y = activation(a dense step on the channels of x)
 *   3. Depthwise  z = activation(a window of y, weighted for each channel by itself), plus y if
 *                 `adds_centre`
 *   4. Residual   z + map `residual`
 *
 * So the wide map y never has to be stored whole, and a back end has one kind of layer to run.
 *
 * The order of the arithmetic is part of the rule. A weighted sum starts from its bias, and takes
 * its terms in the order of their weights in memory. What lies outside a map is zero. A mean adds
 * up each row from the left, then the rows from the top, and then divides. Doubling interpolates
 * between rows first.
 */
#ifndef GPU_OPS_NET_LAYER_H
#define GPU_OPS_NET_LAYER_H

#include "ops/net.h"

enum {
    NET_COUNT = 2, /* the same layers run with two sets of weights */
    NET_LAYERS = 25,
    NET_MAX_CHANNELS = 128,
    NET_MAX_SIDE = 5,
    NET_CHANNEL_GROUP = 8, /* every map has a multiple of this many channels */
    NET_PATCH_SIDE = 3,
    NET_PATCH_ROW = 3 * NET_PATCH_SIDE, /* samples */
};

/* Places are counted in floats, from the start of one network's weights or working memory. */

/* A map that is not there has no channels. */
struct net_map {
    int width, height, channels;
    int samples;  /* the place of [height][width][channels] */
    int row_sums; /* the place of [height][channels], or NET_NO_SUMS if no gate needs them */
};

enum { NET_NO_SUMS = -1 };

/* Every output is a weighted sum of every input. */
struct net_dense {
    int inputs, outputs;
    int weights; /* the place of the biases, [outputs], and then of [inputs][outputs] */
};

/* Squeeze and excitation: sigmoid(excite(relu(squeeze(means)))). The means are those of `source`,
 * plus those of the layer's coarse map, which doubling would not change. */
struct net_gate {
    struct net_map source;
    struct net_dense squeeze; /* left out if it has no outputs */
    struct net_dense excite;
};

struct net_depthwise {
    int side, stride; /* both 1 if the step is left out */
    int weights;      /* the place of the biases, [channels], and then of [side][side][channels] */
    bool adds_centre;
};

struct net_layer {
    int width, height; /* of x and y */
    struct net_map in, coarse, residual, out;
    struct net_gate gate;
    struct net_dense pointwise;
    struct net_depthwise depthwise;
    enum net_activation activation;
};

OP bool net_reads_picture(const struct net_layer *layer)
{
    return !layer->in.channels;
}

OP bool net_has_gate(const struct net_layer *layer)
{
    return layer->gate.source.channels;
}

/* How far a window starts above and left of its place. With a stride of 2, TensorFlow puts the
 * larger share of the padding below and on the right. */
OP int net_window_lead(int side, int stride)
{
    return (side - stride) / 2;
}

/* The last map holds the mask's logits, a block of this size in each pixel's channels. */
enum { NET_BLOCK_WIDTH = 4, NET_BLOCK_HEIGHT = 2 };

OP int net_logit_index(int x, int y)
{
    int block = y / NET_BLOCK_HEIGHT * (NET_WIDTH / NET_BLOCK_WIDTH) + x / NET_BLOCK_WIDTH;
    return (block * NET_BLOCK_HEIGHT + y % NET_BLOCK_HEIGHT) * NET_BLOCK_WIDTH +
           x % NET_BLOCK_WIDTH;
}

#endif
