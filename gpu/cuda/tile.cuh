/* A tile is the pixels of one block of threads, a thread for each. The block gathers their bytes in
 * shared memory and writes them in chunks, so a result may go straight across the bus.
 *
 * A tile has two rows and an even width, so it holds whole chroma samples in any format.
 */
#ifndef GPU_CUDA_TILE_CUH
#define GPU_CUDA_TILE_CUH

#include "camsieve_private.h"
#include "cuda/kernels.h"

constexpr int TILE_WIDTH = ROW_ALIGNMENT, TILE_HEIGHT = 2;
constexpr int TILE_CHUNKS = 3 * TILE_WIDTH / CHUNK_BYTES; /* in a row of any plane, at most */

using tile_plane = uint4[TILE_HEIGHT][TILE_CHUNKS];

/* Write this block's share of a plane, which is so many bytes across and rows down. Its chunks are
 * counted from thread `first` of each row. */
static __device__ void write_tile(const tile_plane tile, uint8_t *plane, size_t stride, int rows,
                                  int tile_bytes, int tile_rows, int first)
{
    const int chunk = threadIdx.x - first, row = threadIdx.y;
    if (chunk < 0 || chunk * CHUNK_BYTES >= tile_bytes)
        return;
    const int offset = blockIdx.x * tile_bytes + chunk * CHUNK_BYTES;
    const int y = blockIdx.y * tile_rows + row;
    if (row < tile_rows && offset < (int)stride && y < rows)
        *reinterpret_cast<uint4 *>(plane + y * stride + offset) = tile[row][chunk];
}

/* ---- Packing ---- */

/* A PASS_PACK, with all that follows from its format worked out on the host. */
struct tile_packing {
    pack with;
    image out;
    int components; /* 0 if there is nothing to pack */
    struct {
        int offset, step, shift_x, shift_y; /* as in a component, but within the tile */
    } places[COMPONENTS];
    struct {
        int tile_bytes, tile_rows, rows;
    } planes[MAX_PLANES];
};

static tile_packing plan_packing(const task *given)
{
    const image &out = given->out[0];
    tile_packing packing = {
        given->with.pack, out, out.format == CAMSIEVE_FORMAT_GREY ? 1 : COMPONENTS, {}, {}};
    tile_plane planes[MAX_PLANES];
    image tile = out;
    for (int i = 0; i < camsieve_format_planes(out.format); i++) {
        tile.planes[i] = reinterpret_cast<uint8_t *>(planes[i]);
        packing.planes[i] = {(int)camsieve_format_row_bytes(out.format, i, TILE_WIDTH),
                             camsieve_format_rows(out.format, i, TILE_HEIGHT),
                             camsieve_format_rows(out.format, i, out.height)};
    }
    for (int c = 0; c < COMPONENTS; c++) {
        const component own = component_of(&tile, c);
        packing.places[c] = {(int)(own.first - tile.planes[0]), own.step, own.shift_x, own.shift_y};
    }
    return packing;
}

/* Pack this block's tile of the result, from `in` where `with` places it. Pixels beyond the picture
 * come out black, and fill the row's padding. The whole block must call it. */
static __device__ __forceinline__ void pack_tile(const tile_packing &packing, const pack &with,
                                                 const component in[COMPONENTS])
{
    __shared__ tile_plane planes[MAX_PLANES];
    const int x = threadIdx.x, y = threadIdx.y;
#pragma unroll
    for (int c = 0; c < COMPONENTS; c++) {
        const auto place = packing.places[c];
        const component to = {reinterpret_cast<uint8_t *>(planes) + place.offset,
                              sizeof planes[0][0], place.step, place.shift_x, place.shift_y};
        const bool begins_sample = !(x & to.shift_x) && !(y & to.shift_y);
        if (c < packing.components && begins_sample)
            *component_at(&to, x, y) =
                pack_sample(&with, in, c, blockIdx.x * TILE_WIDTH + x, blockIdx.y * TILE_HEIGHT + y,
                            c > 0 && to.shift_x, c > 0 && to.shift_y);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < MAX_PLANES; i++) {
        const auto plane = packing.planes[i];
        write_tile(planes[i], packing.out.planes[i], packing.out.strides[i], plane.rows,
                   plane.tile_bytes, plane.tile_rows, i * warpSize);
    }
}

#endif
