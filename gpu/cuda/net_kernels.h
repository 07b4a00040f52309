/* The launchers of net_kernels.cu. Like those of kernels.h, they only queue work. */
#ifndef GPU_CUDA_NET_KERNELS_H
#define GPU_CUDA_NET_KERNELS_H

#include "ops/net_layer.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first network's, in device memory. The second's lie so many floats further on. */
struct net_buffers {
    const float *weights;
    float *maps;
    int weight_floats, map_floats;
};

/* Each launch serves both networks. */
void launch_net_layer(const struct net_layer *layer, const struct net_buffers *buffers,
                      const struct image *picture, cudaStream_t stream);
void launch_net_mask(const struct net_map *logits, const struct net_buffers *buffers,
                     const struct image *mask, cudaStream_t stream);

cudaError_t load_net_kernels(void);

#ifdef __cplusplus
}
#endif

#endif
