/* What only the camsieve program and its tests need to know about JPEG frames.
 * Neither installed nor exported, and free to change. Any thread may make these calls, also while
 * another runs the engine.
 *
 * Missing Huffman tables, stray bytes and a missing end marker pass quietly. A picture that is cut
 * short or has bad codes is CAMSIEVE_ERROR_DAMAGED, and camsieve_last_error() is the bare cause.
 */
#ifndef CAMSIEVE_JPEG_H
#define CAMSIEVE_JPEG_H

#include "camsieve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* False if decoding this JPEG frame ahead would be wasted: the GPU will decode it, or the engine's
 * last run did not look at its input. */
bool camsieve_jpeg_needs_cpu(const camsieve_engine *engine, const camsieve_frame *frame);

/* Decode a JPEG frame now, so that a run need not. Call it once, as the last step before sharing
 * the frame. The pixels take another frame of the pool, and stay with the JPEG. Chroma is skipped
 * if the engine's last run did without; a run that needs it after all decodes again. */
camsieve_status camsieve_jpeg_decode_ahead(camsieve_engine *engine, camsieve_frame *frame);

/* Decode a still picture, which no next frame makes up for, into a frame of pixels. With
 * `luma_only`, YUV becomes grey.
 * CAMSIEVE_ERROR_DAMAGED comes with a frame if the header is whole. What is missing is grey. */
camsieve_status camsieve_jpeg_salvage(camsieve_engine *engine, const uint8_t *data, size_t size,
                                      bool luma_only, camsieve_frame **frame);

/* How many of the engine's runs have decoded their JPEG on the GPU, without libjpeg. */
size_t camsieve_jpeg_gpu_count(const camsieve_engine *engine);

/* For timing the GPU's decoder alone: decode all planes into the GPU's memory, and wait. It fails
 * if a run would use libjpeg. Unlike the other calls here, it counts as running the engine. */
camsieve_status camsieve_jpeg_decode_only(camsieve_engine *engine, const camsieve_frame *frame);

typedef struct camsieve_jpeg_header {
    int width, height;      /* 0 if the header cannot be read; not held against the limits */
    camsieve_format format; /* that it decodes to: grey, BGR or planar YUV */
    camsieve_range range;
    bool has_attachments;     /* it lists previews or the like after its end (MPF) */
    bool is_deep_or_lossless; /* a valid JPEG, but not one that the engine decodes */
} camsieve_jpeg_header;

/* *header is filled in even after CAMSIEVE_ERROR_DAMAGED. */
camsieve_status camsieve_jpeg_peek(const uint8_t *data, size_t size, camsieve_jpeg_header *header);

#ifdef __cplusplus
}
#endif

#endif
