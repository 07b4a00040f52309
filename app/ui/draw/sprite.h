/* Small translucent pictures that are drawn once, with Cairo, and then laid over many frames. */
#ifndef APP_UI_DRAW_SPRITE_H
#define APP_UI_DRAW_SPRITE_H

#include "media/bitmap.h"

#include <cairo.h>
#include <stdbool.h>

enum { SPRITE_OPAQUE = 255, SPRITE_KEY_SIZE = 384, MAX_CACHED_SPRITES = 24 };

/* Both have a byte for each byte of the bitmaps that it is for, so that blending needs no shuffle:
 * what is added, and how many 255ths of the old value are kept. Starts zeroed. */
struct sprite {
    struct bitmap added, kept;
};

/* A pen on a transparent surface of at least this size. */
cairo_t *sprite_begin(double width, double height);

/* Make a sprite of what the pen has drawn, for bitmaps with that many channels, and destroy the
 * pen. False without memory. */
bool sprite_finish(struct sprite *sprite, cairo_t *pen, int channels);
void sprite_free(struct sprite *sprite);

/* Lay it over a bitmap with its corner at x, y. It is clipped. */
void sprite_blend(const struct sprite *sprite, const struct bitmap *to, int x, int y, int opacity);

/* The sprites that were last used. Starts zeroed. */
struct sprite_cache {
    struct cached_sprite {
        char key[SPRITE_KEY_SIZE];
        struct sprite sprite;
        uint64_t last_use;
    } entries[MAX_CACHED_SPRITES];
    uint64_t uses, misses;
};

/* The sprite of this key. If there was none it has no pixels, and the caller makes it. It lasts
 * until the next call. */
struct sprite *sprite_cache_find(struct sprite_cache *cache, const char *key);
void sprite_cache_free(struct sprite_cache *cache);

#endif
