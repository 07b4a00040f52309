/* The plainest kernel that copies mapped memory to mapped memory. The engine's bus limit is the
 * yardstick for everything else, so this shows that it is not set too low.
 */
#include "peer.h"

#include <cstdio>

constexpr int THREADS = 256;
constexpr int BLOCKS[] = {16, 32, 64, 264};

static __global__ void copy_kernel(const uint4 *in, uint4 *out, int count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

static const char *open_peer(peer_instance *instance)
{
    std::snprintf(instance->description, sizeof instance->description, "%d blocks of %d threads",
                  BLOCKS[instance->setting], THREADS);
    return nullptr;
}

static const char *run(peer_instance *instance, const uint8_t *in, uint8_t *out)
{
    copy_kernel<<<BLOCKS[instance->setting], THREADS>>>(
        reinterpret_cast<const uint4 *>(in), reinterpret_cast<uint4 *>(out),
        instance->width * instance->height / sizeof(uint4));
    cudaError_t error = cudaGetLastError();
    if (!error)
        error = cudaDeviceSynchronize();
    return error ? cudaGetErrorString(error) : nullptr;
}

const struct peer peer = {"plain copy kernel", nullptr, sizeof BLOCKS / sizeof *BLOCKS,
                          open_peer,           run,     nullptr};
