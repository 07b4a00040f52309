/* It holds only what the reader looks at. To keep it small, every tensor has the same buffer. */
#include "stand_in.h"

#include <stdlib.h>

enum { CONV, DEPTHWISE, TRANSPOSED, DEQUANTIZE, KINDS };
enum { MAX_CONVOLUTIONS = 4 * NET_LAYERS, MAX_HALVES = 128 * 32 };

struct convolution {
    uint32_t kind, filter[4], biases;
};

static int add_dense(struct convolution *next, const struct net_dense *dense)
{
    uint32_t outputs = (uint32_t)dense->outputs;
    *next = (struct convolution){CONV, {outputs, 1, 1, (uint32_t)dense->inputs}, outputs};
    return outputs > 0;
}

static uint32_t list_convolutions(struct convolution list[MAX_CONVOLUTIONS])
{
    struct net_graph graph;
    net_graph_build(&graph);
    struct convolution *next = list;
    *next++ = (struct convolution){CONV, {16, 3, 3, 3}, 16};
    for (int i = 1; i < NET_LAYERS - 1; i++) {
        const struct net_layer *layer = &graph.layers[i];
        next += add_dense(next, &layer->gate.squeeze);
        next += add_dense(next, &layer->gate.excite);
        next += add_dense(next, &layer->pointwise);
        uint32_t side = (uint32_t)layer->depthwise.side, channels = (uint32_t)layer->out.channels;
        if (side > 1)
            *next++ = (struct convolution){DEPTHWISE, {1, side, side, channels}, channels};
    }
    *next++ = (struct convolution){TRANSPOSED, {1, 2, 2, 16}, 1};
    return (uint32_t)(next - list);
}

/* ---- FlatBuffers, written front to back. A slot is a word that will point at what follows. ----
 */

enum { VTABLE_AT = 8, MAX_FIELDS = 6 };

static void set_word(struct stand_in *file, size_t at, uint32_t word)
{
    if (at + 4 > sizeof file->bytes)
        abort();
    for (size_t i = 0; i < 4; i++)
        file->bytes[at + i] = (uint8_t)(word >> 8 * i);
}

static void append(struct stand_in *file, uint32_t word)
{
    set_word(file, file->size, word);
    file->size += 4;
}

/* A word that `slot` points at, and then `count` words, whose place is returned. */
static size_t add_words(struct stand_in *file, size_t slot, uint32_t head, uint32_t count,
                        const uint32_t *words)
{
    set_word(file, slot, (uint32_t)(file->size - slot));
    append(file, head);
    size_t first = file->size;
    for (uint32_t i = 0; i < count; i++)
        append(file, words ? words[i] : 0);
    return first;
}

static size_t add_vector(struct stand_in *file, size_t slot, uint32_t count, const uint32_t *words)
{
    return add_words(file, slot, count, count, words);
}

/* All tables share a vtable, by which each field is the next word. */
static size_t add_table(struct stand_in *file, size_t slot, uint32_t count, const uint32_t *fields)
{
    return add_words(file, slot, (uint32_t)file->size - VTABLE_AT, count, fields);
}

static size_t nth(size_t first, uint32_t index)
{
    return first + 4 * (size_t)index;
}

static void add_header(struct stand_in *file)
{
    memcpy(file->bytes + 4, "TFL3", 4);
    file->size = VTABLE_AT;
    append(file, (4 + 2 * MAX_FIELDS) | (4 + 4 * MAX_FIELDS) << 16);
    for (uint32_t field = 0; field < MAX_FIELDS; field += 2)
        append(file, (4 + 4 * field) | (8 + 4 * field) << 16);
}

/* ---- The model ---- */

static void add_tensor(struct stand_in *file, size_t slot, uint32_t rank, const uint32_t *shape)
{
    enum { FLOAT16 = 1 };
    add_vector(file, add_table(file, slot, 3, (uint32_t[]){0, FLOAT16, 0}), rank, shape);
}

static void add_operator(struct stand_in *file, size_t slot, uint32_t kind, uint32_t input_count,
                         const uint32_t *inputs, uint32_t output)
{
    size_t fields = add_table(file, slot, 3, (uint32_t[]){kind, 0, 0});
    add_vector(file, nth(fields, 1), input_count, inputs);
    add_vector(file, nth(fields, 2), 1, &output);
}

static void add_subgraph(struct stand_in *file, size_t slot)
{
    struct convolution list[MAX_CONVOLUTIONS];
    uint32_t count = list_convolutions(list), stored = 2 * count;
    size_t fields = add_table(file, slot, 4, NULL);
    size_t tensors = add_vector(file, nth(fields, 0), stored, NULL);
    size_t operators = add_vector(file, nth(fields, 3), 3 * count, NULL);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t filter = 2 * i, biases = 2 * i + 1;
        add_tensor(file, nth(tensors, filter), 4, list[i].filter);
        add_tensor(file, nth(tensors, biases), 1, &list[i].biases);
        add_operator(file, nth(operators, 3 * i), DEQUANTIZE, 1, &filter, stored + filter);
        add_operator(file, nth(operators, 3 * i + 1), DEQUANTIZE, 1, &biases, stored + biases);
        add_operator(file, nth(operators, 3 * i + 2), list[i].kind, 3,
                     (uint32_t[]){0, stored + filter, stored + biases}, 0);
    }
}

/* Two halves, each of either sign and between 1/8 and 1/2 in size. With those the signal neither
 * dies away nor overflows. */
static uint32_t random_halves(uint32_t *state)
{
    uint32_t halves = 0;
    for (int i = 0; i < 2; i++) {
        *state = *state * 1664525 + 1013904223;
        halves = halves << 16 | (*state >> 16 & 0x87ff) | 0x3000;
    }
    return halves;
}

void stand_in_write(struct stand_in *file, uint32_t seed)
{
    static const uint32_t builtin_codes[KINDS] = {3, 4, 32, 6};
    add_header(file);
    size_t model = add_table(file, 0, 5, NULL);
    size_t codes = add_vector(file, nth(model, 1), KINDS, NULL);
    for (uint32_t i = 0; i < KINDS; i++)
        add_table(file, nth(codes, i), 1, &builtin_codes[i]);
    add_subgraph(file, add_vector(file, nth(model, 2), 1, NULL));

    size_t buffer = add_table(file, add_vector(file, nth(model, 4), 1, NULL), 1, NULL);
    add_words(file, buffer, 2 * MAX_HALVES, 0, NULL);
    for (int i = 0; i < MAX_HALVES / 2; i++)
        append(file, random_halves(&seed));
}
