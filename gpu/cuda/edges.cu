/* PASS_EDGES: grey, a 3x3 box and Sobel in one kernel that works straight on mapped memory.
 *
 * The bus is the limit here, so the kernel is shaped around it:
 *
 * - Each byte crosses once, in 16-byte requests that fill whole lines.
 * - A round trip takes over a microsecond, so a block asks for rows well before it needs them.
 * - The bus carries reads and writes at the same time. A few blocks that each march down a band
 *   keep both directions busy; thousands of small tiles would all read first, and then all write.
 *
 * A thread owns 8 neighbouring columns. It keeps what it needs of the rows above in registers, so
 * the block synchronises only once a row, when a new row has arrived in shared memory. With so few
 * blocks, few multiprocessors do all the arithmetic, and every instruction in the loop counts.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

#include <cuda_pipeline_primitives.h>

constexpr int OWN = 8;           // pixels that a thread writes in each row
constexpr int BLURRED = OWN + 2; // Sobel needs one more on each side,
constexpr int GREY = OWN + 4;    // and the box one more again
constexpr int MAX_THREADS = 256; // wider frames are cut into strips

constexpr __host__ __device__ int pixel_bytes(camsieve_format format)
{
    return format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB     ? 3
           : format == CAMSIEVE_FORMAT_YUYV || format == CAMSIEVE_FORMAT_UYVY ? 2
                                                                              : 1;
}

/* A slot of the ring holds a strip's row between two margins, which keep it aligned to a line. */
constexpr __host__ __device__ int slot_bytes(camsieve_format format, int threads)
{
    return threads * OWN * pixel_bytes(format) + 2 * ROW_ALIGNMENT;
}

/* Rows on their way from the frame, through a ring in shared memory, into registers. The ring has a
 * slot for each row in flight, and one for the row being read. */
template <camsieve_format FORMAT, bool LIMITED> struct row_feed {
    static constexpr int BYTES = pixel_bytes(FORMAT);
    static constexpr int CHUNKS = OWN * BYTES / CHUNK_BYTES + 1; // most that a thread copies a row
    static constexpr int LEAD = 4; // pixels read left of a thread's own, which fill whole words
    static constexpr int WORDS = (OWN + 2 * LEAD) * BYTES / 4;
    static constexpr int NO_CHUNK = INT32_MIN;

    const image &in;
    uint8_t *ring;
    int rows_in_flight;
    int write_slot = 0, read_slot = 0;
    int offsets[CHUNKS];   // of this thread's chunks in the strip
    uint32_t masks[WORDS]; // which bytes of its words lie inside the frame

    __device__ row_feed(const image &frame, uint8_t *shared, int depth, int x)
        : in(frame), ring(shared + ROW_ALIGNMENT), rows_in_flight(depth)
    {
        const int row_bytes = in.width * BYTES;
        for (int i = 0; i < CHUNKS; i++) {
            // The strip's chunks, then the one right of it, then the one left of it.
            int offset = (i * blockDim.x + threadIdx.x) * CHUNK_BYTES;
            if (offset == strip_bytes() + CHUNK_BYTES)
                offset = -CHUNK_BYTES;
            int in_row = strip_start() + offset;
            bool exists = offset <= strip_bytes() && in_row >= 0 && in_row < row_bytes;
            offsets[i] = exists ? offset : NO_CHUNK;
        }
        for (int i = 0; i < WORDS; i++) {
            int in_row = (x - LEAD) * BYTES + 4 * i;
            int inside = in_row < 0 ? 0 : clamp_int(row_bytes - in_row, 0, 4);
            masks[i] = (uint32_t)((1ULL << 8 * inside) - 1);
        }
    }

    __device__ int strip_bytes() const
    {
        return blockDim.x * OWN * BYTES;
    }

    __device__ int strip_start() const
    {
        return blockIdx.x * strip_bytes();
    }

    __device__ uint8_t *next_slot(int &slot) const
    {
        uint8_t *memory = ring + slot * slot_bytes(FORMAT, blockDim.x);
        slot = slot == rows_in_flight ? 0 : slot + 1;
        return memory;
    }

    /* Start to copy row y, if it is wanted, without waiting for it. */
    __device__ void request(int y, bool wanted)
    {
        uint8_t *slot = next_slot(write_slot);
        const uint8_t *row = image_row(&in, y) + strip_start();
        for (int offset : offsets)
            if (wanted && (unsigned)y < (unsigned)in.height && offset != NO_CHUNK)
                __pipeline_memcpy_async(slot + offset, row + offset, CHUNK_BYTES);
        __pipeline_commit();
    }

    /* Wait until the oldest request has arrived, for every thread of the block. */
    __device__ void wait() const
    {
        if (rows_in_flight == FEW_ROWS_IN_FLIGHT) // the instruction takes only a constant
            __pipeline_wait_prior(FEW_ROWS_IN_FLIGHT - 1);
        else
            __pipeline_wait_prior(MANY_ROWS_IN_FLIGHT - 1);
        __syncthreads();
    }

    /* The row that wait() waited for, as grey, from 2 pixels left of this thread's own to 2 right
     * of them. Pixels outside the frame are 0. */
    __device__ void read(int y, int (&grey)[GREY])
    {
        const uint32_t *words = reinterpret_cast<const uint32_t *>(
            next_slot(read_slot) + ((int)threadIdx.x * OWN - LEAD) * BYTES);
        const uint32_t row_mask = (unsigned)y < (unsigned)in.height ? ~0U : 0;
        uint8_t bytes[4 * WORDS];
#pragma unroll
        for (int i = 0; i < 4 * WORDS; i++)
            bytes[i] = __byte_perm(words[i / 4] & masks[i / 4] & row_mask, 0, 0x4440 + i % 4);
#pragma unroll
        for (int i = 0; i < GREY; i++)
            grey[i] = unpack_grey(FORMAT, LIMITED, bytes, LEAD - 2 + i);
    }
};

