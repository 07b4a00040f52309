/* nvJPEG: one frame at a time into planar YUV, with one spinning wait.
 *
 * The hardware engine is reached through batches, here of one frame. The two CUDA back ends are
 * reached through the calls for each phase, since a batch as small as that would always undo the
 * Huffman code on the CPU.
 */
#include "jpeg_peer.h"

#include <cuda_runtime_api.h>
#include <nvjpeg.h>
#include <stdio.h>
#include <stdlib.h>

enum { PLANES = 3 };

struct nvjpeg {
    cudaStream_t stream;
    nvjpegImage_t image;
    nvjpegHandle_t library;
    nvjpegJpegState_t state;
    char problem[32];

    /* For the phases only. */
    nvjpegJpegDecoder_t decoder;
    nvjpegJpegStream_t parsed;
    nvjpegDecodeParams_t parameters;
    nvjpegBufferPinned_t pinned;
    nvjpegBufferDevice_t device;
};

static const char *explain(struct nvjpeg *nvjpeg, nvjpegStatus_t status)
{
    if (!status)
        return NULL;
    if (status == NVJPEG_STATUS_ARCH_MISMATCH)
        return "this GPU lacks one of nvJPEG's back ends";
    snprintf(nvjpeg->problem, sizeof nvjpeg->problem, "nvJPEG status %d", (int)status);
    return nvjpeg->problem;
}

static size_t plane_width(const struct jpeg_instance *instance, int plane)
{
    return (size_t)(plane ? (instance->width + 1) / 2 : instance->width);
}

static cudaError_t allocate_planes(const struct jpeg_instance *instance, nvjpegImage_t *image)
{
    cudaError_t error = cudaSuccess;
    for (int i = 0; !error && i < PLANES; i++)
        error = cudaMallocPitch((void **)&image->channel[i], &image->pitch[i],
                                plane_width(instance, i), (size_t)instance->height);
    return error;
}

static nvjpegStatus_t open_hardware(struct nvjpeg *nvjpeg)
{
    nvjpegStatus_t status =
        nvjpegCreateEx(NVJPEG_BACKEND_HARDWARE, NULL, NULL, NVJPEG_FLAGS_DEFAULT, &nvjpeg->library);
    if (!status)
        status = nvjpegJpegStateCreate(nvjpeg->library, &nvjpeg->state);
    if (!status)
        status =
            nvjpegDecodeBatchedInitialize(nvjpeg->library, nvjpeg->state, 1, 1, NVJPEG_OUTPUT_YUV);
    return status;
}

static nvjpegStatus_t open_phases(struct nvjpeg *nvjpeg, nvjpegBackend_t backend)
{
    nvjpegStatus_t status = nvjpegCreateSimple(&nvjpeg->library);
    if (!status)
        status = nvjpegDecoderCreate(nvjpeg->library, backend, &nvjpeg->decoder);
    if (!status)
        status = nvjpegDecoderStateCreate(nvjpeg->library, nvjpeg->decoder, &nvjpeg->state);
    if (!status)
        status = nvjpegBufferPinnedCreate(nvjpeg->library, NULL, &nvjpeg->pinned);
    if (!status)
        status = nvjpegStateAttachPinnedBuffer(nvjpeg->state, nvjpeg->pinned);
    if (!status)
        status = nvjpegBufferDeviceCreate(nvjpeg->library, NULL, &nvjpeg->device);
    if (!status)
        status = nvjpegStateAttachDeviceBuffer(nvjpeg->state, nvjpeg->device);
    if (!status)
        status = nvjpegJpegStreamCreate(nvjpeg->library, &nvjpeg->parsed);
    if (!status)
        status = nvjpegDecodeParamsCreate(nvjpeg->library, &nvjpeg->parameters);
    if (!status)
        status = nvjpegDecodeParamsSetOutputFormat(nvjpeg->parameters, NVJPEG_OUTPUT_YUV);
    return status;
}

