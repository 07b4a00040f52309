#include "ui/draw/sprite.h"

#include "ui/draw/canvas.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CAIRO_LARGEST_SIDE = 32767 };

cairo_t *sprite_begin(double width, double height)
{
    cairo_surface_t *surface = cairo_image_surface_create(
        CAIRO_FORMAT_ARGB32, (int)ceil(CLAMP(width, 1, CAIRO_LARGEST_SIDE)),
        (int)ceil(CLAMP(height, 1, CAIRO_LARGEST_SIDE)));
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    return pen;
}

static void take_row(const struct sprite *sprite, int y, const uint32_t *premultiplied)
{
    uint8_t *added = bitmap_at(&sprite->added, 0, y), *kept = bitmap_at(&sprite->kept, 0, y);
    for (int x = 0; x < sprite->added.width; x++) {
        const uint32_t pixel = premultiplied[x];
        uint32_t ink[3] = {pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255};
        if (sprite->added.channels == 1)
            ink[0] = (ink[0] + 2 * ink[1] + ink[2]) / 4;
        for (int c = 0; c < (sprite->added.channels == 1 ? 1 : 3); c++) {
            *added++ = (uint8_t)ink[c];
            *kept++ = (uint8_t)(255 - (pixel >> 24));
        }
    }
}

static bool take_surface(struct sprite *sprite, cairo_surface_t *surface, int channels)
{
    cairo_surface_flush(surface);
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    size_t stride = (size_t)width * (size_t)channels, bytes = stride * (size_t)height;
    uint8_t *pixels = malloc(2 * bytes);
    if (!pixels)
        return false;
    sprite->added = (struct bitmap){pixels, stride, width, height, channels};
    sprite->kept = (struct bitmap){pixels + bytes, stride, width, height, channels};

    const uint8_t *row = cairo_image_surface_get_data(surface);
    for (int y = 0; y < height; y++, row += cairo_image_surface_get_stride(surface))
        take_row(sprite, y, (const void *)row);
    return true;
}

bool sprite_finish(struct sprite *sprite, cairo_t *pen, int channels)
{
    bool ok = cairo_status(pen) == CAIRO_STATUS_SUCCESS &&
              take_surface(sprite, cairo_get_target(pen), channels);
    cairo_destroy(pen);
    return ok;
}

void sprite_free(struct sprite *sprite)
{
    free(sprite->added.pixels);
    *sprite = (struct sprite){0};
}

static uint8_t blended(uint8_t old, uint8_t added, uint8_t kept)
{
    return (uint8_t)(added + ((uint16_t)(old * kept + old) >> 8));
}

static void blend_row(uint8_t *restrict to, const uint8_t *restrict added,
                      const uint8_t *restrict kept, int count)
{
    enum { BLOCK = 16 }; /* at -O2 only a loop of a known length is vectorised */
    for (; count >= BLOCK; count -= BLOCK, to += BLOCK, added += BLOCK, kept += BLOCK)
        for (int i = 0; i < BLOCK; i++)
            to[i] = blended(to[i], added[i], kept[i]);
    for (int i = 0; i < count; i++)
        to[i] = blended(to[i], added[i], kept[i]);
}

static void fade_row(uint8_t *to, const uint8_t *added, const uint8_t *kept, int count, int opacity)
{
    for (int i = 0; i < count; i++)
        to[i] = (uint8_t)(to[i] + (blended(to[i], added[i], kept[i]) - to[i]) * opacity / 255);
}

void sprite_blend(const struct sprite *sprite, const struct bitmap *to, int x, int y, int opacity)
{
    const struct bitmap part =
        bitmap_part(to, (struct rect){x, y, sprite->added.width, sprite->added.height});
    const int left = MAX(-x, 0), top = MAX(-y, 0), count = part.width * part.channels;
    for (int row = 0; row < part.height; row++) {
        const uint8_t *added = bitmap_at(&sprite->added, left, top + row);
        const uint8_t *kept = bitmap_at(&sprite->kept, left, top + row);
        if (opacity == SPRITE_OPAQUE)
            blend_row(bitmap_at(&part, 0, row), added, kept, count);
        else
            fade_row(bitmap_at(&part, 0, row), added, kept, count, opacity);
    }
}

struct sprite *sprite_cache_find(struct sprite_cache *cache, const char *key)
{
    struct cached_sprite *found = NULL, *oldest = cache->entries;
    for (int i = 0; i < MAX_CACHED_SPRITES && !found; i++) {
        struct cached_sprite *entry = &cache->entries[i];
        if (strcmp(entry->key, key) == 0)
            found = entry;
        else if (entry->last_use < oldest->last_use)
            oldest = entry;
    }
    if (!found) {
        found = oldest;
        sprite_free(&found->sprite);
        g_strlcpy(found->key, key, sizeof found->key);
        cache->misses++;
    }
    found->last_use = ++cache->uses;
    return &found->sprite;
}

void sprite_cache_free(struct sprite_cache *cache)
{
    for (int i = 0; i < MAX_CACHED_SPRITES; i++)
        sprite_free(&cache->entries[i].sprite);
}