/* Takes in a row of grey, and blurs the row before it. */
struct box_step {
    int weights[BLURRED];
    int last[BLURRED] = {}, before[BLURRED] = {}; // sums of three neighbours in earlier rows

    __device__ box_step(int x, int width)
    {
        for (int i = 0; i < BLURRED; i++) {
            int columns = box_span(x - 1 + i, 1, width);
            weights[i] = columns == 3   ? box3_weight(9)
                         : columns == 2 ? box3_weight(6)
                                        : box3_weight(3);
            asm volatile("" : "+r"(weights[i])); // or the compiler works it out again for each row
        }
    }

    /* `rows` is how many of the three lie inside the frame. */
    __device__ void operator()(const int (&grey)[GREY], int rows, int (&blurred)[BLURRED])
    {
#pragma unroll
        for (int i = 0; i < BLURRED; i++) {
            int three = grey[i] + grey[i + 1] + grey[i + 2];
            blurred[i] = before[i] + last[i] + three;
            before[i] = last[i];
            last[i] = three;
        }
        // The weights assume three rows. Rounding down twice is the same as rounding down once.
        if (rows != 3)
            for (int &sum : blurred)
                sum = rows == 2 ? 3 * sum / 2 : 3 * sum;
#pragma unroll
        for (int i = 0; i < BLURRED; i++)
            blurred[i] = box3_mean(blurred[i], weights[i]);
    }
};

/* Takes in a row, and finds the edges of the row before it. */
struct sobel_step {
    int pairs[OWN + 1] = {}, corners[OWN + 1] = {}; // sums of 2x1 and of 2x2 pixels, a row earlier

    __device__ void operator()(const int (&row)[BLURRED], int (&edges)[OWN])
    {
        int below[OWN + 1];
#pragma unroll
        for (int i = 0; i <= OWN; i++) {
            int pair = row[i] + row[i + 1];
            below[i] = pairs[i] + pair;
            pairs[i] = pair;
        }
#pragma unroll
        for (int i = 0; i < OWN; i++)
            edges[i] = sobel_from_corners(corners[i], corners[i + 1], below[i], below[i + 1]);
#pragma unroll
        for (int i = 0; i <= OWN; i++)
            corners[i] = below[i];
    }
};

static __device__ uint32_t pack_four(const int *pixels)
{
    return __byte_perm(__byte_perm(pixels[0], pixels[1], 0x40),
                       __byte_perm(pixels[2], pixels[3], 0x40), 0x5410);
}

static __device__ uint2 pack(const int *pixels, uint2 mask = {~0U, ~0U})
{
    return make_uint2(pack_four(pixels) & mask.x, pack_four(pixels + 4) & mask.y);
}

/* Which of a thread's own pixels are not Sobel's black border. */
static __device__ uint2 inner_columns(int x, int width)
{
    int inner[OWN];
    for (int i = 0; i < OWN; i++)
        inner[i] = sobel_is_inside(x + i, width) ? 0xff : 0;
    return pack(inner);
}

