/* PASS_PACK on its own, from a picture in the GPU's memory. pixels.cu packs as it goes instead. */
#include "cuda/load.cuh"
#include "cuda/tile.cuh"

struct pack_input {
    component of[COMPONENTS];
};

static __global__ void pack_kernel(tile_packing packing, pack_input in)
{
    pack_tile(packing, packing.with, in.of);
}

void launch_pack(const task *given, cudaStream_t stream)
{
    const tile_packing packing = plan_packing(given);
    pack_input in = {};
    for (int c = 0; packing.with.width && c < COMPONENTS; c++)
        in.of[c] = component_of(&given->in, c);
    // A copy from the GPU takes whole rows, so cover every plane's padding. The last has the most.
    const int last = camsieve_format_planes(packing.out.format) - 1;
    const dim3 grid(divide_up((int)packing.out.strides[last], packing.planes[last].tile_bytes),
                    divide_up(packing.out.height, TILE_HEIGHT));
    pack_kernel<<<grid, dim3(TILE_WIDTH, TILE_HEIGHT), 0, stream>>>(packing, in);
}

cudaError_t load_pack_kernels(void)
{
    return load_kernels(pack_kernel);
}
