/* The numbers below are those of TensorFlow Lite's schema.fbs. In the model's files each weight is
 * a 16-bit float, and reaches its convolution through a DEQUANTIZE operator.
 */
#include "net/tflite.h"

#include "net/flatbuffer.h"

enum { MODEL_OPERATOR_CODES = 1, MODEL_SUBGRAPHS = 2, MODEL_BUFFERS = 4 };
enum { SUBGRAPH_TENSORS = 0, SUBGRAPH_OPERATORS = 3 };
enum { OPERATOR_CODE_INDEX = 0, OPERATOR_INPUTS = 1, OPERATOR_OUTPUTS = 2 };
enum { TENSOR_SHAPE = 0, TENSOR_TYPE = 1, TENSOR_BUFFER = 2 };
enum { CODE_BUILTIN = 0, BUFFER_DATA = 0, TYPE_FLOAT16 = 1 };

/* The model's one custom operator is a transposed convolution. */
enum operator_code { CONV_2D = 3, DEPTHWISE_CONV_2D = 4, DEQUANTIZE = 6, CUSTOM = 32 };

enum { MAX_TENSORS = 512 };

#define DAMAGED "is cut short or damaged"
#define OTHER_NETWORK "holds another network"

struct reader {
    struct flatbuffer file;
    struct flat_vector codes, buffers, tensors, operators;
    uint32_t next_operator;
    struct flat_table stored[MAX_TENSORS]; /* for what DEQUANTIZE makes, the tensor that it reads */
    float *weights;
};

/* The 16-bit floats of one convolution, within the file. */
struct convolution {
    const uint8_t *filter, *biases;
};

/* With its bits moved into place, a half is a float that is too small by the difference of the two
 * exponents' biases. That holds for subnormal numbers too, and makes infinities finite. */
static float half_at(const uint8_t *halves, int index)
{
    int half = halves[2 * index] | halves[2 * index + 1] << 8;
    float size = net_float((half & 0x7fff) << 13) * 0x1p112f;
    return net_float(net_bits(size) | (half & 0x8000 ? INT32_MIN : 0));
}

/* NULL unless the tensor is a constant of just this shape. */
static const uint8_t *find_halves(struct reader *reader, uint32_t index, const int shape[],
                                  uint32_t rank)
{
    if (index >= MAX_TENSORS || !reader->stored[index].at)
        return NULL;
    struct flat_table tensor = reader->stored[index];
    struct flat_vector lengths = flat_vector(tensor, TENSOR_SHAPE, 4);
    if (lengths.count != rank || flat_number(tensor, TENSOR_TYPE, 1) != TYPE_FLOAT16)
        return NULL;
    uint32_t bytes = 2;
    for (uint32_t i = 0; i < rank; i++) {
        if (flat_number_at(lengths, i) != (uint32_t)shape[i])
            return NULL;
        bytes *= (uint32_t)shape[i];
    }
    struct flat_table buffer =
        flat_table_at(reader->buffers, flat_number(tensor, TENSOR_BUFFER, 4));
    struct flat_vector data = flat_vector(buffer, BUFFER_DATA, 1);
    return data.count >= bytes ? reader->file.bytes + data.at : NULL;
}

/* Go on to the next convolution, and return its code and its inputs; or 0 if there is none. */
static uint32_t next_convolution(struct reader *reader, struct flat_vector *inputs)
{
    while (reader->next_operator < reader->operators.count && !reader->file.is_damaged) {
        struct flat_table step = flat_table_at(reader->operators, reader->next_operator++);
        uint32_t code_index = flat_number(step, OPERATOR_CODE_INDEX, 4);
        uint32_t code = flat_number(flat_table_at(reader->codes, code_index), CODE_BUILTIN, 1);
        *inputs = flat_vector(step, OPERATOR_INPUTS, 4);
        if (code == CONV_2D || code == DEPTHWISE_CONV_2D || code == CUSTOM)
            return code;
        if (code != DEQUANTIZE)
            continue;
        uint32_t made = flat_number_at(flat_vector(step, OPERATOR_OUTPUTS, 4), 0);
        if (made < MAX_TENSORS)
            reader->stored[made] = flat_table_at(reader->tensors, flat_number_at(*inputs, 0));
    }
    return 0;
}

/* The next convolution must be of this kind, with a filter of [count][side][side][depth]. */
static bool expect(struct reader *reader, enum operator_code code, int count, int side, int depth,
                   struct convolution *found)
{
    struct flat_vector inputs;
    if (next_convolution(reader, &inputs) != code)
        return false;
    int biases = code == DEPTHWISE_CONV_2D ? depth : count;
    found->filter =
        find_halves(reader, flat_number_at(inputs, 1), (int[]){count, side, side, depth}, 4);
    found->biases = find_halves(reader, flat_number_at(inputs, 2), &biases, 1);
    return found->filter && found->biases;
}

