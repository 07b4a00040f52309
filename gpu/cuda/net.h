/* The person network on the GPU. */
#ifndef GPU_CUDA_NET_H
#define GPU_CUDA_NET_H

#include "net/model.h"
#include "plan/scratch.h"

#include <cuda_runtime_api.h>

/* Zeroed to begin. All its runs must be on one stream. */
struct gpu_net {
    struct scratch weights, maps; /* each has the first network's, and then the second's */
    bool has_weights;
    uint64_t checksum; /* of the model that they came from */
};

/* Queue what cpu_net_run() does. `in` and `out` lie in device or mapped memory. The first run
 * allocates and copies the weights; the model is not needed once this returns. A launch that fails
 * is left for cudaGetLastError(). */
camsieve_status gpu_net_queue(struct gpu_net *net, struct allocator *device,
                              const struct model *model, const struct image *in,
                              const struct image *out, cudaStream_t stream);

/* Leaves it zeroed. */
void gpu_net_free(struct gpu_net *net, const struct allocator *device);

#endif
