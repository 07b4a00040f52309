#include "rule.h"

#include <stdlib.h>

struct network {
    const float *weights;
    float *maps;
};

static float *new_floats(int count)
{
    float *floats = calloc((size_t)count, sizeof *floats);
    if (!floats)
        abort();
    return floats;
}

static float sample(const struct network *net, const struct net_map *map, int x, int y, int c)
{
    return net->maps[map->samples + (y * map->width + x) * map->channels + c];
}

static float mean(const struct network *net, const struct net_map *map, int c)
{
    float total = 0;
    for (int y = 0; y < map->height; y++) {
        float row = 0;
        for (int x = 0; x < map->width; x++)
            row += sample(net, map, x, y, c);
        total += row;
    }
    return total / (float)(map->width * map->height);
}

static float weigh(const struct network *net, const struct net_dense *dense, const float *inputs,
                   int c)
{
    const float *weights = net->weights + dense->weights + c;
    float sum = weights[0];
    for (int k = 0; k < dense->inputs; k++)
        sum += inputs[k] * weights[(1 + k) * dense->outputs];
    return sum;
}

static void find_gates(const struct network *net, const struct net_layer *layer, float *gates)
{
    const struct net_gate *gate = &layer->gate;
    float means[NET_MAX_CHANNELS] = {0}, squeezed[NET_MAX_CHANNELS] = {0};
    for (int c = 0; c < gate->source.channels; c++)
        means[c] = mean(net, &gate->source, c);
    for (int c = 0; c < layer->coarse.channels; c++)
        means[c] += mean(net, &layer->coarse, c);
    for (int c = 0; c < gate->squeeze.outputs; c++)
        squeezed[c] = net_relu(weigh(net, &gate->squeeze, means, c));
    for (int c = 0; c < gate->excite.outputs; c++)
        gates[c] =
            net_sigmoid(weigh(net, &gate->excite, gate->squeeze.outputs ? squeezed : means, c));
}

static float doubled(const struct network *net, const struct net_map *map, int x, int y, int c)
{
    int columns[] = {x / 2, net_second_nearest(x, map->width)};
    float mixed[2];
    for (int i = 0; i < 2; i++)
        mixed[i] = 0.75f * sample(net, map, columns[i], y / 2, c) +
                   0.25f * sample(net, map, columns[i], net_second_nearest(y, map->height), c);
    return 0.75f * mixed[0] + 0.25f * mixed[1];
}

static float gather(const struct network *net, const struct net_layer *layer,
                    const struct net_picture *picture, const float *gates, int x, int y, int c)
{
    if (net_reads_picture(layer)) {
        int row = 2 * y + c / 9, column = 2 * x + c / 3 % 3;
        return row < NET_HEIGHT && column < NET_WIDTH ? picture->samples[row][column][c % 3] : 0;
    }
    float value = sample(net, &layer->in, x, y, c);
    if (net_has_gate(layer))
        value *= gates[c];
    return layer->coarse.channels ? value + doubled(net, &layer->coarse, x, y, c) : value;
}

static float *pointwise_step(const struct network *net, const struct net_layer *layer,
                             const struct net_picture *picture)
{
    float gates[NET_MAX_CHANNELS] = {0}, inputs[NET_MAX_CHANNELS] = {0};
    find_gates(net, layer, gates);
    float *map = new_floats(layer->width * layer->height * layer->out.channels), *next = map;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            for (int c = 0; c < layer->pointwise.inputs; c++)
                inputs[c] = gather(net, layer, picture, gates, x, y, c);
            for (int c = 0; c < layer->out.channels; c++)
                *next++ = net_activate(layer->activation, weigh(net, &layer->pointwise, inputs, c));
        }
    }
    return map;
}

static float depthwise_step(const struct network *net, const struct net_layer *layer,
                            const float *map, int x, int y, int c)
{
    int side = layer->depthwise.side, stride = layer->depthwise.stride;
    int channels = layer->out.channels, lead = (side - stride) / 2;
    float centre = map[(y * layer->width + x) * channels + c];
    if (side == 1)
        return centre;
    const float *weights = net->weights + layer->depthwise.weights + c;
    float sum = weights[0];
    for (int i = 0; i < side * side; i++) {
        int column = x * stride - lead + i % side, row = y * stride - lead + i / side;
        bool is_inside = column >= 0 && column < layer->width && row >= 0 && row < layer->height;
        float value = is_inside ? map[(row * layer->width + column) * channels + c] : 0;
        sum += value * weights[(1 + i) * channels];
    }
    sum = net_activate(layer->activation, sum);
    return layer->depthwise.adds_centre ? sum + centre : sum;
}

static void run_layer(const struct network *net, const struct net_layer *layer,
                      const struct net_picture *picture)
{
    const struct net_map *out = &layer->out;
    float *wide = pointwise_step(net, layer, picture);
    float *next = net->maps + out->samples;
    for (int y = 0; y < out->height; y++) {
        for (int x = 0; x < out->width; x++) {
            for (int c = 0; c < out->channels; c++, next++) {
                *next = depthwise_step(net, layer, wide, x, y, c);
                if (layer->residual.channels)
                    *next += sample(net, &layer->residual, x, y, c);
            }
        }
    }
    free(wide);
}

void rule_answer(const struct model *model, const struct net_picture *picture,
                 struct net_answer *answer)
{
    const struct net_graph *graph = model_graph(model);
    for (int n = 0; n < NET_COUNT; n++) {
        struct network net = {model_weights(model, n), new_floats(graph->memory_floats)};
        for (int i = 0; i < NET_LAYERS; i++)
            run_layer(&net, &graph->layers[i], picture);
        memcpy(answer->logits[n], net.maps + net_graph_logits(graph)->samples,
               sizeof answer->logits[n]);
        free(net.maps);
    }
    for (int y = 0; y < NET_HEIGHT; y++) {
        for (int x = 0; x < NET_WIDTH; x++) {
            int at = net_logit_index(x, y);
            answer->mask.levels[y][x] =
                net_mask_level(answer->logits[0][at], answer->logits[1][at]);
        }
    }
}
