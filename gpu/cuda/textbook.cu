/* Box and Sobel as a first CUDA tutorial writes them: a thread for each pixel, a launch for each
 * stage. They give the same bytes as edges.cu, and are here to be read and to be timed against it.
 *
 * Such programs often have three bugs. The comments say where each is avoided.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

static __global__ void grey_kernel(image in, image out, bool limited)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < in.width && y < in.height)
        image_row(&out, y)[x] = unpack_grey(in.format, limited, image_row(&in, y), x);
}

static __global__ void box_kernel(image in, image out, box window)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= in.width || y >= in.height)
        return;
    int channels = image_channels(&in);
    for (int c = 0; c < channels; c++) {
        int sum = 0, count = 0;
        for (int v = y - window.reach_y; v <= y + window.reach_y; v++) {
            for (int u = x - window.reach_x; u <= x + window.reach_x; u++) {
                if (u >= 0 && u < in.width && v >= 0 && v < in.height) {
                    sum += image_row(&in, v)[u * channels + c];
                    count++;
                }
            }
        }
        image_row(&out, y)[x * channels + c] = box_mean(sum, count);
    }
}

static __global__ void sobel_kernel(image in, image out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= in.width || y >= in.height)
        return;
    // Bug 1 is to skip the border, which then keeps an older frame's pixels.
    uint8_t edge = 0;
    // Bug 2 is to let a magnitude above 255 wrap around to dark. sobel_at() clamps it.
    if (sobel_is_inside(x, in.width) && sobel_is_inside(y, in.height))
        edge = sobel_at(image_row(&in, y - 1), image_row(&in, y), image_row(&in, y + 1), x);
    image_row(&out, y)[x] = edge;
}

void launch_textbook(pass_kind kind, const task *work, int block_width, int block_height,
                     cudaStream_t stream)
{
    // Bug 3 is to round the grid down: 1080 / 16 blocks leave the last 8 rows untouched.
    dim3 grid(divide_up(work->in.width, block_width), divide_up(work->in.height, block_height));
    dim3 block(block_width, block_height);
    if (kind == PASS_BOX)
        box_kernel<<<grid, block, 0, stream>>>(work->in, work->out[0], work->with.box);
    else if (work->with.edges.sobel)
        sobel_kernel<<<grid, block, 0, stream>>>(work->in, work->out[EDGES_SOBEL]);
    else
        grey_kernel<<<grid, block, 0, stream>>>(work->in, work->out[EDGES_GREY],
                                                work->with.edges.limited);
}

cudaError_t load_textbook_kernels(void)
{
    return load_kernels(grey_kernel, box_kernel, sobel_kernel);
}
