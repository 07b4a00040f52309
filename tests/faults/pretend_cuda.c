/* A pretend CUDA runtime, linked in place of the real one, so that error paths run without a GPU.
 * Its memory is the host's, and its kernels and copies do nothing: every result is black.
 */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

/* Its functions are declared by CUDA's headers under other parameter names, or for C++ alone.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { PAGE_BYTES = 4096 };

static _Thread_local cudaError_t last_error;

static cudaError_t require(int condition, cudaError_t error)
{
    if (condition)
        return cudaSuccess;
    last_error = error;
    return error;
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return error == cudaErrorMemoryAllocation ? "out of memory" : "a pretend error";
}

/* ---- The device ---- */

cudaError_t cudaDriverGetVersion(int *version)
{
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *gpu)
{
    *gpu = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu)
{
    return require(gpu == 0, cudaErrorInvalidDevice);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int gpu)
{
    *properties = (struct cudaDeviceProp){.name = "Pretend GPU",
                                          .multiProcessorCount = 1,
                                          .canMapHostMemory = 1,
                                          .unifiedAddressing = 1};
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int gpu)
{
    *value = 1;
    return cudaSuccess;
}

/* ---- Memory ---- */

struct pinned {
    void *memory;
    size_t bytes;
    LIST_ENTRY(pinned) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, pinned) all_pinned;

static struct pinned *find_pinned(const void *at)
{
    struct pinned *pinned = LIST_FIRST(&all_pinned);
    while (pinned && (uintptr_t)at - (uintptr_t)pinned->memory >= pinned->bytes)
        pinned = LIST_NEXT(pinned, link);
    return pinned;
}

cudaError_t cudaMalloc(void **memory, size_t bytes)
{
    if (posix_memalign(memory, PAGE_BYTES, bytes))
        abort();
    memset(*memory, 0, bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory)
{
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    struct pinned *pinned = malloc(sizeof *pinned);
    if (!pinned)
        abort();
    cudaMalloc(memory, bytes);
    *pinned = (struct pinned){.memory = *memory, .bytes = bytes};
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&all_pinned, pinned, link);
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaFreeHost(void *memory)
{
    pthread_mutex_lock(&lock);
    struct pinned *pinned = find_pinned(memory);
    if (!pinned)
        abort();
    LIST_REMOVE(pinned, link);
    pthread_mutex_unlock(&lock);
    free(pinned);
    return cudaFree(memory);
}

/* The real one would free what is pinned, under whoever still reads it. */
cudaError_t cudaDeviceReset(void)
{
    pthread_mutex_lock(&lock);
    if (!LIST_EMPTY(&all_pinned))
        abort();
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *about, const void *at)
{
    pthread_mutex_lock(&lock);
    *about = (struct cudaPointerAttributes){.type = cudaMemoryTypeUnregistered};
    if (find_pinned(at))
        *about =
            (struct cudaPointerAttributes){.type = cudaMemoryTypeHost, .devicePointer = (void *)at};
    pthread_mutex_unlock(&lock);
    return cudaSuccess;
}

/* ---- Streams and events ---- */

struct CUevent_st {
    int is_recorded;
};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return cudaMalloc((void **)stream, 1);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return cudaFree(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return cudaMalloc((void **)event, sizeof **event);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, 0);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return cudaFree(event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    event->is_recorded = 1;
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float *time_ms, cudaEvent_t start, cudaEvent_t end)
{
    *time_ms = 1;
    return require(start->is_recorded && end->is_recorded, cudaErrorInvalidResourceHandle);
}

/* ---- Work ---- */

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return require(to != NULL, cudaErrorInvalidValue);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return require(to && from, cudaErrorInvalidValue);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_stride, const void *from, size_t from_stride,
                              size_t row_bytes, size_t rows, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return require(to && from, cudaErrorInvalidValue);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *about, const void *kernel)
{
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t bytes, cudaStream_t stream)
{
    return cudaSuccess;
}

/* ---- What the code that nvcc writes calls ---- */

__typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));

static _Thread_local cudaStream_t launch_stream;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t bytes, cudaStream_t stream)
{
    launch_stream = stream;
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *bytes, cudaStream_t *stream)
{
    *stream = launch_stream;
    return cudaSuccess;
}

/* Those that register kernels and find them. Their arguments are ignored, and 0 is success. */
static size_t ignore(void)
{
    return 0;
}

#define IGNORED(name) size_t name(void) __attribute__((alias("ignore")))
IGNORED(__cudaGetKernel);
IGNORED(__cudaInitModule);
IGNORED(__cudaRegisterFatBinary);
IGNORED(__cudaRegisterFatBinaryEnd);
IGNORED(__cudaRegisterFunction);
IGNORED(__cudaRegisterVar);
IGNORED(__cudaUnregisterFatBinary);

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier) */
