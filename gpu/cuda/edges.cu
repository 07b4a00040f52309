/* PASS_EDGES: grey, a 3x3 box and Sobel in one kernel that works straight on mapped memory.
 *
 * The bus is the limit here, not arithmetic, so the kernel is shaped around it:
 *
 * - Each byte crosses once, in 16-byte requests that fill whole lines.
 * - A round trip takes over a microsecond, so a block asks for rows well before it needs them.
 * - The bus carries reads and writes at the same time. A few blocks that each march down a band
 *   keep both directions busy; thousands of small tiles would all read first, and then all write.
 *
 * A thread owns 8 neighbouring columns. It keeps what it needs of the rows above in registers, so
 * the block meets only once a row, when a new row has arrived in shared memory.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

#include <cuda_pipeline.h>

constexpr int OWN = 8;           // pixels a thread writes in each row
constexpr int BLURRED = OWN + 2; // Sobel needs one more on each side,
constexpr int GREY = OWN + 4;    // and the box one more again
constexpr int MAX_THREADS = 256; // wider frames are cut into strips

// A slot of the ring holds a strip's row between margins, which keep it aligned to a line.
constexpr int MARGIN_BYTES = ROW_ALIGNMENT;

constexpr __host__ __device__ int pixel_bytes(camsieve_format format)
{
    return format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB     ? 3
           : format == CAMSIEVE_FORMAT_YUYV || format == CAMSIEVE_FORMAT_UYVY ? 2
                                                                              : 1;
}

/* Start copying this block's part of row y, and a chunk to each side of it, into `slot`. */
static __device__ void request_row(const image &in, int y, int row_bytes, int strip_bytes,
                                   uint8_t *slot)
{
    const int strip_start = blockIdx.x * strip_bytes;
    const uint8_t *row = image_row(&in, y) + strip_start;
    for (int i = threadIdx.x * CHUNK_BYTES; i < strip_bytes + 2 * CHUNK_BYTES;
         i += blockDim.x * CHUNK_BYTES) {
        int offset = i <= strip_bytes ? i : -CHUNK_BYTES;
        if (strip_start + offset >= 0 && strip_start + offset < row_bytes)
            __pipeline_memcpy_async(slot + offset, row + offset, CHUNK_BYTES);
    }
}

/* This thread's pixels, from 2 left of its own to 2 right of them. */
template <camsieve_format FORMAT>
static __device__ void read_grey(const uint8_t *slot, bool limited, int (&grey)[GREY])
{
    constexpr int BYTES = pixel_bytes(FORMAT);
    constexpr int WHOLE_WORDS_LEFT = 4; // pixels: that many always fill whole words
    const uint32_t *words = reinterpret_cast<const uint32_t *>(slot) +
                            ((int)threadIdx.x * OWN - WHOLE_WORDS_LEFT) / 4 * BYTES;
    uint8_t bytes[(OWN + 2 * WHOLE_WORDS_LEFT) * BYTES];
#pragma unroll
    for (int i = 0; i < (int)sizeof bytes; i++)
        bytes[i] = words[i / 4] >> (i % 4 * 8);
    if (limited) {
#pragma unroll
        for (int i = 0; i < GREY; i++)
            grey[i] = unpack_grey(FORMAT, true, bytes, WHOLE_WORDS_LEFT - 2 + i);
    } else {
#pragma unroll
        for (int i = 0; i < GREY; i++)
            grey[i] = unpack_grey(FORMAT, false, bytes, WHOLE_WORDS_LEFT - 2 + i);
    }
}

/* What a thread remembers of the rows that it has passed. */
struct box_state {
    int last[BLURRED], last_two[BLURRED]; // sums of three pixels in a row
};

struct sobel_state {
    int last[BLURRED], before[BLURRED];
};

