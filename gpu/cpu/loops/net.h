/* A layer of the person network, by the rule of ops/net_layer.h.
 *
 * Each row goes through all the steps before the next begins, and the pointwise step's rows wait
 * in a ring for the windows that need them. So only a layer's input and output leave the cache.
 */
#ifndef GPU_CPU_LOOPS_NET_H
#define GPU_CPU_LOOPS_NET_H

#include "cpu/loops/net_convolve.h"

OP float *net_map_row(const struct net_work *work, const struct net_map *map, int y)
{
    return work->memory + map->samples + y * map->width * map->channels;
}

OP void net_add_row(float *restrict sums, const float *restrict values, int count)
{
    for (int i = 0; i < count; i++)
        sums[i] += values[i];
}

/* ---- The gate ---- */

static void net_sum_row(const struct net_work *work, const struct net_map *map, int y)
{
    const float *row = net_map_row(work, map, y);
    float *sums = work->memory + map->row_sums + y * map->channels;
    for (int c = 0; c < map->channels; c += NET_LANES) {
        net_vector sum = {0};
        for (int x = 0; x < map->width; x++)
            sum += net_load(row + x * map->channels + c);
        net_store(sums + c, sum);
    }
}

static void net_add_means(const struct net_work *work, const struct net_map *map, float *means)
{
    float sums[NET_MAX_CHANNELS] = {0};
    for (int y = 0; y < map->height; y++)
        net_add_row(sums, work->memory + map->row_sums + y * map->channels, map->channels);
    for (int c = 0; c < map->channels; c++)
        means[c] += sums[c] / (float)(map->width * map->height);
}

/* In place. */
static void net_dense_step(const struct net_work *work, const struct net_dense *dense,
                           float *values)
{
    const float *weights = work->weights + dense->weights;
    float sums[NET_MAX_CHANNELS];
    memcpy(sums, weights, (size_t)dense->outputs * sizeof *sums);
    for (int k = 0; k < dense->inputs; k++) {
        weights += dense->outputs;
        for (int c = 0; c < dense->outputs; c++)
            sums[c] = NET_ADD_PRODUCT(sums[c], values[k], weights[c]);
    }
    memcpy(values, sums, (size_t)dense->outputs * sizeof *sums);
}

/* `gates` starts as zeros. */
static void net_find_gates(const struct net_layer *layer, const struct net_work *work, float *gates)
{
    const struct net_gate *gate = &layer->gate;
    net_add_means(work, &gate->source, gates);
    net_add_means(work, &layer->coarse, gates);
    if (gate->squeeze.outputs) {
        net_dense_step(work, &gate->squeeze, gates);
        net_activate_row(NET_RELU, gates, gate->squeeze.outputs);
    }
    net_dense_step(work, &gate->excite, gates);
    for (int c = 0; c < gate->excite.outputs; c++)
        gates[c] = net_sigmoid(gates[c]);
}

/* ---- Gathering ---- */

enum { NET_PICTURE_ROW_FLOATS = 3 * NET_WIDTH + 16 }; /* with a margin of zeros on the right */

/* The patches overlap, so the pointwise step reads them from three whole rows. */
static void net_gather_picture(const struct image *picture, int y, float *restrict rows)
{
    for (int dy = 0; dy < NET_PATCH_SIDE; dy++, rows += NET_PICTURE_ROW_FLOATS) {
        int filled = 0;
        if (2 * y + dy < NET_HEIGHT) {
            const uint8_t *restrict samples = image_row(picture, 2 * y + dy);
            for (; filled < 3 * NET_WIDTH; filled++)
                rows[filled] = samples[filled];
        }
        memset(rows + filled, 0, (size_t)(NET_PICTURE_ROW_FLOATS - filled) * sizeof *rows);
    }
}

static void net_gather_gated(const struct net_layer *layer, const struct net_work *work,
                             const float *gates, int y)
{
    const float *in = net_map_row(work, &layer->in, y);
    float *out = work->rows->gathered;
    ptrdiff_t channels = layer->in.channels, floats = layer->width * channels;
    for (int c = 0; c < channels; c += NET_LANES) {
        net_vector gate = net_load(gates + c);
        for (ptrdiff_t i = c; i < floats; i += channels)
            net_store(out + i, net_load(in + i) * gate);
    }
}

static void net_gather_joined(const struct net_layer *layer, const struct net_work *work,
                              const float *gates, int y)
{
    const struct net_map *coarse = &layer->coarse;
    const float *nearest_row = net_map_row(work, coarse, y / 2);
    const float *second_row = net_map_row(work, coarse, net_second_nearest(y, coarse->height));
    const float *in = net_map_row(work, &layer->in, y);
    float *out = work->rows->gathered;
    ptrdiff_t channels = coarse->channels, floats = coarse->width * channels;

    for (int c = 0; c < channels; c += NET_LANES) {
        net_vector gate = net_load(gates + c);
        net_vector here = NET_INTERPOLATE(net_load(nearest_row + c), net_load(second_row + c));
        net_vector left = here;
        for (ptrdiff_t i = 0; i < floats; i += channels) {
            ptrdiff_t next = (i + channels < floats ? i + channels : i) + c;
            net_vector right =
                NET_INTERPOLATE(net_load(nearest_row + next), net_load(second_row + next));
            ptrdiff_t even = 2 * i + c, odd = even + channels;
            net_store(out + even, net_load(in + even) * gate + NET_INTERPOLATE(here, left));
            net_store(out + odd, net_load(in + odd) * gate + NET_INTERPOLATE(here, right));
            left = here;
            here = right;
        }
    }
}

