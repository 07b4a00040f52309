/* The person network's convolutions, a row at a time.
 *
 * A vector holds neighbouring channels of one pixel, so each lane works out a sum of its own, in
 * the rule's order. The loops keep eight vectors of sums in registers: enough to hide the wait for
 * each addition, and to use each loaded value several times. Compilers do not find that shape in
 * plain loops, so it is spelt out with their vector types, which they map to SSE2, AVX2 or NEON.
 */
#ifndef GPU_CPU_LOOPS_NET_CONVOLVE_H
#define GPU_CPU_LOOPS_NET_CONVOLVE_H

#include "cpu/loops/net_work.h"

#ifndef NET_LANES
#define NET_LANES 4
#endif

typedef float net_vector __attribute__((vector_size(NET_LANES * sizeof(float))));

/* Every row has a multiple of this many pixels. */
enum { NET_TILE_VECTORS = 8 };

OP net_vector net_load(const float *from)
{
    net_vector vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

OP void net_store(float *to, net_vector vector)
{
    memcpy(to, &vector, sizeof vector);
}

OP void net_activate_as(enum net_activation activation, float *row, int count)
{
    for (int i = 0; i < count; i++)
        row[i] = net_activate(activation, row[i]);
}

static void net_activate_row(enum net_activation activation, float *row, int count)
{
    if (activation == NET_RELU)
        net_activate_as(NET_RELU, row, count);
    else if (activation == NET_HARD_SWISH)
        net_activate_as(NET_HARD_SWISH, row, count);
}

/* ---- Pointwise ---- */

/* Where a row's inputs lie: each pixel has `runs` runs of `length` floats. */
struct net_inputs {
    const float *first;
    int runs, length;
    ptrdiff_t run_step, pixel_step;
};

/* A tile is `vectors` deep, and as many pixels wide as that leaves. `biases` and `out` point at its
 * first channel. */
OP void net_pointwise_tile(struct net_inputs in, const float *biases, ptrdiff_t channels,
                           float *out, int vectors)
{
    int pixels = NET_TILE_VECTORS / vectors;
    net_vector sums[NET_TILE_VECTORS];
    UNROLLED
    for (int i = 0; i < NET_TILE_VECTORS; i++)
        sums[i] = net_load(biases + i % vectors * NET_LANES);

    const float *weights = biases + channels;
    for (int run = 0; run < in.runs; run++) {
        const float *values = in.first + run * in.run_step;
        for (int k = 0; k < in.length; k++, weights += channels) {
            UNROLLED
            for (int i = 0; i < NET_TILE_VECTORS; i++)
                sums[i] = NET_ADD_PRODUCT(sums[i], values[i / vectors * in.pixel_step + k],
                                          net_load(weights + i % vectors * NET_LANES));
        }
    }
    UNROLLED
    for (int x = 0; x < pixels; x++) {
        UNROLLED
        for (int i = 0; i < vectors; i++)
            net_store(out + x * channels + i * NET_LANES, sums[x * vectors + i]);
    }
}

OP void net_pointwise_strip(struct net_inputs in, const float *biases, ptrdiff_t channels,
                            int width, float *out, int vectors)
{
    int pixels = NET_TILE_VECTORS / vectors;
    for (int x = 0; x < width; x += pixels, in.first += pixels * in.pixel_step)
        net_pointwise_tile(in, biases, channels, out + x * channels, vectors);
}

OP void net_pointwise_row(const struct net_layer *layer, const float *weights, struct net_inputs in,
                          float *out)
{
    const float *biases = weights + layer->pointwise.weights;
    int channels = layer->pointwise.outputs, c = 0;
    for (; c + 2 * NET_LANES <= channels; c += 2 * NET_LANES)
        net_pointwise_strip(in, biases + c, channels, layer->width, out + c, 2);
    if (c < channels)
        net_pointwise_strip(in, biases + c, channels, layer->width, out + c, 1);
    net_activate_row(layer->activation, out, layer->width * channels);
}

/* ---- Depthwise ---- */

/* One vector of channels, for a tile of pixels whose first window starts at `start` in `rows`. */
OP void net_depthwise_tile(const float *const rows[], ptrdiff_t start, const float *biases,
                           ptrdiff_t channels, float *out, int side, int stride)
{
    net_vector sums[NET_TILE_VECTORS];
    UNROLLED
    for (int x = 0; x < NET_TILE_VECTORS; x++)
        sums[x] = net_load(biases);

    for (int dy = 0; dy < side; dy++) {
        const float *values = rows[dy] + start, *weights = biases + (1 + dy * side) * channels;
        for (int dx = 0; dx < side; dx++, values += channels, weights += channels) {
            net_vector weight = net_load(weights);
            UNROLLED
            for (int x = 0; x < NET_TILE_VECTORS; x++)
                sums[x] =
                    NET_ADD_PRODUCT(sums[x], net_load(values + x * stride * channels), weight);
        }
    }
    UNROLLED
    for (int x = 0; x < NET_TILE_VECTORS; x++)
        net_store(out + x * channels, sums[x]);
}

OP void net_depthwise_as(const struct net_layer *layer, const float *biases,
                         const float *const rows[], float *out, int side, int stride)
{
    ptrdiff_t channels = layer->out.channels;
    for (int x = 0; x < layer->out.width; x += NET_TILE_VECTORS) {
        ptrdiff_t start = (x * stride - net_window_lead(side, stride)) * channels;
        for (int c = 0; c < channels; c += NET_LANES)
            net_depthwise_tile(rows, start + c, biases + c, channels, out + x * channels + c, side,
                               stride);
    }
}

/* `rows` are those of the window, and have margins of zeros. */
static void net_depthwise_row(const struct net_layer *layer, const float *weights,
                              const float *const rows[], float *out)
{
    const struct net_depthwise *depthwise = &layer->depthwise;
    const float *biases = weights + depthwise->weights;
    if (depthwise->side == 3 && depthwise->stride == 1)
        net_depthwise_as(layer, biases, rows, out, 3, 1);
    else if (depthwise->side == 3)
        net_depthwise_as(layer, biases, rows, out, 3, 2);
    else if (depthwise->stride == 1)
        net_depthwise_as(layer, biases, rows, out, 5, 1);
    else
        net_depthwise_as(layer, biases, rows, out, 5, 2);
    net_activate_row(layer->activation, out, layer->out.width * layer->out.channels);
}

#endif
