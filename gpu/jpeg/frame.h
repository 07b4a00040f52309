/* Frames that hold a JPEG: making them, and decoding them on the CPU. Any thread may call these. */
#ifndef GPU_JPEG_FRAME_H
#define GPU_JPEG_FRAME_H

#include "frame/pool.h"

/* Read the header, and copy the bytes into the pool. JPEG_SPARE_BYTES zeros follow them. */
camsieve_status jpeg_frame_create(struct pool *pool, const uint8_t *data, size_t size,
                                  camsieve_frame **frame);

/* A new frame with a JPEG frame's pixels. With `luma_only` the chroma planes of YUV are undefined,
 * so such a frame must never reach a caller. */
camsieve_status jpeg_frame_decode(struct pool *pool, const camsieve_frame *jpeg, bool luma_only,
                                  camsieve_frame **pixels);

/* As camsieve_jpeg_salvage(). */
camsieve_status jpeg_frame_salvage(struct pool *pool, const uint8_t *data, size_t size,
                                   bool luma_only, camsieve_frame **pixels);

#endif
