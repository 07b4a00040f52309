/* The CUDA runtime's calls, in front of the real runtime or the pretend one.
 *
 * A call that is to fail does not reach the runtime, unless it releases or waits: the real ones
 * fail for some earlier fault, and leave nothing behind or running. As in the runtime, a failure
 * stays pending until cudaGetLastError(), which is the only way to learn of a failed launch.
 */
#include "inject.h"

#include <cuda_runtime_api.h>

static _Thread_local cudaError_t pending;
static cudaEvent_t last_in_stream; /* an event that was recorded after all queued work */

static cudaError_t failure(const char *name, cudaError_t error)
{
    if (!inject_strikes(CALL_CUDA, name))
        return cudaSuccess;
    pending = error;
    return error;
}

/* The call's result, unless it is to fail in place of the call, or after it. */
#define INSTEAD(error, name, ...) (failure(#name, error) ? (error) : name(__VA_ARGS__))
#define CALL(name, ...) INSTEAD(cudaErrorUnknown, name, __VA_ARGS__)
#define AFTER(name, ...) first_of(name(__VA_ARGS__), #name)

static cudaError_t first_of(cudaError_t result, const char *name)
{
    return result ? result : failure(name, cudaErrorLaunchFailure);
}

FAULTY(cudaError_t, cudaGetLastError)(void)
{
    cudaError_t injected_error = pending, real_error = cudaGetLastError();
    pending = cudaSuccess;
    return real_error ? real_error : injected_error;
}

/* ---- Devices ---- */

FAULTY(cudaError_t, cudaGetDeviceCount)(int *count)
{
    return CALL(cudaGetDeviceCount, count);
}

FAULTY(cudaError_t, cudaGetDeviceProperties)(struct cudaDeviceProp *properties, int gpu)
{
    return CALL(cudaGetDeviceProperties, properties, gpu);
}

FAULTY(cudaError_t, cudaDeviceGetAttribute)(int *value, enum cudaDeviceAttr attribute, int gpu)
{
    return CALL(cudaDeviceGetAttribute, value, attribute, gpu);
}

FAULTY(cudaError_t, cudaGetDevice)(int *gpu)
{
    return CALL(cudaGetDevice, gpu);
}

FAULTY(cudaError_t, cudaSetDevice)(int gpu)
{
    return CALL(cudaSetDevice, gpu);
}

FAULTY(cudaError_t, cudaDeviceReset)(void)
{
    return first_of(cudaDeviceReset(), "cudaDeviceReset");
}

FAULTY(cudaError_t, cudaFuncGetAttributes)(struct cudaFuncAttributes *about, const void *kernel)
{
    return CALL(cudaFuncGetAttributes, about, kernel);
}

FAULTY(cudaError_t, cudaPointerGetAttributes)(struct cudaPointerAttributes *about, const void *at)
{
    return CALL(cudaPointerGetAttributes, about, at);
}

/* ---- What has to be given back ---- */

static cudaError_t count(cudaError_t error, enum resource resource, int change)
{
    held_add(resource, error ? 0 : change);
    return error;
}

#define ACQUIRE(resource, name, ...)                                                               \
    count(INSTEAD(cudaErrorMemoryAllocation, name, __VA_ARGS__), resource, 1)