/* Row y of the first two steps. */
static void net_make_row(const struct net_layer *layer, const struct net_work *work,
                         const float *gates, int y, float *out)
{
    const float *in = work->rows->gathered;
    if (net_reads_picture(layer)) {
        net_gather_picture(work->picture, y, work->rows->gathered);
        struct net_inputs patches = {in, NET_PATCH_SIDE, NET_PATCH_ROW, NET_PICTURE_ROW_FLOATS,
                                     2 * 3};
        net_pointwise_row(layer, work->weights, patches, out);
        return;
    }
    if (layer->coarse.channels)
        net_gather_joined(layer, work, gates, y);
    else if (net_has_gate(layer))
        net_gather_gated(layer, work, gates, y);
    else
        in = net_map_row(work, &layer->in, y);
    int channels = layer->in.channels;
    net_pointwise_row(layer, work->weights, (struct net_inputs){in, 1, channels, 0, channels}, out);
}

/* ---- The layer ---- */

OP ptrdiff_t net_ring_row_floats(const struct net_layer *layer)
{
    return (layer->width + 2 * NET_MARGIN_PIXELS) * layer->out.channels;
}

/* The ring has a place for each row of a window, and then one of zeros for rows outside the map. */
OP float *net_ring_row(const struct net_layer *layer, const struct net_work *work, int y)
{
    int side = layer->depthwise.side, place = y >= 0 && y < layer->height ? y % side : side;
    return work->rows->ring + place * net_ring_row_floats(layer) +
           NET_MARGIN_PIXELS * layer->out.channels;
}

/* Row y of the first three steps. `made` counts the rows that have gone into the ring. */
static void net_make_windowed_row(const struct net_layer *layer, const struct net_work *work,
                                  const float *gates, int y, int *made, float *out)
{
    const struct net_depthwise *depthwise = &layer->depthwise;
    int top = y * depthwise->stride - net_window_lead(depthwise->side, depthwise->stride);
    for (; *made < min_int(top + depthwise->side, layer->height); ++*made)
        net_make_row(layer, work, gates, *made, net_ring_row(layer, work, *made));

    const float *rows[NET_MAX_SIDE];
    for (int dy = 0; dy < NET_MAX_SIDE; dy++)
        rows[dy] = net_ring_row(layer, work, top + dy);
    net_depthwise_row(layer, work->weights, rows, out);
    if (depthwise->adds_centre)
        net_add_row(out, net_ring_row(layer, work, y), layer->width * layer->out.channels);
}

static void net_run_layer(const struct net_layer *layer, const struct net_work *work)
{
    float gates[NET_MAX_CHANNELS] = {0};
    if (net_has_gate(layer))
        net_find_gates(layer, work, gates);

    int side = layer->depthwise.side, made = 0;
    if (side > 1)
        memset(work->rows->ring, 0,
               (size_t)((side + 1) * net_ring_row_floats(layer)) * sizeof(float));

    const struct net_map *map = &layer->out;
    for (int y = 0; y < map->height; y++) {
        float *out = net_map_row(work, map, y);
        if (side > 1)
            net_make_windowed_row(layer, work, gates, y, &made, out);
        else
            net_make_row(layer, work, gates, y, out);
        if (layer->residual.channels)
            net_add_row(out, net_map_row(work, &layer->residual, y), map->width * map->channels);
        if (map->row_sums != NET_NO_SUMS)
            net_sum_row(work, map, y);
    }
}

static void net_write_mask(const float *first_logits, const float *second_logits,
                           const struct image *mask)
{
    for (int top = 0; top < NET_HEIGHT; top += NET_BLOCK_HEIGHT) {
        uint8_t levels[NET_BLOCK_HEIGHT * NET_WIDTH];
        int start = net_logit_index(0, top);
        for (int i = 0; i < NET_BLOCK_HEIGHT * NET_WIDTH; i++)
            levels[i] = net_mask_level(first_logits[start + i], second_logits[start + i]);
        for (int dy = 0; dy < NET_BLOCK_HEIGHT; dy++) {
            uint8_t *row = image_row(mask, top + dy);
            for (int x = 0; x < NET_WIDTH; x += NET_BLOCK_WIDTH)
                memcpy(row + x, levels + net_logit_index(x, dy), NET_BLOCK_WIDTH);
        }
    }
}

static const struct net_loops all_net_loops = {net_run_layer, net_write_mask};

#endif
