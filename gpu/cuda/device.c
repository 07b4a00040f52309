#include "cuda/device.h"

#include "base/error.h"
#include "cuda/backend.h"
#include "cuda/kernels.h"
#include "cuda/net_kernels.h"

#include <stdio.h>

/* CUDA writes version 12.4 as 12040. */
#define VERSION_PARTS(version) ((version) / 1000), ((version) % 1000 / 10)

camsieve_status device_check(cudaError_t error, const char *doing)
{
    if (error == cudaSuccess)
        return CAMSIEVE_OK;
    cudaGetLastError(); /* or the next run would find this error again */
    return FAIL(CAMSIEVE_ERROR_CUDA, "CUDA failed while %s: %s", doing, cudaGetErrorString(error));
}

cudaError_t device_select(int gpu)
{
    cudaGetLastError(); /* the program shares the runtime, and may have left an error of its own */
    return cudaSetDevice(gpu);
}

static camsieve_status explain(cudaError_t error)
{
    int driver = 0;
    cudaDriverGetVersion(&driver);
    cudaGetLastError();
    if (!driver || error == cudaErrorStubLibrary)
        return FAIL(CAMSIEVE_ERROR_NO_CUDA,
                    "no NVIDIA driver was found; install one for CUDA %d.%d or newer",
                    VERSION_PARTS(CUDART_VERSION));
    const char *cause = cudaGetErrorString(error);
    const char *cure = "see whether nvidia-smi works";
    if (error == cudaErrorInsufficientDriver || error == cudaErrorUnsupportedPtxVersion) {
        cause = "the NVIDIA driver is too old";
        cure = "update it, or build with an older toolkit";
    } else if (error == cudaErrorNoKernelImageForDevice) {
        cause = "this build has no code for the GPU";
        cure = "build with its compute capability in CUDA_ARCHS (below 7.5 that takes CUDA 12)";
    }
    return FAIL(CAMSIEVE_ERROR_NO_CUDA, "%s (driver: CUDA %d.%d, this build: CUDA %d.%d); %s",
                cause, VERSION_PARTS(driver), VERSION_PARTS(CUDART_VERSION), cure);
}

static camsieve_status find_gpu(int gpu, struct cudaDeviceProp *properties)
{
    int count = 0;
    cudaError_t error = cudaGetDeviceCount(&count);
    if (!error && gpu >= count)
        return FAIL(CAMSIEVE_ERROR_NO_CUDA, "there is no GPU %d; the last one is GPU %d", gpu,
                    count - 1);
    if (!error)
        error = cudaGetDeviceProperties(properties, gpu);
    return error ? explain(error) : CAMSIEVE_OK;
}

static cudaError_t load_and_try_kernels(void)
{
    static cudaError_t (*const loaders[])(void) = {
        load_edges_kernels,    load_box_kernels,     load_pixels_kernels,
        load_textbook_kernels, load_formula_kernels, load_pack_kernels,
        load_move_kernels,     load_jpeg_kernels,    load_net_kernels};
    for (size_t i = 0; i < sizeof loaders / sizeof *loaders; i++) {
        cudaError_t error = loaders[i]();
        if (error)
            return error;
    }
    launch_move(&(struct plane_move){0}, 1, cudaStreamPerThread);
    cudaError_t error = cudaGetLastError();
    return error ? error : cudaStreamSynchronize(cudaStreamPerThread);
}

camsieve_status device_start(int gpu, int *multiprocessors)
{
    struct cudaDeviceProp properties = {0};
    camsieve_status status = find_gpu(gpu, &properties);
    if (status != CAMSIEVE_OK)
        return status;
    /* With unified addressing, mapped memory has the same address on both sides. */
    if (!properties.canMapHostMemory || !properties.unifiedAddressing)
        return FAIL(CAMSIEVE_ERROR_NO_CUDA, "%s cannot map host memory", properties.name);
    *multiprocessors = properties.multiProcessorCount;
    cudaError_t error = device_select(gpu);
    if (!error)
        error = load_and_try_kernels();
    return error ? explain(error) : CAMSIEVE_OK;
}

void cuda_end_context(int gpu)
{
    device_select(gpu);
    cudaDeviceReset();
    cudaGetLastError();
}

camsieve_status cuda_describe(int gpu, camsieve_gpu *description)
{
    struct cudaDeviceProp properties = {0};
    camsieve_status status = find_gpu(gpu, &properties);
    if (status != CAMSIEVE_OK)
        return status;
    snprintf(description->name, sizeof description->name, "%s", properties.name);
    description->compute_major = properties.major;
    description->compute_minor = properties.minor;
    description->multiprocessors = properties.multiProcessorCount;
    description->max_threads_per_block = properties.maxThreadsPerBlock;
    description->integrated = properties.integrated;
    description->can_map_host_memory = properties.canMapHostMemory;
    description->global_bytes = properties.totalGlobalMem;
    description->shared_bytes_per_block = properties.sharedMemPerBlock;
    description->constant_bytes = properties.totalConstMem;
    /* CUDA 13 took the clock out of the properties. */
    return device_check(cudaDeviceGetAttribute(&description->clock_khz, cudaDevAttrClockRate, gpu),
                        "reading the GPU's clock");
}

void *cuda_allocate_mapped(int gpu, size_t bytes)
{
    /* Not write-combined: the CPU reads these frames too, and that would be very slow. */
    void *memory = NULL;
    if (cudaSetDevice(gpu) == cudaSuccess &&
        cudaHostAlloc(&memory, bytes, cudaHostAllocMapped | cudaHostAllocPortable) == cudaSuccess)
        return memory;
    cudaGetLastError();
    return NULL;
}

void cuda_free_mapped(void *memory)
{
    cudaFreeHost(memory);
}
