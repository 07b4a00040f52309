/* The person network: one launch for each layer of ops/net_layer.h, for both networks at once.
 *
 * The network is so small that a large card spends its time waiting: for the next launch, and for
 * memory. So a layer's steps are all one kernel, whose blocks never wait for each other. A block
 * makes one group of channels for a band of whole rows, and repeats what it would otherwise need
 * from another block:
 *
 *   - It works out the layer's gates by itself, from the row sums that earlier layers left.
 *   - It runs the pointwise step for every row that its windows reach, into shared memory.
 *
 * No sum is ever split between threads, since that would change its order and so its bits. A thread
 * takes four neighbouring channels of a pixel, which are one load.
 */
#include "cuda/load.cuh"
#include "cuda/net_kernels.h"

enum { THREADS = 256, QUAD = 4, GROUP_QUADS = NET_CHANNEL_GROUP / QUAD };

/* ---- Four channels at a time ---- */

static __device__ float4 operator+(float4 a, float4 b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

static __device__ float4 operator*(float4 a, float4 b)
{
    return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w};
}

static __device__ float4 operator*(float4 a, float b)
{
    return {a.x * b, a.y * b, a.z * b, a.w * b};
}

static __device__ float4 activate(net_activation activation, float4 a)
{
    return {net_activate(activation, a.x), net_activate(activation, a.y),
            net_activate(activation, a.z), net_activate(activation, a.w)};
}

static __device__ float4 load_quad(const float *at)
{
    return *reinterpret_cast<const float4 *>(at);
}

/* Call use(k, load(k)) for each k below `count`, in order. Each term of a sum would otherwise wait
 * for its own load, which takes a hundred times as long as adding it. */
template <int BATCH, typename Load, typename Use>
static __device__ void in_batches(int count, Load load, Use use)
{
    for (int first = 0; first < count; first += BATCH) {
        decltype(load(0)) loaded[BATCH];
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            loaded[i] = load(min(first + i, count - 1));
#pragma unroll
        for (int i = 0; i < BATCH; i++)
            if (first + i < count)
                use(first + i, loaded[i]);
    }
}

/* ---- A block's share ---- */

struct share {
    const float *weights; /* of its network */
    float *maps;
    int channel;             /* the first of its group */
    int top, rows;           /* of the output */
    int tile_top, tile_rows; /* of the pointwise step, which may reach outside the map */

    __device__ float *pixel(const net_map &map, int x, int y) const
    {
        return maps + map.samples + (y * map.width + x) * map.channels;
    }
};

OP int rows_reached(const net_layer &layer, int rows)
{
    return (rows - 1) * layer.depthwise.stride + layer.depthwise.side;
}

/* Items run through the group's quads, then along a row, then down. */
struct item {
    int quad, x, row;

    __device__ item(int index, int width)
        : quad(index % GROUP_QUADS), x(index / GROUP_QUADS % width),
          row(index / GROUP_QUADS / width)
    {
    }
};

/* The group's columns of a table of weights with `channels` in each row. */
static __device__ void stage_weights(float4 (*to)[GROUP_QUADS], const float *table, int rows,
                                     int channels)
{
    for (int i = threadIdx.x; i < rows * GROUP_QUADS; i += THREADS)
        to[i / GROUP_QUADS][i % GROUP_QUADS] =
            load_quad(table + i / GROUP_QUADS * channels + i % GROUP_QUADS * QUAD);
}

/* ---- The gate, with a thread for each channel ---- */

static __device__ float mean_of(const share &block, const net_map &map, int channel)
{
    const float *row_sums = block.maps + map.row_sums + channel;
    float sum = 0;
    in_batches<18>(
        map.height, [&](int y) { return row_sums[y * map.channels]; },
        [&](int, float row_sum) { sum += row_sum; });
    return sum / (float)(map.width * map.height);
}

/* Every thread must call this. It returns output `threadIdx.x`, once all have read `values`. */
static __device__ float dense_step(const share &block, const net_dense &dense, const float *values)
{
    __syncthreads();
    float sum = 0;
    if ((int)threadIdx.x < dense.outputs) {
        const float *weights = block.weights + dense.weights + threadIdx.x;
        sum = weights[0];
        in_batches<32>(
            dense.inputs, [&](int k) { return weights[(1 + k) * dense.outputs]; },
            [&](int k, float weight) { sum = NET_ADD_PRODUCT(sum, values[k], weight); });
    }
    __syncthreads();
    return sum;
}

static __device__ void find_gates(const share &block, const net_layer &layer, float *gates)
{
    const net_gate &gate = layer.gate;
    int c = threadIdx.x;
    if (c < gate.source.channels) {
        float mean = mean_of(block, gate.source, c);
        gates[c] = layer.coarse.channels ? mean + mean_of(block, layer.coarse, c) : mean;
    }
    if (gate.squeeze.outputs) {
        float squeezed = dense_step(block, gate.squeeze, gates);
        if (c < gate.squeeze.outputs)
            gates[c] = net_relu(squeezed);
    }
    float excited = dense_step(block, gate.excite, gates);
    if (c < gate.excite.outputs)
        gates[c] = net_sigmoid(excited);
}

