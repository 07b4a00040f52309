/* Rectangles, and pixels that someone else owns. */
#ifndef APP_MEDIA_BITMAP_H
#define APP_MEDIA_BITMAP_H

#include "camsieve.h"

#include <stddef.h>
#include <stdint.h>

struct size {
    int width, height;
};

struct rect {
    int x, y, width, height;
};

struct bitmap {
    uint8_t *pixels;
    size_t stride;
    int width, height;
    int channels; /* 1 for grey, 3 for BGR */
};

static inline uint8_t *bitmap_at(const struct bitmap *bitmap, int x, int y)
{
    return bitmap->pixels + (size_t)y * bitmap->stride + (size_t)x * (size_t)bitmap->channels;
}

/* The frame must be grey or BGR. */
static inline struct bitmap bitmap_of(const camsieve_frame *frame)
{
    return (struct bitmap){camsieve_frame_plane(frame, 0), camsieve_frame_stride(frame, 0),
                           camsieve_frame_width(frame), camsieve_frame_height(frame),
                           camsieve_frame_format(frame) == CAMSIEVE_FORMAT_GREY ? 1 : 3};
}

#endif
