/* PASS_PACK. The result usually lies across the bus, so the work is cut by the result's bytes and
 * not by its pixels: a thread makes one word of one plane, and a warp writes one whole line. What
 * neighbouring threads read twice comes from the cache, since the input is in the GPU's own memory.
 */
#include "camsieve_private.h"
#include "cuda/kernels.h"
#include "cuda/load.cuh"

constexpr int THREADS = 128, WORD_BYTES = 4;

struct pack_work {
    pack with;
    component in[COMPONENTS];
    image out;
};

/* The byte at this offset in a row of a plane. */
template <camsieve_format FORMAT, int PLANE>
static __device__ uint8_t packed_byte(const pack_work &work, int offset, int row)
{
    auto own = [&](int index, int x) {
        return pack_sample(&work.with, work.in, index, x, row, false, false);
    };
    auto shared = [&](int index, int pair) {
        constexpr bool down = FORMAT == CAMSIEVE_FORMAT_NV12 || FORMAT == CAMSIEVE_FORMAT_YUV420;
        return pack_sample(&work.with, work.in, index, 2 * pair, down ? 2 * row : row, true, down);
    };
    if constexpr (FORMAT == CAMSIEVE_FORMAT_BGR)
        return own(offset % 3, offset / 3);
    else if constexpr (FORMAT == CAMSIEVE_FORMAT_YUYV || FORMAT == CAMSIEVE_FORMAT_UYVY)
        return offset % 2 == (FORMAT == CAMSIEVE_FORMAT_UYVY)
                   ? own(0, offset / 2)
                   : shared(1 + offset / 2 % 2, offset / 4);
    else if constexpr (PLANE == 0 || FORMAT == CAMSIEVE_FORMAT_YUV444)
        return own(PLANE, offset);
    else if constexpr (FORMAT == CAMSIEVE_FORMAT_NV12)
        return shared(1 + offset % 2, offset / 2);
    else
        return shared(PLANE, offset);
}

/* Words beyond the picture come out black, and fill the row's padding. */
template <camsieve_format FORMAT, int PLANE> static __device__ void pack_word(const pack_work &work)
{
    constexpr bool halved =
        PLANE > 0 && (FORMAT == CAMSIEVE_FORMAT_NV12 || FORMAT == CAMSIEVE_FORMAT_YUV420);
    const unsigned offset = (blockIdx.x * THREADS + threadIdx.x) * WORD_BYTES;
    const int row = blockIdx.y;
    if (offset >= work.out.strides[PLANE] || (halved ? 2 * row : row) >= work.out.height)
        return;
    uint32_t word = 0;
#pragma unroll
    for (int k = 0; k < WORD_BYTES; k++)
        word |= (uint32_t)packed_byte<FORMAT, PLANE>(work, (int)offset + k, row) << (8 * k);
    *reinterpret_cast<uint32_t *>(plane_row(&work.out, PLANE, row) + offset) = word;
}

template <camsieve_format FORMAT, int PLANES> static __global__ void pack_kernel(pack_work work)
{
    if (blockIdx.z == 0)
        pack_word<FORMAT, 0>(work);
    else if (blockIdx.z == 1)
        pack_word<FORMAT, (PLANES > 1)>(work);
    else
        pack_word<FORMAT, PLANES - 1>(work);
}

/* By camsieve_format. RGB differs from BGR only in its weights. */
static void (*const kernels[])(pack_work) = {
    nullptr,
    pack_kernel<CAMSIEVE_FORMAT_GREY, 1>,
    pack_kernel<CAMSIEVE_FORMAT_BGR, 1>,
    pack_kernel<CAMSIEVE_FORMAT_BGR, 1>,
    pack_kernel<CAMSIEVE_FORMAT_YUYV, 1>,
    pack_kernel<CAMSIEVE_FORMAT_UYVY, 1>,
    pack_kernel<CAMSIEVE_FORMAT_NV12, 2>,
    pack_kernel<CAMSIEVE_FORMAT_YUV420, 3>,
    pack_kernel<CAMSIEVE_FORMAT_YUV422, 3>,
    pack_kernel<CAMSIEVE_FORMAT_YUV444, 3>,
};

void launch_pack(const task *given, cudaStream_t stream)
{
    pack_work work = {given->with.pack, {}, given->out[0]};
    for (int c = 0; work.with.width && c < COMPONENTS; c++)
        work.in[c] = component_of(&given->in, c);
    // No plane has longer rows than the first, or more of them.
    const dim3 grid(divide_up((int)work.out.strides[0], THREADS * WORD_BYTES), work.out.height,
                    camsieve_format_planes(work.out.format));
    auto kernel = kernels[work.out.format];
    kernel<<<grid, THREADS, 0, stream>>>(work);
}

cudaError_t load_pack_kernels(void)
{
    cudaError_t error = cudaSuccess;
    for (auto kernel : kernels)
        if (kernel && !error)
            error = load_kernels(kernel);
    return error;
}
