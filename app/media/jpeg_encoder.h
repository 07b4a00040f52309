/* Encoding a JPEG in memory, through libjpeg, which unlike libavcodec writes grey as one channel.
 */
#ifndef APP_MEDIA_JPEG_ENCODER_H
#define APP_MEDIA_JPEG_ENCODER_H

#include "media/bitmap.h"

#include <libavutil/rational.h>
#include <stdbool.h>

struct jpeg_settings {
    int quality;
    bool shares_chroma; /* 4:2:2 instead of 4:4:4 */
    bool has_restarts;  /* a marker after each row of blocks */
    AVRational pixel_ratio;
};

/* The caller frees the result. NULL without memory. */
uint8_t *encode_jpeg(const struct bitmap *pixels, struct jpeg_settings settings, size_t *size);

#endif