/* Take in a row of grey, and blur the row before it, which is row y. */
static __device__ void step_box(box_state &state, const int (&grey)[GREY],
                                const int (&weights)[BLURRED], const image &in, int x, int y,
                                int (&blurred)[BLURRED])
{
#pragma unroll
    for (int i = 0; i < BLURRED; i++) {
        int three = grey[i] + grey[i + 1] + grey[i + 2];
        blurred[i] = state.last_two[i] + three;
        state.last_two[i] = state.last[i] + three;
        state.last[i] = three;
    }
    int rows = box_span(y, 1, in.height);
    if (rows == 3) {
#pragma unroll
        for (int i = 0; i < BLURRED; i++)
            blurred[i] = box3_mean(blurred[i], weights[i]);
    } else if (y >= 0 && y < in.height) {
#pragma unroll
        for (int i = 0; i < BLURRED; i++)
            blurred[i] = box_mean(blurred[i], rows * max(box_span(x - 1 + i, 1, in.width), 1));
    }
}

/* Take in a row, and find the edges of the row before it. */
static __device__ void step_sobel(sobel_state &state, const int (&row)[BLURRED], int (&edges)[OWN])
{
    int smooth[BLURRED], change[BLURRED];
#pragma unroll
    for (int i = 0; i < BLURRED; i++) {
        smooth[i] = state.before[i] + 2 * state.last[i] + row[i];
        change[i] = row[i] - state.before[i];
        state.before[i] = state.last[i];
        state.last[i] = row[i];
    }
#pragma unroll
    for (int i = 0; i < OWN; i++)
        edges[i] = sobel_magnitude(smooth[i + 2] - smooth[i],
                                   change[i] + 2 * change[i + 1] + change[i + 2]);
}

static __device__ uint2 pack(const int *pixels)
{
    return make_uint2(pixels[0] | pixels[1] << 8 | pixels[2] << 16 | pixels[3] << 24,
                      pixels[4] | pixels[5] << 8 | pixels[6] << 16 | pixels[7] << 24);
}

