/* PASS_BOX in device memory, at nearly the same cost for any window. One kernel slides a sum down
 * each column. The other takes running totals along each row, so that any span is one subtraction.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

constexpr int THREADS = 256;
constexpr int WARP = 32;

/* Sums of up to 255 rows, which fit 16 bits, for each sample of the image. */
struct column_sums {
    uint16_t *sums;
    size_t stride;
};

static size_t sums_stride(const image *in)
{
    return round_up((size_t)in->width * image_channels(in), ROW_ALIGNMENT);
}

size_t box_scratch_bytes(const image *in)
{
    return sums_stride(in) * in->height * sizeof(uint16_t);
}

constexpr int SEGMENT_ROWS = 16; // rows that one thread slides its sums down

/* A thread takes four samples, as two words that each hold two 16-bit sums. */
static __global__ void columns_kernel(image in, column_sums columns, int reach)
{
    int sample = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    if (sample >= in.width * image_channels(&in))
        return;
    uint2 sums = {0, 0};
    auto add = [&](int y, int sign) {
        uint32_t four = 0;
        if (y >= 0 && y < in.height)
            four = __ldg(reinterpret_cast<const uint32_t *>(image_row(&in, y) + sample));
        sums.x += sign * __byte_perm(four, 0, 0x4140);
        sums.y += sign * __byte_perm(four, 0, 0x4342);
    };

    int top = blockIdx.y * SEGMENT_ROWS;
#pragma unroll 16
    for (int y = top - reach; y < top + reach; y++)
        add(y, 1);
#pragma unroll
    for (int y = top; y < top + SEGMENT_ROWS; y++) {
        add(y + reach, 1);
        if (y < in.height)
            *reinterpret_cast<uint2 *>(columns.sums + y * columns.stride + sample) = sums;
        add(y - reach, -1);
    }
}

constexpr int PER_THREAD = 5; // odd, so that neighbouring threads use different memory banks
constexpr int TILE = THREADS * PER_THREAD;                 // columns that a block totals
constexpr int TILE_RESULTS = TILE - 2 * BOX_MAX_REACH - 2; // pixels whose windows lie within them

/* The sum of `value` over the threads before this one. */
static __device__ int sum_before(int value, int *warp_totals)
{
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
    int total = value;
    for (int distance = 1; distance < WARP; distance *= 2) {
        int other = __shfl_up_sync(0xffffffff, total, distance);
        total += lane >= distance ? other : 0;
    }
    if (lane == WARP - 1)
        warp_totals[warp] = total;
    __syncthreads();
    for (int i = 0; i < warp; i++)
        total += warp_totals[i];
    return total - value;
}

template <int CHANNELS>
static __global__ void rows_kernel(column_sums columns, image out, box window)
{
    __shared__ int totals[TILE * CHANNELS];
    __shared__ int warp_totals[CHANNELS][THREADS / WARP];
    const int y = blockIdx.y;
    const int left = blockIdx.x * TILE_RESULTS;
    const int first = left - window.reach_x - 1; // the column that totals[0] stands for

    const uint16_t *row = columns.sums + y * columns.stride;
    for (int i = threadIdx.x; i < TILE * CHANNELS; i += THREADS) {
        int sample = first * CHANNELS + i;
        totals[i] = sample >= 0 && sample < out.width * CHANNELS ? row[sample] : 0;
    }
    __syncthreads();

    for (int c = 0; c < CHANNELS; c++) {
        int *own = totals + threadIdx.x * PER_THREAD * CHANNELS + c;
        int sum = 0;
        for (int i = 0; i < PER_THREAD; i++)
            sum += own[i * CHANNELS];
        int total = sum_before(sum, warp_totals[c]);
        for (int i = 0; i < PER_THREAD; i++)
            own[i * CHANNELS] = total += own[i * CHANNELS];
    }
    __syncthreads();

    const int rows = box_span(y, window.reach_y, out.height);
    const int samples = min(TILE_RESULTS, out.width - left) * CHANNELS;
    for (int i = threadIdx.x; i < samples; i += THREADS) {
        int sum = totals[i + (2 * window.reach_x + 1) * CHANNELS] - totals[i];
        int count = rows * box_span(left + i / CHANNELS, window.reach_x, out.width);
        image_row(&out, y)[left * CHANNELS + i] = box_mean(sum, count);
    }
}

void launch_box(const task *work, void *scratch, cudaStream_t stream)
{
    const image &in = work->in;
    column_sums columns = {static_cast<uint16_t *>(scratch), sums_stride(&in)};
    int channels = image_channels(&in);

    constexpr int COLUMN_THREADS = 128;
    dim3 segments(divide_up(in.width * channels, 4 * COLUMN_THREADS),
                  divide_up(in.height, SEGMENT_ROWS));
    columns_kernel<<<segments, COLUMN_THREADS, 0, stream>>>(in, columns, work->with.box.reach_y);

    dim3 tiles(divide_up(in.width, TILE_RESULTS), in.height);
    auto kernel = channels == 1 ? rows_kernel<1> : rows_kernel<3>;
    kernel<<<tiles, THREADS, 0, stream>>>(columns, work->out[0], work->with.box);
}

cudaError_t load_box_kernels(void)
{
    return load_kernels(columns_kernel, rows_kernel<1>, rows_kernel<3>);
}