static void copy_halves(float *to, const uint8_t *halves, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = half_at(halves, i);
}

/* ---- From the file's order of weights to that of ops/net_layer.h ---- */

static bool read_dense(struct reader *reader, const struct net_dense *dense)
{
    struct convolution found;
    if (!dense->outputs)
        return true;
    if (!expect(reader, CONV_2D, dense->outputs, 1, dense->inputs, &found))
        return false;
    float *biases = reader->weights + dense->weights, *weights = biases + dense->outputs;
    copy_halves(biases, found.biases, dense->outputs);
    for (int in = 0; in < dense->inputs; in++)
        for (int out = 0; out < dense->outputs; out++)
            *weights++ = half_at(found.filter, out * dense->inputs + in);
    return true;
}

/* The file expects RGB from 0 to 1. These weights take BGR from 0 to 255. */
static bool read_first(struct reader *reader, const struct net_dense *dense)
{
    struct convolution found;
    if (!expect(reader, CONV_2D, dense->outputs, NET_PATCH_SIDE, 3, &found))
        return false;
    float *biases = reader->weights + dense->weights, *weights = biases + dense->outputs;
    copy_halves(biases, found.biases, dense->outputs);
    for (int in = 0; in < dense->inputs; in++) {
        int as_rgb = in / 3 * 3 + (2 - in % 3);
        for (int out = 0; out < dense->outputs; out++)
            *weights++ = half_at(found.filter, out * dense->inputs + as_rgb) / 255;
    }
    return true;
}

/* The file makes 2x2 logits from each pixel. The layer takes two pixels as one, so each logit has
 * weights for its own pixel and zeros for the other. */
static bool read_last(struct reader *reader, const struct net_dense *dense)
{
    struct convolution found;
    int depth = dense->inputs / 2;
    if (!expect(reader, CUSTOM, 1, 2, depth, &found))
        return false;
    float *biases = reader->weights + dense->weights, *weights = biases + dense->outputs;
    for (int out = 0; out < dense->outputs; out++) {
        int x = out % NET_BLOCK_WIDTH, y = out / NET_BLOCK_WIDTH;
        biases[out] = half_at(found.biases, 0);
        for (int in = 0; in < depth; in++)
            weights[(x / 2 * depth + in) * dense->outputs + out] =
                half_at(found.filter, (y * 2 + x % 2) * depth + in);
    }
    return true;
}

static bool read_depthwise(struct reader *reader, const struct net_depthwise *depthwise,
                           int channels)
{
    struct convolution found;
    int side = depthwise->side;
    if (side == 1)
        return true;
    if (!expect(reader, DEPTHWISE_CONV_2D, 1, side, channels, &found))
        return false;
    float *biases = reader->weights + depthwise->weights;
    copy_halves(biases, found.biases, channels);
    copy_halves(biases + channels, found.filter, side * side * channels);
    return true;
}

static bool read_layers(struct reader *reader, const struct net_layer layers[NET_LAYERS])
{
    if (!read_first(reader, &layers[0].pointwise))
        return false;
    for (const struct net_layer *layer = &layers[1]; layer < &layers[NET_LAYERS - 1]; layer++)
        if (!read_dense(reader, &layer->gate.squeeze) || !read_dense(reader, &layer->gate.excite) ||
            !read_dense(reader, &layer->pointwise) ||
            !read_depthwise(reader, &layer->depthwise, layer->out.channels))
            return false;
    struct flat_vector inputs;
    return read_last(reader, &layers[NET_LAYERS - 1].pointwise) &&
           !next_convolution(reader, &inputs);
}

const char *tflite_read_weights(const uint8_t *bytes, size_t size, const struct net_graph *graph,
                                float *weights)
{
    if (size < 8 || memcmp(bytes + 4, "TFL3", 4) != 0)
        return "is not a TensorFlow Lite model";

    struct reader reader = {.file = {bytes, size, false}, .weights = weights};
    struct flat_table model = flat_root(&reader.file);
    struct flat_table subgraph = flat_table_at(flat_vector(model, MODEL_SUBGRAPHS, 4), 0);
    reader.codes = flat_vector(model, MODEL_OPERATOR_CODES, 4);
    reader.buffers = flat_vector(model, MODEL_BUFFERS, 4);
    reader.tensors = flat_vector(subgraph, SUBGRAPH_TENSORS, 4);
    reader.operators = flat_vector(subgraph, SUBGRAPH_OPERATORS, 4);

    memset(weights, 0, (size_t)graph->weight_floats * sizeof *weights);
    bool matches = read_layers(&reader, graph->layers);
    return reader.file.is_damaged ? DAMAGED : matches ? NULL : OTHER_NETWORK;
}
