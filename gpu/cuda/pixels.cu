/* The passes that need no teamwork between threads: each thread makes one pixel of the result.
 * Their byte-wide accesses are cheap in the GPU's own memory, which is where the fast path runs
 * them.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

static __device__ void colour_pixel(const task &job, int x, int y)
{
    store_bgr(image_row(&job.out[0], y), x,
              unpack_colour(job.in.format, job.with.yuv, source_rows_at(&job.in, y), x));
}

static __device__ void remap_pixel(const task &job, int x, int y)
{
    const uint8_t *source = remap_source(&job.with.remap, &job.in, x, y);
    uint8_t *row = image_row(&job.out[0], y);
    if (image_channels(&job.in) == 1)
        row[x] = *source;
    else
        store_bgr(row, x, load_bgr(source, 0));
}

template <void (*MAKE_PIXEL)(const task &, int, int)> static __global__ void pixel_kernel(task job)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < job.out[0].width && y < job.out[0].height)
        MAKE_PIXEL(job, x, y);
}

static auto kernel_for(int kind) -> void (*)(task)
{
    switch (kind) {
    case PASS_COLOUR:
        return pixel_kernel<colour_pixel>;
    case PASS_REMAP:
        return pixel_kernel<remap_pixel>;
    default:
        return nullptr;
    }
}

void launch_pixels(pass_kind kind, const task *job, cudaStream_t stream)
{
    const dim3 block(32, 8);
    dim3 grid(divide_up(job->out[0].width, block.x), divide_up(job->out[0].height, block.y));
    kernel_for(kind)<<<grid, block, 0, stream>>>(*job);
}

cudaError_t load_pixels_kernels(void)
{
    cudaError_t error = cudaSuccess;
    for (int kind = 0; !error && kind < PASS_KIND_COUNT; kind++)
        if (kernel_for(kind))
            error = load_kernels(kernel_for(kind));
    return error;
}
