/* The CUDA back end of a build without CUDA: it never starts, so the rest is never called. */
#include "cuda/backend.h"

#include "base/error.h"

static camsieve_status refuse(void)
{
    return FAIL(CAMSIEVE_ERROR_NO_CUDA,
                "this build has no CUDA; install the CUDA Toolkit 12 or newer and build again");
}

camsieve_status cuda_create(int gpu, struct cuda_backend **cuda)
{
    (void)gpu, (void)cuda;
    return refuse();
}

void cuda_destroy(struct cuda_backend *cuda)
{
    (void)cuda;
}

void cuda_end_context(int gpu)
{
    (void)gpu;
}

camsieve_status cuda_run(struct cuda_backend *cuda, const struct cuda_settings *settings,
                         const struct plan *plan, const struct bindings *bindings)
{
    (void)cuda, (void)settings, (void)plan, (void)bindings;
    return refuse();
}

camsieve_status cuda_decode(struct cuda_backend *cuda, const struct cuda_settings *settings,
                            const camsieve_frame *jpeg)
{
    (void)cuda, (void)settings, (void)jpeg;
    return refuse();
}

bool cuda_has_decoded(const struct cuda_backend *cuda)
{
    (void)cuda;
    return false;
}

struct allocator *cuda_allocator(struct cuda_backend *cuda)
{
    (void)cuda;
    return NULL;
}

camsieve_status cuda_copy(struct cuda_backend *cuda, void *to, const void *from, size_t bytes)
{
    (void)cuda, (void)to, (void)from, (void)bytes;
    return refuse();
}

bool cuda_is_tuning(const struct cuda_backend *cuda)
{
    (void)cuda;
    return false;
}

size_t cuda_allocations(const struct cuda_backend *cuda)
{
    (void)cuda;
    return 0;
}

void *cuda_allocate_mapped(int gpu, size_t bytes)
{
    (void)gpu, (void)bytes;
    return NULL;
}

void cuda_free_mapped(void *memory)
{
    (void)memory;
}

camsieve_status cuda_describe(int gpu, camsieve_gpu *description)
{
    (void)gpu, (void)description;
    return refuse();
}
