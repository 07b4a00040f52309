/* Creating and destroying the CUDA back end. */
#include "base/error.h"
#include "cuda/device.h"
#include "cuda/state.h"

#include <stdlib.h>

/* Zeroed, because kernels read whole words and so a little of each row's padding. */
static void *allocate_device(size_t bytes)
{
    void *memory = NULL;
    if (cudaMalloc(&memory, bytes) == cudaSuccess &&
        cudaMemsetAsync(memory, 0, bytes, cudaStreamPerThread) == cudaSuccess &&
        cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess)
        return memory;
    cudaFree(memory);
    cudaGetLastError();
    return NULL;
}

static void free_device(void *memory)
{
    cudaFree(memory);
}

static void *allocate_mapped(size_t bytes)
{
    int gpu = 0;
    return cudaGetDevice(&gpu) == cudaSuccess ? cuda_allocate_mapped(gpu, bytes) : NULL;
}

static cudaError_t create_stream_and_events(struct cuda_backend *cuda)
{
    cudaError_t error = cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking);
    if (!error)
        error = cudaEventCreateWithFlags(&cuda->finished,
                                         cudaEventBlockingSync | cudaEventDisableTiming);
    if (!error)
        error = cudaEventCreate(&cuda->trial_start);
    if (!error)
        error = cudaEventCreate(&cuda->trial_end);
    return error;
}

camsieve_status cuda_create(int gpu, struct cuda_backend **cuda)
{
    struct cuda_backend *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->gpu = gpu;
    made->device = (struct allocator){"GPU memory", allocate_device, free_device, 0};
    made->mapped = (struct allocator){"pinned memory", allocate_mapped, cuda_free_mapped, 0};
    camsieve_status status = device_start(gpu, &made->multiprocessors);
    if (status == CAMSIEVE_OK)
        status = device_check(create_stream_and_events(made), "starting");
    if (status == CAMSIEVE_OK)
        *cuda = made;
    else
        cuda_destroy(made);
    return status;
}

void cuda_destroy(struct cuda_backend *cuda)
{
    if (!cuda)
        return;
    scratch_free(cuda->device_pictures, MAX_PICTURES, &cuda->device);
    scratch_free(cuda->mapped_pictures, MAX_PICTURES, &cuda->mapped);
    gpu_assets_free(&cuda->assets, &cuda->device);
    decoder_free(cuda);
    gpu_net_free(&cuda->net, &cuda->device);
    scratch_free(&cuda->box_sums, 1, &cuda->device);
    scratch_free(&cuda->constants, 1, &cuda->device);
    cudaEvent_t events[] = {cuda->finished, cuda->trial_start, cuda->trial_end};
    for (size_t i = 0; i < sizeof events / sizeof(cudaEvent_t); i++)
        if (events[i])
            cudaEventDestroy(events[i]);
    if (cuda->stream)
        cudaStreamDestroy(cuda->stream);
    free(cuda);
}

struct allocator *cuda_allocator(struct cuda_backend *cuda)
{
    device_select(cuda->gpu); /* if it fails, so does the run that follows */
    return &cuda->device;
}

camsieve_status cuda_copy(struct cuda_backend *cuda, void *to, const void *from, size_t bytes)
{
    cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cuda->stream);
    return device_check(error ? error : cudaStreamSynchronize(cuda->stream),
                        "moving what the filters remember");
}

bool cuda_is_tuning(const struct cuda_backend *cuda)
{
    return cuda->trial && trial_is_open(cuda->trial);
}

size_t cuda_allocations(const struct cuda_backend *cuda)
{
    return cuda->device.allocations + cuda->mapped.allocations;
}
