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

void bitmap_shade(const struct bitmap *bitmap, struct rect area)
{
    struct bitmap part = bitmap_part(bitmap, area);
    for (int y = 0; y < part.height; y++) {
        uint8_t *row = bitmap_at(&part, 0, y);
        for (int i = 0; i < part.width * part.channels; i++)
            row[i] = (uint8_t)(16 + row[i] / 4);
    }
}

void bitmap_stencil(const struct bitmap *bitmap, int x, int y, const struct bitmap *mask,
                    uint32_t colour)
{
    int ink[3] = {colour & 255, colour >> 8 & 255, colour >> 16 & 255};
    if (bitmap->channels == 1)
        ink[0] = (ink[0] + 2 * ink[1] + ink[2]) / 4;

    struct bitmap to = bitmap_part(bitmap, (struct rect){x, y, mask->width, mask->height});
    for (int row = 0; row < to.height; row++) {
        const uint8_t *cover = bitmap_at(mask, x < 0 ? -x : 0, row + (y < 0 ? -y : 0));
        uint8_t *pixel = bitmap_at(&to, 0, row);
        for (int column = 0; column < to.width; column++)
            for (int c = 0; c < (to.channels == 1 ? 1 : 3); c++, pixel++)
                *pixel = (uint8_t)(*pixel + (ink[c] - *pixel) * cover[column] / 255);
    }
}
