/* The CUDA back end, as the rest of the engine sees it. absent.c stands in without a toolkit. */
#ifndef GPU_CUDA_BACKEND_H
#define GPU_CUDA_BACKEND_H

#include "camsieve_private.h"
#include "plan/scratch.h"

struct cuda_backend;

struct cuda_settings {
    camsieve_transfer transfer;
    camsieve_kernel kernel;
    int block_width, block_height;
    bool spin; /* wait for the GPU by spinning, and not asleep */
};

/* Succeeds only once a kernel has run on that GPU. Otherwise the error text says why not. */
camsieve_status cuda_create(int gpu, struct cuda_backend **cuda);
void cuda_destroy(struct cuda_backend *cuda); /* accepts NULL */

/* End the process's context on that GPU, and with it all that was allocated there or pinned. */
void cuda_end_context(int gpu);

/* Run the plan and wait for it. The input may be a JPEG with a description, except for the
 * bus-limit kernel. Then the results count only if cuda_has_decoded(). */
camsieve_status cuda_run(struct cuda_backend *cuda, const struct cuda_settings *settings,
                         const struct plan *plan, const struct bindings *bindings);

/* Only decode such a JPEG, into the GPU's memory, and wait. */
camsieve_status cuda_decode(struct cuda_backend *cuda, const struct cuda_settings *settings,
                            const camsieve_frame *jpeg);

/* Whether the last of those two calls decoded a JPEG, and is sure that libjpeg would agree. */
bool cuda_has_decoded(const struct cuda_backend *cuda);

/* For zeroed GPU memory that outlives a run. Use it at once, on the calling thread. */
struct allocator *cuda_allocator(struct cuda_backend *cuda);

/* Between any two kinds of memory. It waits. */
camsieve_status cuda_copy(struct cuda_backend *cuda, void *to, const void *from, size_t bytes);

bool cuda_is_tuning(const struct cuda_backend *cuda);
size_t cuda_allocations(const struct cuda_backend *cuda);

/* Pinned host memory that kernels reach through the same pointer. NULL on failure. Any thread. */
void *cuda_allocate_mapped(int gpu, size_t bytes);
void cuda_free_mapped(void *memory);

camsieve_status cuda_describe(int gpu, camsieve_gpu *description);

#endif