#define RELEASE(resource, name, handle)                                                            \
    first_of(count(name(handle), resource, (handle) ? -1 : 0), #name)

FAULTY(cudaError_t, cudaMalloc)(void **memory, size_t bytes)
{
    return ACQUIRE(HELD_GPU_MEMORY, cudaMalloc, memory, bytes);
}

FAULTY(cudaError_t, cudaFree)(void *memory)
{
    return RELEASE(HELD_GPU_MEMORY, cudaFree, memory);
}

FAULTY(cudaError_t, cudaHostAlloc)(void **memory, size_t bytes, unsigned flags)
{
    return ACQUIRE(HELD_PINNED_MEMORY, cudaHostAlloc, memory, bytes, flags);
}

FAULTY(cudaError_t, cudaFreeHost)(void *memory)
{
    return RELEASE(HELD_PINNED_MEMORY, cudaFreeHost, memory);
}

FAULTY(cudaError_t, cudaStreamCreateWithFlags)(cudaStream_t *stream, unsigned flags)
{
    return ACQUIRE(HELD_STREAMS, cudaStreamCreateWithFlags, stream, flags);
}

FAULTY(cudaError_t, cudaStreamDestroy)(cudaStream_t stream)
{
    return RELEASE(HELD_STREAMS, cudaStreamDestroy, stream);
}

FAULTY(cudaError_t, cudaEventCreate)(cudaEvent_t *event)
{
    return ACQUIRE(HELD_EVENTS, cudaEventCreate, event);
}

FAULTY(cudaError_t, cudaEventCreateWithFlags)(cudaEvent_t *event, unsigned flags)
{
    return ACQUIRE(HELD_EVENTS, cudaEventCreateWithFlags, event, flags);
}

FAULTY(cudaError_t, cudaEventDestroy)(cudaEvent_t event)
{
    return RELEASE(HELD_EVENTS, cudaEventDestroy, event);
}

/* ---- Work ---- */

/* The per-thread stream never touches a frame. */
static cudaError_t queued(cudaStream_t stream, cudaError_t error)
{
    if (!error && stream != cudaStreamPerThread) {
        gpu_is_busy = true;
        last_in_stream = NULL;
    }
    return error;
}

FAULTY(cudaError_t, cudaMemsetAsync)(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return queued(stream, CALL(cudaMemsetAsync, to, value, bytes, stream));
}

FAULTY(cudaError_t, cudaMemcpyAsync)
(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return queued(stream, CALL(cudaMemcpyAsync, to, from, bytes, kind, stream));
}

FAULTY(cudaError_t, cudaMemcpy2DAsync)
(void *to, size_t to_stride, const void *from, size_t from_stride, size_t row_bytes, size_t rows,
 enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return queued(stream, CALL(cudaMemcpy2DAsync, to, to_stride, from, from_stride, row_bytes, rows,
                               kind, stream));
}

/* nvcc turns <<< >>> into one of these two, by its version. The second takes a handle for the
 * kernel, and no C header declares it. NOLINTBEGIN(bugprone-reserved-identifier) */
__typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((weak));

FAULTY(cudaError_t, cudaLaunchKernel)
(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t bytes, cudaStream_t stream)
{
    return queued(stream, CALL(cudaLaunchKernel, kernel, grid, block, arguments, bytes, stream));
}

FAULTY(cudaError_t, __cudaLaunchKernel)
(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t bytes, cudaStream_t stream)
{
    return queued(stream, CALL(__cudaLaunchKernel, kernel, grid, block, arguments, bytes, stream));
}
/* NOLINTEND(bugprone-reserved-identifier) */

FAULTY(cudaError_t, cudaEventRecord)(cudaEvent_t event, cudaStream_t stream)
{
    cudaError_t error = CALL(cudaEventRecord, event, stream);
    if (!error)
        last_in_stream = event;
    return error;
}

FAULTY(cudaError_t, cudaEventSynchronize)(cudaEvent_t event)
{
    gpu_is_busy = gpu_is_busy && event != last_in_stream;
    return AFTER(cudaEventSynchronize, event);
}

FAULTY(cudaError_t, cudaStreamSynchronize)(cudaStream_t stream)
{
    gpu_is_busy = gpu_is_busy && stream == cudaStreamPerThread;
    return AFTER(cudaStreamSynchronize, stream);
}

FAULTY(cudaError_t, cudaEventElapsedTime)(float *time_ms, cudaEvent_t start, cudaEvent_t end)
{
    return CALL(cudaEventElapsedTime, time_ms, start, end);
}
