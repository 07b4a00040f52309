/* The network is a MobileNetV3 encoder, which halves the picture four times, and a decoder, which
 * doubles it again and at each size looks back at the encoder's map.
 *
 * The model's files spell this out as 136 operators. Only two known files are ever accepted, so the
 * layers are stated here, already fused, and the files give just the weights. One step is moved:
 * the files double a map and then reduce its channels. Both are linear, so here the reduction comes
 * first, on a quarter of the pixels.
 */
#include "net/graph.h"

enum { NONE = -1, CACHE_LINE_FLOATS = 16 };

/* A layer's sources are the numbers of earlier layers. */
struct outline {
    int in, coarse, residual, gate_source;
    int squeezed; /* channels inside the gate */
    int channels, side, stride;
    bool adds_centre;
    enum net_activation activation;
};

struct outlines {
    struct outline layers[NET_LAYERS];
    int count;
};

/* ---- The architecture ---- */

/* A pointwise layer that reads the one before. */
static struct outline *add_layer(struct outlines *net, int channels, enum net_activation activation)
{
    struct outline *layer = &net->layers[net->count];
    *layer = (struct outline){.in = net->count - 1,
                              .coarse = NONE,
                              .residual = NONE,
                              .gate_source = NONE,
                              .channels = channels,
                              .side = 1,
                              .stride = 1,
                              .activation = activation};
    net->count++;
    return layer;
}

static const struct encoder_block {
    int expanded, side, stride, squeezed, channels;
    enum net_activation activation;
} encoder[] = {
    {16, 3, 2, 8, 16, NET_RELU},         {72, 3, 2, 0, 24, NET_RELU},
    {88, 3, 1, 0, 24, NET_RELU},         {96, 5, 2, 24, 32, NET_HARD_SWISH},
    {128, 5, 1, 32, 32, NET_HARD_SWISH}, {128, 5, 1, 32, 32, NET_HARD_SWISH},
    {96, 5, 1, 24, 32, NET_HARD_SWISH},  {96, 5, 1, 24, 32, NET_HARD_SWISH},
};

static void add_encoder_block(struct outlines *net, const struct encoder_block *block)
{
    struct outline *expand = add_layer(net, block->expanded, block->activation);
    expand->side = block->side;
    expand->stride = block->stride;

    struct outline *project = add_layer(net, block->channels, NET_LINEAR);
    project->gate_source = block->squeezed ? project->in : NONE;
    project->squeezed = block->squeezed;
    project->residual = block->stride == 1 ? expand->in : NONE;
}

/* Joins the layer before, doubled, to the encoder's layer `skip`. */
static void add_decoder_block(struct outlines *net, int skip, int channels_out)
{
    int channels = net->layers[skip].channels;
    struct outline *join = add_layer(net, channels, NET_RELU);
    join->coarse = join->in;
    join->in = join->gate_source = skip;
    join->squeezed = channels;
    join->side = 3;
    join->adds_centre = true;

    add_layer(net, channels_out, NET_LINEAR);
}

static void outline_network(struct outlines *net)
{
    add_layer(net, 16, NET_HARD_SWISH);

    int skips[3], skip_count = 0; /* the last layer of each size but the smallest */
    for (size_t i = 0; i < sizeof encoder / sizeof *encoder; i++) {
        if (encoder[i].stride == 2)
            skips[skip_count++] = net->count - 1;
        add_encoder_block(net, &encoder[i]);
    }

    int encoded = net->count - 1;
    add_layer(net, 128, NET_RELU);
    add_layer(net, 24, NET_LINEAR)->gate_source = encoded;

    add_decoder_block(net, skips[2], 16);
    add_decoder_block(net, skips[1], 16);
    add_decoder_block(net, skips[0], NET_BLOCK_WIDTH * NET_BLOCK_HEIGHT);
}

/* ---- Sizes and places ---- */

static int take_floats(int *used, int count)
{
    int place = *used;
    *used += (int)round_up((size_t)count, CACHE_LINE_FLOATS);
    return place;
}