template <camsieve_format FORMAT>
static __global__ void __launch_bounds__(MAX_THREADS) edges_kernel(task job, int rows_in_flight)
{
    extern __shared__ __align__(ROW_ALIGNMENT) uint8_t ring[];
    const image &in = job.in;
    const edges steps = job.with.edges;
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * OWN;
    const int strip_bytes = blockDim.x * OWN * pixel_bytes(FORMAT);
    const int slot_bytes = strip_bytes + 2 * MARGIN_BYTES;

    // The band, and the rows beyond it that the box and Sobel each need one of.
    const int top = in.height * blockIdx.y / gridDim.y;
    const int bottom = in.height * (blockIdx.y + 1) / gridDim.y;
    const int halo = steps.box + steps.sobel;
    const int row_count = bottom - top + 2 * halo;
    const int direction = blockIdx.y % 2 ? -1 : 1;
    const int first = direction > 0 ? top - halo : bottom - 1 + halo;

    // All that depends on the columns alone.
    int inside[GREY], weights[BLURRED], framed[OWN];
#pragma unroll
    for (int i = 0; i < GREY; i++)
        inside[i] = x - 2 + i >= 0 && x - 2 + i < in.width ? 0xff : 0;
#pragma unroll
    for (int i = 0; i < BLURRED; i++) {
        int columns = box_span(x - 1 + i, 1, in.width);
        weights[i] = columns == 3 ? box3_weight(9) : columns == 2 ? box3_weight(6) : box3_weight(3);
    }
#pragma unroll
    for (int i = 0; i < OWN; i++)
        framed[i] = sobel_is_inside(x + i, in.width) ? 0xff : 0;
    const uint2 frame_mask = pack(framed);

    // Rows are written to the end of a cache line: the host must read a line to change part of it.
    const bool writes = x < (int)round_up(in.width, 64);
    auto write = [&](int stage, int y, uint2 pixels) {
        if (job.out[stage].planes[0] && writes && y >= top && y < bottom)
            *reinterpret_cast<uint2 *>(image_row(&job.out[stage], y) + x) = pixels;
    };

    // The ring has a slot for each row in flight, and one for the row being read.
    int requested = 0, request_slot = 0, read_slot = 0;
    auto request_next = [&] {
        int y = first + direction * requested;
        if (requested++ < row_count && y >= 0 && y < in.height)
            request_row(in, y, in.width * pixel_bytes(FORMAT), strip_bytes,
                        ring + request_slot * slot_bytes + MARGIN_BYTES);
        __pipeline_commit();
        request_slot = request_slot == rows_in_flight ? 0 : request_slot + 1;
    };
    for (int i = 0; i < rows_in_flight; i++)
        request_next();

    box_state box = {};
    sobel_state sobel = {};
    for (int i = 0; i < row_count; i++) {
        __pipeline_wait_prior(rows_in_flight - 1);
        __syncthreads();
        request_next();

        int y = first + direction * i;
        int grey[GREY] = {};
        if (y >= 0 && y < in.height)
            read_grey<FORMAT>(ring + read_slot * slot_bytes + MARGIN_BYTES, steps.limited, grey);
        read_slot = read_slot == rows_in_flight ? 0 : read_slot + 1;
#pragma unroll
        for (int k = 0; k < GREY; k++)
            grey[k] &= inside[k];
        write(EDGES_GREY, y, pack(grey + 2));

        int blurred[BLURRED];
        if (steps.box) {
            y -= direction;
            step_box(box, grey, weights, in, x, y, blurred);
            write(EDGES_BLURRED, y, pack(blurred + 1));
        } else {
#pragma unroll
            for (int k = 0; k < BLURRED; k++)
                blurred[k] = grey[k + 1];
        }

        if (steps.sobel) {
            y -= direction;
            int magnitudes[OWN];
            step_sobel(sobel, blurred, magnitudes);
            uint2 pixels = pack(magnitudes);
            uint2 mask = sobel_is_inside(y, in.height) ? frame_mask : make_uint2(0, 0);
            write(EDGES_SOBEL, y, make_uint2(pixels.x & mask.x, pixels.y & mask.y));
        }
    }
}

/* The planar formats are all the same here: only their first plane is read. */
static auto kernel_for(camsieve_format format)
{
    switch (format) {
    case CAMSIEVE_FORMAT_BGR:
        return edges_kernel<CAMSIEVE_FORMAT_BGR>;
    case CAMSIEVE_FORMAT_RGB:
        return edges_kernel<CAMSIEVE_FORMAT_RGB>;
    case CAMSIEVE_FORMAT_YUYV:
        return edges_kernel<CAMSIEVE_FORMAT_YUYV>;
    case CAMSIEVE_FORMAT_UYVY:
        return edges_kernel<CAMSIEVE_FORMAT_UYVY>;
    default:
        return edges_kernel<CAMSIEVE_FORMAT_GREY>;
    }
}

void launch_edges(const task *job, launch_shape shape, cudaStream_t stream)
{
    const image &in = job->in;
    int strips = divide_up(in.width, MAX_THREADS * OWN);
    int threads = (int)round_up(divide_up(in.width, strips * OWN), 32);
    int bands = clamp_int(shape.blocks / strips, 1, in.height);
    int slot_bytes = threads * OWN * pixel_bytes(in.format) + 2 * MARGIN_BYTES;
    kernel_for(in.format)<<<dim3(strips, bands), threads, (shape.rows_in_flight + 1) * slot_bytes,
                            stream>>>(*job, shape.rows_in_flight);
}

cudaError_t load_edges_kernels(void)
{
    return load_kernels(kernel_for(CAMSIEVE_FORMAT_GREY), kernel_for(CAMSIEVE_FORMAT_BGR),
                        kernel_for(CAMSIEVE_FORMAT_RGB), kernel_for(CAMSIEVE_FORMAT_YUYV),
                        kernel_for(CAMSIEVE_FORMAT_UYVY));
}
