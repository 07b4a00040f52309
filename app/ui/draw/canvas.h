/* The pixels of one window. Pictures and overlays are drawn here, never on a frame. */
#ifndef APP_UI_DRAW_CANVAS_H
#define APP_UI_DRAW_CANVAS_H

#include "media/bitmap.h"

#include <stdbool.h>

/* Starts zeroed. */
struct canvas {
    struct bitmap bitmap;
    size_t capacity;
};

/* Give it a shape and undefined pixels. It allocates only to grow. False without memory. */
bool canvas_shape(struct canvas *canvas, struct size size, int channels);
void canvas_free(struct canvas *canvas);

/* The part of a bitmap that lies inside `area`, sharing its pixels. It may be empty. */
struct bitmap bitmap_part(const struct bitmap *bitmap, struct rect area);

/* Fill `to` with `from`, which may be grey where `to` is BGR. If their sizes differ, each pixel
 * takes the nearest one: that is coarse, and only bridges the moment after a window's resize. */
void bitmap_copy(const struct bitmap *to, const struct bitmap *from);

/* Make `area` black; make everything else black. */
void bitmap_clear(const struct bitmap *bitmap, struct rect area);
void bitmap_clear_around(const struct bitmap *bitmap, struct rect area);

#endif
