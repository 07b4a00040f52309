/* The CUDA back end's private state: backend.c creates it, and run.c uses it. */
#ifndef GPU_CUDA_STATE_H
#define GPU_CUDA_STATE_H

#include "cuda/assets.h"
#include "cuda/backend.h"
#include "cuda/decoder.h"
#include "cuda/net.h"
#include "cuda/tuner.h"
#include "plan/scratch.h"

struct cuda_backend {
    int gpu, multiprocessors;
    cudaStream_t stream;
    cudaEvent_t finished; /* a blocking event: a thread that waits for it sleeps */

    struct tuner tuner;
    struct trial *trial; /* the one that the last run was timed for, or NULL */
    cudaEvent_t trial_start, trial_end;

    struct image mapped_views[MAX_PICTURES], images[MAX_PICTURES]; /* for the run in progress */

    struct allocator device, mapped;
    struct scratch device_pictures[MAX_PICTURES], mapped_pictures[MAX_PICTURES];
    struct gpu_assets assets;
    struct gpu_decoder decoder;
    struct gpu_net net;
    struct scratch box_sums;
    struct scratch constants;
    uint64_t constants_serial; /* of the plan that they belong to */
};

#endif