static const char *open_peer(struct jpeg_instance *instance)
{
    static const struct {
        nvjpegBackend_t backend;
        const char *name;
    } methods[] = {[HUFFMAN_ON_CPU] = {NVJPEG_BACKEND_HYBRID, "HYBRID"},
                   [HUFFMAN_IN_KERNELS] = {NVJPEG_BACKEND_GPU_HYBRID, "GPU_HYBRID"},
                   [HARDWARE_ENGINE] = {NVJPEG_BACKEND_HARDWARE, "HARDWARE"}};
    int major = 0, minor = 0;
    nvjpegGetProperty(MAJOR_VERSION, &major);
    nvjpegGetProperty(MINOR_VERSION, &minor);
    snprintf(instance->description, sizeof instance->description, "nvJPEG %d.%d, %s", major, minor,
             methods[instance->method].name);

    struct nvjpeg *nvjpeg = instance->state = calloc(1, sizeof *nvjpeg);
    if (!nvjpeg)
        return "out of memory";
    cudaError_t error = cudaStreamCreateWithFlags(&nvjpeg->stream, cudaStreamNonBlocking);
    if (!error)
        error = allocate_planes(instance, &nvjpeg->image);
    if (error)
        return cudaGetErrorString(error);
    return explain(nvjpeg, instance->method == HARDWARE_ENGINE
                               ? open_hardware(nvjpeg)
                               : open_phases(nvjpeg, methods[instance->method].backend));
}

/* The two zeros ask for no copy of the metadata or of the bytes. */
static nvjpegStatus_t decode_in_phases(struct nvjpeg *nvjpeg, const uint8_t *bytes, size_t size)
{
    nvjpegHandle_t library = nvjpeg->library;
    nvjpegStatus_t status = nvjpegJpegStreamParse(library, bytes, size, 0, 0, nvjpeg->parsed);
    if (!status)
        status = nvjpegDecodeJpegHost(library, nvjpeg->decoder, nvjpeg->state, nvjpeg->parameters,
                                      nvjpeg->parsed);
    if (!status)
        status = nvjpegDecodeJpegTransferToDevice(library, nvjpeg->decoder, nvjpeg->state,
                                                  nvjpeg->parsed, nvjpeg->stream);
    if (!status)
        status = nvjpegDecodeJpegDevice(library, nvjpeg->decoder, nvjpeg->state, &nvjpeg->image,
                                        nvjpeg->stream);
    return status;
}

static const char *decode(struct jpeg_instance *instance, const uint8_t *bytes, size_t size)
{
    struct nvjpeg *nvjpeg = instance->state;
    nvjpegStatus_t status = instance->method == HARDWARE_ENGINE
                                ? nvjpegDecodeBatched(nvjpeg->library, nvjpeg->state, &bytes, &size,
                                                      &nvjpeg->image, nvjpeg->stream)
                                : decode_in_phases(nvjpeg, bytes, size);
    cudaError_t error = cudaStreamSynchronize(nvjpeg->stream);
    return error ? cudaGetErrorString(error) : explain(nvjpeg, status);
}

static const char *fetch(struct jpeg_instance *instance, int plane, uint8_t *out, size_t stride)
{
    const nvjpegImage_t *image = &((struct nvjpeg *)instance->state)->image;
    cudaError_t error = cudaMemcpy2D(out, stride, image->channel[plane], image->pitch[plane],
                                     plane_width(instance, plane), (size_t)instance->height,
                                     cudaMemcpyDeviceToHost);
    return error ? cudaGetErrorString(error) : NULL;
}

/* The state goes before the buffers that are attached to it. */
static void close_peer(struct jpeg_instance *instance)
{
    struct nvjpeg *nvjpeg = instance->state;
    if (!nvjpeg)
        return;
    if (nvjpeg->parameters)
        nvjpegDecodeParamsDestroy(nvjpeg->parameters);
    if (nvjpeg->parsed)
        nvjpegJpegStreamDestroy(nvjpeg->parsed);
    if (nvjpeg->state)
        nvjpegJpegStateDestroy(nvjpeg->state);
    if (nvjpeg->pinned)
        nvjpegBufferPinnedDestroy(nvjpeg->pinned);
    if (nvjpeg->device)
        nvjpegBufferDeviceDestroy(nvjpeg->device);
    if (nvjpeg->decoder)
        nvjpegDecoderDestroy(nvjpeg->decoder);
    if (nvjpeg->library)
        nvjpegDestroy(nvjpeg->library);
    for (int i = 0; i < PLANES; i++)
        cudaFree(nvjpeg->image.channel[i]);
    if (nvjpeg->stream)
        cudaStreamDestroy(nvjpeg->stream);
    free(nvjpeg);
}

const struct jpeg_peer jpeg_peer = {open_peer, decode, fetch, close_peer};
