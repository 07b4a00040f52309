/* Rectangles, and pixels that someone else owns. */
#ifndef APP_MEDIA_BITMAP_H
#define APP_MEDIA_BITMAP_H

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

#endif
