/* The passes that need no teamwork between threads: each thread makes one pixel of the result.
 * Their byte-wide reads are cheap in the GPU's own memory, where the fast path keeps their input.
 */
#include "cuda/load.cuh"
#include "cuda/tile.cuh"

static __device__ void colour_pixel(const task &work, int x, int y, uint8_t *out)
{
    store_bgr(out, 0, unpack_colour(work.in.format, work.with.yuv, source_rows_at(&work.in, y), x));
}

template <int CHANNELS>
static __device__ void remap_pixel(const task &work, int x, int y, uint8_t *out)
{
    memcpy(out, remap_source(&work.with.remap, &work.in, x, y), CHANNELS);
}

template <int CHANNELS>
static __device__ void resampled_pixel(const task &work, int x, int y, uint8_t *out)
{
    const resample &axis = work.with.resample;
    const uint8_t *origin =
        axis.vertical ? work.in.planes[0] + x * CHANNELS : image_row(&work.in, axis.first_row + y);
    resample_pixel(resample_run(&axis, work.constants, axis.vertical ? y : x), axis.taps, origin,
                   axis.vertical ? work.in.strides[0] : CHANNELS, CHANNELS, out);
}

template <int CHANNELS>
static __device__ void point_pixel(const task &work, int x, int y, uint8_t *out)
{
    const uint8_t *row = image_row(&work.in, y);
    bgr pixel = CHANNELS == 3 ? load_bgr(row, x) : make_bgr(row[x], row[x], row[x]);
    // Unrolled, the steps are read in place among the kernel's parameters and not copied first.
#pragma unroll
    for (int i = 0; i < MAX_POINT_STEPS; i++) {
        if (i == work.with.point.count)
            break;
        const point_step &step = work.with.point.steps[i];
        const point_context at = point_context_for(&step, work.constants, &work.in, work.aux, y);
        pixel = point_apply(step.kind, &step, at, x, pixel);
    }
    if (image_channels(&work.out[0]) == 3)
        store_bgr(out, 0, pixel);
    else
        *out = pixel.b;
}

template <int CHANNELS>
static __device__ const uint8_t *nearest_pixel(const image &in, int x, int y)
{
    return image_row(&in, clamp_int(y, 0, in.height - 1)) +
           clamp_int(x, 0, in.width - 1) * CHANNELS;
}

template <int CHANNELS, stencil_kind KIND>
static __device__ void stencil_pixel(const task &work, int x, int y, uint8_t *out)
{
    const int side = stencil_side(KIND);
    uint8_t pixel[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        uint8_t window[MAX_STENCIL_SIDE * MAX_STENCIL_SIDE];
#pragma unroll
        for (int k = 0; k < side * side; k++)
            window[k] = nearest_pixel<CHANNELS>(work.in, x + k % side - side / 2,
                                                y + k / side - side / 2)[c];
        pixel[c] = stencil_apply(KIND, &work.with.stencil, window);
    }
    memcpy(out, pixel, CHANNELS);
}

template <int CHANNELS, line_kind KIND>
static __device__ void line_pixel(const task &work, int x, int y, uint8_t *out)
{
    const line &window = work.with.line;
    const uint8_t *start =
        window.vertical ? work.in.planes[0] + x * CHANNELS : image_row(&work.in, y);
    const unsigned step = window.vertical ? work.in.strides[0] : CHANNELS;
    const int last = (window.vertical ? work.in.height : work.in.width) - 1;
    const int middle = (window.vertical ? y : x) - window.grow;
    auto sample = [&](int distance) {
        return start +
               (size_t)(unsigned)clamp_int(middle + distance * window.spacing, 0, last) * step;
    };

    uint8_t centre[CHANNELS];
    line_sum sums[CHANNELS];
    for (int c = 0; c < CHANNELS; c++) {
        centre[c] = sample(0)[c];
        sums[c] = line_start(KIND, centre[c], line_setting(KIND, &window, work.constants, 0));
    }
    for (int distance = 1; distance <= window.reach; distance++) {
        const uint8_t *a = sample(-distance);
        const uint8_t *b = sample(distance);
        uint16_t setting = line_setting(KIND, &window, work.constants, distance);
        for (int c = 0; c < CHANNELS; c++)
            sums[c] = line_add(KIND, sums[c], centre[c], a[c], b[c], setting);
    }
    for (int c = 0; c < CHANNELS; c++)
        out[c] = line_finish(KIND, sums[c], centre[c], window.reach);
}

/* A pack only waits for the bus, and a filter only computes. In one kernel each hides the other. */
static __device__ __forceinline__ void pack_results(const tile_packing &packing, tile_plane results,
                                                    int channels)
{
    pack with = packing.with;
    with.x = blockIdx.x * TILE_WIDTH;
    with.y = blockIdx.y * TILE_HEIGHT;
    with.width = min(TILE_WIDTH, with.width - with.x);
    with.height = min(TILE_HEIGHT, with.height - with.y);
    component in[COMPONENTS];
#pragma unroll
    for (int c = 0; c < COMPONENTS; c++)
        in[c] = {reinterpret_cast<uint8_t *>(results) + min(c, channels - 1), sizeof results[0],
                 channels, 0, 0};
    pack_tile(packing, with, in);
}