/* ---- Gathering, and the pointwise step ---- */

enum source { PICTURE, MAP, GATED_MAP, JOINED_MAPS };

static __device__ float4 doubled(const share &block, const net_map &map, int x, int y, int channel)
{
    int second_x = net_second_nearest(x, map.width), second_y = net_second_nearest(y, map.height);
    auto between_rows = [&](int column) {
        return NET_INTERPOLATE(load_quad(block.pixel(map, column, y / 2) + channel),
                               load_quad(block.pixel(map, column, second_y) + channel));
    };
    return NET_INTERPOLATE(between_rows(x / 2), between_rows(second_x));
}

/* `weights` points at this thread's quad of the staged biases. */
static __device__ float4 weigh_patch(const image &picture, const float4 *weights, int x, int y)
{
    float4 sum = *weights;
#pragma unroll NET_PATCH_ROW
    for (int k = 0; k < NET_PATCH_SIDE * NET_PATCH_ROW; k++) {
        int row = 2 * y + k / NET_PATCH_ROW, sample = 2 * x * 3 + k % NET_PATCH_ROW;
        float value =
            row < NET_HEIGHT && sample < 3 * NET_WIDTH ? image_row(&picture, row)[sample] : 0;
        sum = NET_ADD_PRODUCT(sum, weights[(1 + k) * GROUP_QUADS], value);
    }
    return sum;
}

template <source SOURCE>
static __device__ float4 weigh_channels(const share &block, const net_layer &layer,
                                        const float *gates, const float4 *weights, int x, int y)
{
    const float *in = block.pixel(layer.in, x, y);
    float4 sum = *weights;
    auto gather = [&](int quad) {
        float4 values = load_quad(in + quad * QUAD);
        if (SOURCE != MAP)
            values = values * load_quad(gates + quad * QUAD);
        if (SOURCE == JOINED_MAPS)
            values = values + doubled(block, layer.coarse, x, y, quad * QUAD);
        return values;
    };
    auto add = [&](int quad, float4 values) {
        const float4 *row = weights + (1 + quad * QUAD) * GROUP_QUADS;
        sum = NET_ADD_PRODUCT(sum, row[0], values.x);
        sum = NET_ADD_PRODUCT(sum, row[GROUP_QUADS], values.y);
        sum = NET_ADD_PRODUCT(sum, row[2 * GROUP_QUADS], values.z);
        sum = NET_ADD_PRODUCT(sum, row[3 * GROUP_QUADS], values.w);
    };
    constexpr int BATCH = SOURCE == JOINED_MAPS ? 2 : 8; /* joining takes five loads */
    in_batches<BATCH>(layer.in.channels / QUAD, gather, add);
    return sum;
}

/* ---- The depthwise step ---- */

template <int SIDE>
static __device__ float4 weigh_window(const net_layer &layer, const float4 *tile,
                                      const float4 (*weights)[GROUP_QUADS], item at)
{
    auto from_tile = [&](int x, int row) {
        bool is_inside = x >= 0 && x < layer.width;
        return is_inside ? tile[(row * layer.width + x) * GROUP_QUADS + at.quad] : float4{};
    };
    int stride = layer.depthwise.stride, lead = net_window_lead(SIDE, stride);
    float4 sum = weights[0][at.quad];
#pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++)
        sum = NET_ADD_PRODUCT(
            sum, from_tile(at.x * stride - lead + i % SIDE, at.row * stride + i / SIDE),
            weights[1 + i][at.quad]);
    sum = activate(layer.activation, sum);
    return layer.depthwise.adds_centre ? sum + from_tile(at.x, at.row + lead) : sum;
}

/* ---- The layer ---- */

/* `band` holds the block's output, [rows][width][NET_CHANNEL_GROUP]. */
static __device__ void sum_rows(const share &block, const net_map &map, const float *band)
{
    for (int i = threadIdx.x; i < block.rows * NET_CHANNEL_GROUP; i += THREADS) {
        int row = i / NET_CHANNEL_GROUP, c = i % NET_CHANNEL_GROUP;
        float sum = 0;
#pragma unroll 16
        for (int x = 0; x < map.width; x++)
            sum += band[(row * map.width + x) * NET_CHANNEL_GROUP + c];
        block.maps[map.row_sums + (block.top + row) * map.channels + block.channel + c] = sum;
    }
}

/* The grid is bands by channel groups by networks. */
static __device__ share share_of_block(const net_layer &layer, const net_buffers &buffers,
                                       int band_rows)
{
    share block;
    block.weights = buffers.weights + blockIdx.z * buffers.weight_floats;
    block.maps = buffers.maps + blockIdx.z * buffers.map_floats;
    block.channel = blockIdx.y * NET_CHANNEL_GROUP;
    block.top = blockIdx.x * band_rows;
    block.rows = min(band_rows, layer.out.height - block.top);
    int stride = layer.depthwise.stride;
    block.tile_top = block.top * stride - net_window_lead(layer.depthwise.side, stride);
    block.tile_rows = rows_reached(layer, block.rows);
    return block;
}

