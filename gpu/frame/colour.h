/* Matrices and ranges, as the weights that passes convert colours with. */
#ifndef GPU_FRAME_COLOUR_H
#define GPU_FRAME_COLOUR_H

#include "ops/pack.h"
#include "ops/unpack.h"

/* What a picture's samples mean. The matrix applies to YUV, and the range to YUV and grey. */
struct colours {
    camsieve_format format;
    camsieve_matrix matrix;
    camsieve_range range;
};

static inline bool format_is_yuv(camsieve_format format)
{
    return format >= CAMSIEVE_FORMAT_YUYV && format <= CAMSIEVE_FORMAT_YUV444;
}

struct yuv_weights yuv_weights(camsieve_matrix matrix, camsieve_range range);

/* A pack's weights, offsets and black; its place is left empty. */
struct pack pack_between(struct colours from, struct colours to);

#endif
