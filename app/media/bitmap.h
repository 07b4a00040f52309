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

struct image {
    uint8_t *pixels;
    size_t stride;
    int width, height;
    int channels; /* 1 for grey, 3 for BGR */
};

static inline uint8_t *image_at(const struct image *image, int x, int y)
{
    return image->pixels + (size_t)y * image->stride + (size_t)x * (size_t)image->channels;
}

#endif