/* Asking for only two blocks on each multiprocessor leaves the registers that the batches need. */
template <source SOURCE>
static __global__ void __launch_bounds__(THREADS, 2)
    layer_kernel(net_layer layer, net_buffers buffers, image picture, int band_rows)
{
    __shared__ float4 pointwise[1 + NET_MAX_CHANNELS][GROUP_QUADS];
    __shared__ float4 depthwise[1 + NET_MAX_SIDE * NET_MAX_SIDE][GROUP_QUADS];
    __shared__ __align__(sizeof(float4)) float gates[NET_MAX_CHANNELS];
    extern __shared__ float4 tile[]; /* the pointwise step's rows, and then the band */

    const share block = share_of_block(layer, buffers, band_rows);
    const net_map &out = layer.out;
    const int side = layer.depthwise.side;
    stage_weights(pointwise, block.weights + layer.pointwise.weights + block.channel,
                  1 + layer.pointwise.inputs, out.channels);
    if (side > 1)
        stage_weights(depthwise, block.weights + layer.depthwise.weights + block.channel,
                      1 + side * side, out.channels);
    if (SOURCE == GATED_MAP || SOURCE == JOINED_MAPS)
        find_gates(block, layer, gates);
    __syncthreads();

    const int tile_items = block.tile_rows * layer.width * GROUP_QUADS;
    for (int i = threadIdx.x; i < tile_items; i += THREADS) {
        item at(i, layer.width);
        int y = block.tile_top + at.row;
        const float4 *weights = &pointwise[0][at.quad];
        if (y < 0 || y >= layer.height)
            tile[i] = float4{};
        else if (SOURCE == PICTURE)
            tile[i] = activate(layer.activation, weigh_patch(picture, weights, at.x, y));
        else
            tile[i] = activate(layer.activation,
                               weigh_channels<SOURCE>(block, layer, gates, weights, at.x, y));
    }
    __syncthreads();

    float4 *band = tile + tile_items;
    for (int i = threadIdx.x; i < block.rows * out.width * GROUP_QUADS; i += THREADS) {
        item at(i, out.width);
        int y = block.top + at.row, channel = block.channel + at.quad * QUAD;
        float4 result = side == 1   ? tile[i]
                        : side == 3 ? weigh_window<3>(layer, tile, depthwise, at)
                                    : weigh_window<5>(layer, tile, depthwise, at);
        if (layer.residual.channels)
            result = result + load_quad(block.pixel(layer.residual, at.x, y) + channel);
        *reinterpret_cast<float4 *>(block.pixel(out, at.x, y) + channel) = band[i] = result;
    }
    if (out.row_sums != NET_NO_SUMS) {
        __syncthreads();
        sum_rows(block, out, reinterpret_cast<const float *>(band));
    }
}

static __global__ void mask_kernel(const float *first_logits, const float *second_logits,
                                   image mask)
{
    int x = threadIdx.x, y = blockIdx.x, at = net_logit_index(x, y);
    image_row(&mask, y)[x] = net_mask_level(first_logits[at], second_logits[at]);
}

/* About an item for each thread, in bands of equal height. With a window there are at least two
 * rows, so that less of the pointwise step is repeated. */
static int rows_in_band(const net_layer &layer)
{
    int rows = max_int(THREADS / (layer.out.width * GROUP_QUADS), layer.depthwise.side > 1 ? 2 : 1);
    return divide_up(layer.out.height, divide_up(layer.out.height, rows));
}

void launch_net_layer(const net_layer *layer, const net_buffers *buffers, const image *picture,
                      cudaStream_t stream)
{
    auto kernel = net_reads_picture(layer) ? layer_kernel<PICTURE>
                  : layer->coarse.channels ? layer_kernel<JOINED_MAPS>
                  : net_has_gate(layer)    ? layer_kernel<GATED_MAP>
                                           : layer_kernel<MAP>;
    int rows = rows_in_band(*layer);
    dim3 grid(divide_up(layer->out.height, rows), layer->out.channels / NET_CHANNEL_GROUP,
              NET_COUNT);
    /* At most 24 KiB, which is half of what any card gives a block. */
    size_t pixels = rows_reached(*layer, rows) * layer->width + rows * layer->out.width;
    size_t shared_bytes = pixels * NET_CHANNEL_GROUP * sizeof(float);
    kernel<<<grid, THREADS, shared_bytes, stream>>>(*layer, *buffers, *picture, rows);
}

void launch_net_mask(const net_map *logits, const net_buffers *buffers, const image *mask,
                     cudaStream_t stream)
{
    const float *first = buffers->maps + logits->samples;
    mask_kernel<<<NET_HEIGHT, NET_WIDTH, 0, stream>>>(first, first + buffers->map_floats, *mask);
}

cudaError_t load_net_kernels(void)
{
    return load_kernels(layer_kernel<PICTURE>, layer_kernel<MAP>, layer_kernel<GATED_MAP>,
                        layer_kernel<JOINED_MAPS>, mask_kernel);
}
