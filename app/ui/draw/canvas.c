#include "ui/draw/canvas.h"

#include "ui/draw/layout.h"

#include <stdlib.h>
#include <string.h>

bool canvas_shape(struct canvas *canvas, struct size size, int channels)
{
    size_t stride = (size_t)size.width * (size_t)channels, bytes = stride * (size_t)size.height;
    if (bytes > canvas->capacity) {
        canvas_free(canvas);
        canvas->bitmap.pixels = malloc(bytes);
        if (!canvas->bitmap.pixels)
            return false;
        canvas->capacity = bytes;
    }
    canvas->bitmap =
        (struct bitmap){canvas->bitmap.pixels, stride, size.width, size.height, channels};
    return true;
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->bitmap.pixels);
    *canvas = (struct canvas){0};
}

struct bitmap bitmap_part(const struct bitmap *bitmap, struct rect area)
{
    area = rect_intersect(area, (struct rect){0, 0, bitmap->width, bitmap->height});
    if (area.width == 0 || area.height == 0)
        area = (struct rect){0};
    return (struct bitmap){bitmap_at(bitmap, area.x, area.y), bitmap->stride, area.width,
                           area.height, bitmap->channels};
}

static void copy_row(uint8_t *restrict to, int to_channels, const uint8_t *restrict from,
                     int from_channels, int width)
{
    if (to_channels == from_channels) {
        memcpy(to, from, (size_t)width * (size_t)to_channels);
        return;
    }
    for (int x = 0; x < width; x++, to += 3)
        to[0] = to[1] = to[2] = from[x];
}

/* Which of `from_count` places lies under the middle of place `index` of `to_count`. */
static int nearest(int index, int to_count, int from_count)
{
    return (int)((2 * (int64_t)index + 1) * from_count / (2 * (int64_t)to_count));
}

static void stretch_row(const struct bitmap *to, int y, const struct bitmap *from, int from_y)
{
    uint8_t *pixel = bitmap_at(to, 0, y);
    const int64_t step = ((int64_t)from->width << 16) / to->width; /* in 65536ths of a pixel */
    const int next_channel = from->channels > 1;
    for (int x = 0; x < to->width; x++, pixel += to->channels) {
        const uint8_t *source = bitmap_at(from, (int)((step / 2 + x * step) >> 16), from_y);
        pixel[0] = source[0];
        if (to->channels > 1) {
            pixel[1] = source[next_channel];
            pixel[2] = source[next_channel + next_channel];
        }
    }
}

void bitmap_copy(const struct bitmap *to, const struct bitmap *from)
{
    for (int y = 0; y < to->height; y++) {
        int from_y = nearest(y, to->height, from->height);
        if (to->width == from->width)
            copy_row(bitmap_at(to, 0, y), to->channels, bitmap_at(from, 0, from_y), from->channels,
                     to->width);
        else
            stretch_row(to, y, from, from_y);
    }
}

void bitmap_clear(const struct bitmap *bitmap, struct rect area)
{
    struct bitmap part = bitmap_part(bitmap, area);
    for (int y = 0; y < part.height; y++)
        memset(bitmap_at(&part, 0, y), 0, (size_t)(part.width * part.channels));
}

void bitmap_clear_around(const struct bitmap *bitmap, struct rect area)
{
    bitmap_clear(bitmap, (struct rect){0, 0, bitmap->width, area.y});
    bitmap_clear(bitmap, (struct rect){0, area.y, area.x, area.height});
    bitmap_clear(bitmap, (struct rect){area.x + area.width, area.y, bitmap->width, area.height});
    bitmap_clear(bitmap, (struct rect){0, area.y + area.height, bitmap->width, bitmap->height});
}