template <camsieve_format FORMAT, bool LIMITED>
static __global__ void __launch_bounds__(MAX_THREADS) edges_kernel(task work, int rows_in_flight)
{
    extern __shared__ __align__(ROW_ALIGNMENT) uint8_t ring[];
    const int width = work.in.width, height = work.in.height;
    const edges steps = work.with.edges;
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * OWN;

    // This block's band of rows. The box and Sobel each need one more row above and below it.
    const int top = height * blockIdx.y / gridDim.y;
    const int bottom = height * (blockIdx.y + 1) / gridDim.y;
    const int halo = steps.box + steps.sobel;
    const int row_count = bottom - top + 2 * halo;
    const int first = top - halo;

    // Rows are written to the end of a cache line: the host must read a line to change part of it.
    const unsigned rows_to_write = x < (int)round_up(width, 64) ? bottom - top : 0;
    auto wants = [&](int stage, int y) {
        return work.out[stage].planes[0] && (unsigned)(y - top) < rows_to_write;
    };
    auto write = [&](int stage, int y, uint2 pixels) {
        *reinterpret_cast<uint2 *>(image_row(&work.out[stage], y) + x) = pixels;
    };

    row_feed<FORMAT, LIMITED> feed(work.in, ring, rows_in_flight, x);
    for (int i = 0; i < rows_in_flight; i++)
        feed.request(first + i, i < row_count);
    box_step box(x, width);
    sobel_step sobel;
    const uint2 inner = inner_columns(x, width);

#pragma unroll 2
    for (int i = 0; i < row_count; i++) {
        int y = first + i;
        feed.wait();
        feed.request(y + rows_in_flight, i + rows_in_flight < row_count);

        int grey[GREY], blurred[BLURRED], magnitudes[OWN];
        feed.read(y, grey);
        if (wants(EDGES_GREY, y))
            write(EDGES_GREY, y, pack(grey + 2));

        if (steps.box) {
            y--;
            box(grey, box_span(y, 1, height), blurred);
            if (wants(EDGES_BLURRED, y))
                write(EDGES_BLURRED, y, pack(blurred + 1));
        } else {
            for (int k = 0; k < BLURRED; k++)
                blurred[k] = grey[k + 1];
        }

        if (steps.sobel) {
            y--;
            sobel(blurred, magnitudes);
            if (wants(EDGES_SOBEL, y))
                write(EDGES_SOBEL, y,
                      pack(magnitudes, sobel_is_inside(y, height) ? inner : uint2{}));
        }
    }
}

template <camsieve_format FORMAT> static auto kernel_for_range(bool limited)
{
    return limited ? edges_kernel<FORMAT, true> : edges_kernel<FORMAT, false>;
}

static auto kernel_for(int format, bool limited)
{
    switch (format) {
    case CAMSIEVE_FORMAT_BGR:
        return edges_kernel<CAMSIEVE_FORMAT_BGR, false>;
    case CAMSIEVE_FORMAT_RGB:
        return edges_kernel<CAMSIEVE_FORMAT_RGB, false>;
    case CAMSIEVE_FORMAT_YUYV:
        return kernel_for_range<CAMSIEVE_FORMAT_YUYV>(limited);
    case CAMSIEVE_FORMAT_UYVY:
        return kernel_for_range<CAMSIEVE_FORMAT_UYVY>(limited);
    default: // of NV12 and planar YUV, only the first plane is read
        return kernel_for_range<CAMSIEVE_FORMAT_GREY>(limited);
    }
}

void launch_edges(const task *work, launch_shape shape, cudaStream_t stream)
{
    const image &in = work->in;
    int strips = divide_up(in.width, MAX_THREADS * OWN);
    int threads = (int)round_up(divide_up(in.width, strips * OWN), 32);
    dim3 grid(strips, clamp_int(shape.blocks / strips, 1, in.height));
    int ring_bytes = (shape.rows_in_flight + 1) * slot_bytes(in.format, threads);
    auto kernel = kernel_for(in.format, work->with.edges.limited);
    kernel<<<grid, threads, ring_bytes, stream>>>(*work, shape.rows_in_flight);
}

cudaError_t load_edges_kernels(void)
{
    cudaError_t error = cudaSuccess;
    for (int format = CAMSIEVE_FORMAT_GREY; !error && format <= CAMSIEVE_FORMAT_UYVY; format++)
        error = load_kernels(kernel_for(format, false), kernel_for(format, true));
    return error;
}
