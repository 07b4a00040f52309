/* The GPU's copies of the pictures that chains name. Each crosses the bus once, and stays through
 * changes of plan for as long as no other needs its place.
 */
#ifndef GPU_CUDA_ASSETS_H
#define GPU_CUDA_ASSETS_H

#include "cuda/kernels.h"
#include "plan/scratch.h"

struct gpu_assets {
    /* Each is retained, so that no other frame can get its address. */
    camsieve_frame *frames[CAMSIEVE_MAX_STAGES];
    struct scratch copies[CAMSIEVE_MAX_STAGES];
};

/* Point images[i] at the copy of each of the plan's assets, and queue those that are missing. */
camsieve_status gpu_assets_place(struct gpu_assets *assets, struct allocator *allocator,
                                 const struct plan *plan, struct image images[],
                                 cudaStream_t stream);

void gpu_assets_free(struct gpu_assets *assets, const struct allocator *allocator);

#endif
