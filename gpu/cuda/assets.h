/* The GPU's copies of the pictures that chains name. Each crosses the bus once, and stays through
 * changes of plan for as long as runs keep using it.
 */
#ifndef GPU_CUDA_ASSETS_H
#define GPU_CUDA_ASSETS_H

#include "cuda/kernels.h"
#include "plan/scratch.h"

struct gpu_asset {
    struct scratch copy;
    uint64_t serial;   /* of the frame that it is a copy of, or 0 */
    uint64_t last_run; /* that used it */
};

/* Any plan's pictures fit. */
struct gpu_assets {
    struct gpu_asset places[MAX_ASSETS];
    uint64_t runs;
};

/* Once a run: point images[i] at the copy of each of the plan's assets, and queue those that are
 * missing. */
camsieve_status gpu_assets_place(struct gpu_assets *assets, struct allocator *allocator,
                                 const struct plan *plan, camsieve_frame *const frames[],
                                 struct image images[], cudaStream_t stream);

void gpu_assets_free(struct gpu_assets *assets, const struct allocator *allocator);

#endif
