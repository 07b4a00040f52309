/* NPP: a pinned copy in, three calls and a pinned copy out on one stream, with one spinning wait.
 */
#include "peer.h"

#include <cuda_runtime_api.h>
#include <nppcore.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_filtering_functions.h>
#include <stdio.h>
#include <stdlib.h>

struct npp {
    NppStreamContext context;
    Npp8u *memory; /* on the GPU: the input, the blurred frame, the result, and 16-bit magnitudes */
    char problem[32];
};

enum { DEVICE_FRAMES = 5 };

static cudaError_t describe_stream(NppStreamContext *context)
{
    struct cudaDeviceProp gpu;
    cudaError_t error = cudaGetDeviceProperties(&gpu, 0);
    if (error)
        return error;
    context->nMultiProcessorCount = gpu.multiProcessorCount;
    context->nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor;
    context->nMaxThreadsPerBlock = gpu.maxThreadsPerBlock;
    context->nSharedMemPerBlock = gpu.sharedMemPerBlock;
    context->nCudaDevAttrComputeCapabilityMajor = gpu.major;
    context->nCudaDevAttrComputeCapabilityMinor = gpu.minor;
    context->nStreamFlags = cudaStreamNonBlocking;
    return cudaStreamCreateWithFlags(&context->hStream, cudaStreamNonBlocking);
}

static const char *open_peer(struct peer_instance *instance)
{
    snprintf(instance->description, sizeof instance->description,
             "%d.%d: FilterBoxBorder, GradientVectorSobelBorder, Convert",
             nppGetLibVersion()->major, nppGetLibVersion()->minor);
    struct npp *npp = instance->state = calloc(1, sizeof *npp);
    if (!npp)
        return "out of memory";
    cudaError_t error = describe_stream(&npp->context);
    if (!error)
        error = cudaMalloc((void **)&npp->memory,
                           DEVICE_FRAMES * instance->stride * (size_t)instance->height);
    return error ? cudaGetErrorString(error) : NULL;
}

/* Statuses above 0 are only warnings. */
static NppStatus filter(const struct peer_instance *instance, NppStreamContext context,
                        const Npp8u *in, Npp8u *blurred, Npp16s *magnitudes, Npp8u *out)
{
    int step = (int)instance->stride;
    NppiSize size = {instance->width, instance->height};
    NppiPoint origin = {0, 0};
    NppStatus status = nppiFilterBoxBorder_8u_C1R_Ctx(in, step, size, origin, blurred, step, size,
                                                      (NppiSize){3, 3}, (NppiPoint){1, 1},
                                                      NPP_BORDER_REPLICATE, context);
    if (status >= 0)
        status = nppiGradientVectorSobelBorder_8u16s_C1R_Ctx(
            blurred, step, size, origin, NULL, 0, NULL, 0, magnitudes, 2 * step, NULL, 0, size,
            NPP_MASK_SIZE_3_X_3, nppiNormL2, NPP_BORDER_REPLICATE, context);
    if (status >= 0)
        status = nppiConvert_16s8u_C1R_Ctx(magnitudes, 2 * step, out, step, size, context);
    return status;
}

static const char *run(struct peer_instance *instance, const uint8_t *in, uint8_t *out)
{
    struct npp *npp = instance->state;
    cudaStream_t stream = npp->context.hStream;
    size_t bytes = instance->stride * (size_t)instance->height;
    Npp8u *source = npp->memory, *blurred = source + bytes, *result = blurred + bytes;

    NppStatus status = NPP_SUCCESS;
    cudaError_t error = cudaMemcpyAsync(source, in, bytes, cudaMemcpyHostToDevice, stream);
    if (!error)
        status =
            filter(instance, npp->context, source, blurred, (Npp16s *)(result + bytes), result);
    if (!error && status >= 0)
        error = cudaMemcpyAsync(out, result, bytes, cudaMemcpyDeviceToHost, stream);
    cudaError_t waited = cudaStreamSynchronize(stream);
    if (error || waited)
        return cudaGetErrorString(error ? error : waited);
    if (status >= 0)
        return NULL;
    snprintf(npp->problem, sizeof npp->problem, "NPP status %d", (int)status);
    return npp->problem;
}

static void close_peer(struct peer_instance *instance)
{
    struct npp *npp = instance->state;
    if (!npp)
        return;
    cudaFree(npp->memory);
    if (npp->context.hStream)
        cudaStreamDestroy(npp->context.hStream);
    free(npp);
}

const struct peer peer = {"NPP", "it repeats the border", 1, open_peer, run, close_peer};
