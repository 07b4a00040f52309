/* Kernels that only move bytes between mapped and device memory, a chunk for each thread. */
#include "cuda/kernels.h"
#include "cuda/load.cuh"

constexpr int THREADS = 256;

/* Chunks follow the alignment of the source, so its loads are wide wherever its rows start. */
static __global__ void move_kernel(plane_move move, int chunks_per_row)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < chunks_per_row * move.rows;
         i += gridDim.x * blockDim.x) {
        int y = i / chunks_per_row;
        const uint8_t *from = move.from + y * move.from_stride;
        uint8_t *to = move.to + y * move.to_stride;
        int misalignment = reinterpret_cast<uintptr_t>(from) % CHUNK_BYTES;
        int at = i % chunks_per_row * CHUNK_BYTES - misalignment;

        if (at < 0 || at + CHUNK_BYTES > move.row_bytes) {
            for (int k = max(at, 0); k < min(at + CHUNK_BYTES, move.row_bytes); k++)
                to[k] = from[k];
            continue;
        }
        uint4 chunk = *reinterpret_cast<const uint4 *>(from + at);
        if (misalignment)
            memcpy(to + at, &chunk, CHUNK_BYTES);
        else
            *reinterpret_cast<uint4 *>(to + at) = chunk;
    }
}

void launch_move(const plane_move *move, int blocks, cudaStream_t stream)
{
    // A whole number of lines for each row keeps every warp's requests on whole lines.
    bool aligned = (reinterpret_cast<uintptr_t>(move->from) | move->from_stride) % CHUNK_BYTES == 0;
    int chunks_per_row =
        (int)round_up(move->row_bytes + (aligned ? 0 : CHUNK_BYTES), ROW_ALIGNMENT) / CHUNK_BYTES;
    move_kernel<<<blocks, THREADS, 0, stream>>>(*move, chunks_per_row);
}

/* The least that any filter could do: read all of the input, and write all of the results. */
static __global__ void bus_limit_kernel(bus_load load)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < load.length;
         i += gridDim.x * blockDim.x) {
        uint4 read[MAX_READ_RUNS] = {};
#pragma unroll
        for (int k = 0; k < MAX_READ_RUNS; k++)
            if (i < load.reads[k].chunks)
                read[k] = reinterpret_cast<const uint4 *>(load.reads[k].start)[i];
        // What is written depends on all that was read, or the compiler would drop the reads.
        uint4 mix = {};
        for (const uint4 &chunk : read)
            mix = make_uint4(mix.x ^ chunk.x, mix.y ^ chunk.y, mix.z ^ chunk.z, mix.w ^ chunk.w);
        for (int k = 0; k < load.write_count; k++)
            for (int at = i; at < load.writes[k].chunks; at += load.length)
                reinterpret_cast<uint4 *>(load.writes[k].start)[at] = mix;
    }
}

void launch_bus_limit(const bus_load *load, int blocks, cudaStream_t stream)
{
    bus_limit_kernel<<<blocks, THREADS, 0, stream>>>(*load);
}

cudaError_t load_move_kernels(void)
{
    return load_kernels(move_kernel, bus_limit_kernel);
}