template <void (*MAKE_PIXEL)(const task &, int, int, uint8_t *)>
static __global__ void pixel_kernel(task work, tile_packing packing)
{
    __shared__ tile_plane results;
    const image &out = work.out[0];
    const int channels = image_channels(&out);
    const int x = blockIdx.x * TILE_WIDTH + threadIdx.x;
    const int y = blockIdx.y * TILE_HEIGHT + threadIdx.y;

    // Threads beyond the picture repeat its edge, which fills the row's padding.
    MAKE_PIXEL(work, min(x, out.width - 1), min(y, out.height - 1),
               reinterpret_cast<uint8_t *>(results[threadIdx.y]) + threadIdx.x * channels);
    __syncthreads();
    write_tile(results, out.planes[0], out.strides[0], out.height, TILE_WIDTH * channels,
               TILE_HEIGHT, 0);
    if (packing.components)
        pack_results(packing, results, channels);
}

/* Down a column every byte is resampled alike, whichever channel it is. So this thread makes a
 * whole chunk, with one wide read for each row in place of sixteen narrow ones. */
static __global__ void resample_down_kernel(task work, int row_bytes)
{
    const int offset = (blockIdx.x * blockDim.x + threadIdx.x) * CHUNK_BYTES, y = blockIdx.y;
    if (offset >= row_bytes)
        return;
    const resample &axis = work.with.resample;
    const int32_t *run = resample_run(&axis, work.constants, y);
    uint8_t bytes[CHUNK_BYTES];
    int sums[CHUNK_BYTES] = {};
    for (int i = 0; i < axis.taps; i++) {
        const uint4 chunk =
            *reinterpret_cast<const uint4 *>(image_row(&work.in, run[0] + i) + offset);
        const int weight = run[1 + i];
        memcpy(bytes, &chunk, CHUNK_BYTES);
#pragma unroll
        for (int k = 0; k < CHUNK_BYTES; k++)
            sums[k] += weight * bytes[k];
    }
#pragma unroll
    for (int k = 0; k < CHUNK_BYTES; k++)
        bytes[k] = resample_round(sums[k]);
    uint4 result;
    memcpy(&result, bytes, CHUNK_BYTES);
    *reinterpret_cast<uint4 *>(image_row(&work.out[0], y) + offset) = result;
}

/* False for an input that does not lie in whole chunks, or a result too small to fill the GPU. */
static bool launch_resample_down(const task *work, cudaStream_t stream)
{
    constexpr int THREADS = 128, FEWEST_ROWS = 32;
    const image &in = work->in, &out = work->out[0];
    if (reinterpret_cast<uintptr_t>(in.planes[0]) % CHUNK_BYTES ||
        in.strides[0] != out.strides[0] || out.height < FEWEST_ROWS)
        return false;
    const int row_bytes = out.width * image_channels(&out);
    const dim3 grid(divide_up(row_bytes, THREADS * CHUNK_BYTES), out.height);
    resample_down_kernel<<<grid, THREADS, 0, stream>>>(*work, row_bytes);
    return true;
}

constexpr int MAX_VARIANTS = 4;

/* The kernels for an input of CHANNELS channels, indexed by pass_kind and then by stencil_kind or
 * line_kind. */
template <int CHANNELS>
static void (*const kernels[PASS_KIND_COUNT][MAX_VARIANTS])(task, tile_packing) = {
    {}, // edges.cu
    {pixel_kernel<colour_pixel>},
    {}, // box.cu
    {pixel_kernel<remap_pixel<CHANNELS>>},
    {pixel_kernel<resampled_pixel<CHANNELS>>},
    {pixel_kernel<point_pixel<CHANNELS>>},
    {pixel_kernel<stencil_pixel<CHANNELS, STENCIL_CONVOLVE>>,
     pixel_kernel<stencil_pixel<CHANNELS, STENCIL_MEDIAN_3>>,
     pixel_kernel<stencil_pixel<CHANNELS, STENCIL_MEDIAN_5>>},
    {pixel_kernel<line_pixel<CHANNELS, LINE_GAUSS>>,
     pixel_kernel<line_pixel<CHANNELS, LINE_SMOOTH>>,
     pixel_kernel<line_pixel<CHANNELS, LINE_MINIMUM>>,
     pixel_kernel<line_pixel<CHANNELS, LINE_MAXIMUM>>},
};

void launch_pixels(pass_kind kind, const task *work, const task *pack, cudaStream_t stream)
{
    if (kind == PASS_RESAMPLE && work->with.resample.vertical && !pack &&
        launch_resample_down(work, stream))
        return;
    int variant = kind == PASS_STENCIL ? (int)work->with.stencil.kind
                  : kind == PASS_LINE  ? (int)work->with.line.kind
                                       : 0;
    auto kernel = (image_channels(&work->in) == 1 ? kernels<1> : kernels<3>)[kind][variant];
    const dim3 block(TILE_WIDTH, TILE_HEIGHT);
    dim3 grid(divide_up(work->out[0].width, block.x), divide_up(work->out[0].height, block.y));
    kernel<<<grid, block, 0, stream>>>(*work, pack ? plan_packing(pack) : tile_packing{});
}

cudaError_t load_pixels_kernels(void)
{
    cudaError_t error = load_kernels(resample_down_kernel);
    for (int kind = 0; kind < PASS_KIND_COUNT; kind++)
        for (int i = 0; !error && i < MAX_VARIANTS && kernels<1>[kind][i]; i++)
            error = load_kernels(kernels<1>[kind][i], kernels<3>[kind][i]);
    return error;
}
