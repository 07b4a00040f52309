/* The one table of pixel formats: what V4L2, FFmpeg and the engine each call them. */
#ifndef APP_MEDIA_PIXEL_FORMAT_H
#define APP_MEDIA_PIXEL_FORMAT_H

#include "camsieve.h"

#include <libavutil/pixfmt.h>

struct pixel_format {
    uint32_t fourcc;           /* V4L2's; 0 if it has none */
    enum AVPixelFormat ffmpeg; /* for JPEG: what is handed to the encoder */
    camsieve_format engine;    /* AUTO if it has none */
    bool has_v_before_u;       /* in V4L2's buffer, unlike in the other two */
    bool is_jpeg;
};

/* Each returns NULL for a format that is not in the table. */
const struct pixel_format *pixel_format_by_fourcc(uint32_t fourcc);
const struct pixel_format *pixel_format_by_ffmpeg(enum AVPixelFormat format);
const struct pixel_format *pixel_format_by_engine(camsieve_format format);

/* Which to prefer from a camera where size and rate are the same: 0 is the best. Negative for a
 * format that direct capture cannot read. */
int pixel_format_rank(uint32_t fourcc);

#endif