static struct net_dense place_dense(struct net_graph *graph, int inputs, int outputs)
{
    return (struct net_dense){inputs, outputs,
                              take_floats(&graph->weight_floats, (1 + inputs) * outputs)};
}

static struct net_map map_of(const struct net_graph *graph, int layer)
{
    return layer == NONE ? (struct net_map){0} : graph->layers[layer].out;
}

/* With its row sums, which follow the samples. */
static int map_floats(const struct net_map *map)
{
    int floats = (map->width + 1) * map->height * map->channels;
    return (int)round_up((size_t)floats, CACHE_LINE_FLOATS);
}

static bool is_averaged(const struct outlines *net, int layer)
{
    for (int i = layer + 1; i < NET_LAYERS; i++)
        if (net->layers[i].gate_source == layer || net->layers[i].coarse == layer)
            return true;
    return false;
}

static bool is_read_from(const struct outlines *net, int layer, int first_reader)
{
    for (int i = first_reader; i < NET_LAYERS; i++) {
        const struct outline *reader = &net->layers[i];
        if (reader->in == layer || reader->coarse == layer || reader->residual == layer ||
            reader->gate_source == layer)
            return true;
    }
    return false;
}

/* The first gap among the maps that are still needed. Memory that was just used is in the cache. */
static int place_map(const struct net_graph *graph, const struct outlines *net, int layer,
                     int floats)
{
    int place = 0;
    for (int i = 0; i < layer; i++) {
        const struct net_map *other = &graph->layers[i].out;
        int end = other->samples + map_floats(other);
        if (place < end && other->samples < place + floats && is_read_from(net, i, layer)) {
            place = end;
            i = -1; /* the new place must clear the earlier maps too */
        }
    }
    return place;
}

static void build_layer(struct net_graph *graph, const struct outlines *net, int index)
{
    const struct outline *outline = &net->layers[index];
    struct net_layer *layer = &graph->layers[index];
    layer->in = map_of(graph, outline->in);
    layer->coarse = map_of(graph, outline->coarse);
    layer->residual = map_of(graph, outline->residual);
    layer->activation = outline->activation;

    /* The last layer makes only 4 logits from a pixel. Two pixels as one fill a channel group. */
    if (index == NET_LAYERS - 1) {
        layer->in.width /= 2;
        layer->in.channels *= 2;
    }
    bool is_first = net_reads_picture(layer);
    layer->width = is_first ? NET_WIDTH / 2 : layer->in.width;
    layer->height = is_first ? NET_HEIGHT / 2 : layer->in.height;
    int inputs = is_first ? NET_PATCH_SIDE * NET_PATCH_ROW : layer->in.channels;
    layer->pointwise = place_dense(graph, inputs, outline->channels);

    if (outline->gate_source != NONE) {
        struct net_gate *gate = &layer->gate;
        gate->source = map_of(graph, outline->gate_source);
        int means = gate->source.channels;
        gate->squeeze = place_dense(graph, means, outline->squeezed);
        gate->excite = place_dense(graph, outline->squeezed ? outline->squeezed : means, inputs);
    }

    int side = outline->side, stride = outline->stride;
    int window_floats = side > 1 ? (1 + side * side) * outline->channels : 0;
    layer->depthwise = (struct net_depthwise){
        side, stride, take_floats(&graph->weight_floats, window_floats), outline->adds_centre};

    struct net_map *out = &layer->out;
    *out = (struct net_map){layer->width / stride, layer->height / stride, outline->channels, 0,
                            NET_NO_SUMS};
    out->samples = place_map(graph, net, index, map_floats(out));
    if (is_averaged(net, index))
        out->row_sums = out->samples + out->width * out->height * out->channels;
    graph->memory_floats = max_int(graph->memory_floats, out->samples + map_floats(out));
}

void net_graph_build(struct net_graph *graph)
{
    struct outlines net = {0};
    outline_network(&net);
    *graph = (struct net_graph){0};
    for (int i = 0; i < NET_LAYERS; i++)
        build_layer(graph, &net, i);
}
