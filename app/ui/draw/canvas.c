#include "ui/draw/canvas.h"

#include "ui/draw/layout.h"

#include <stdlib.h>
#include <string.h>

bool canvas_shape(struct canvas *canvas, struct size size, int channels)
{
    size_t stride = (size_t)size.width * (size_t)channels, bytes = stride * (size_t)size.height;
    if (bytes > canvas->capacity) {
        canvas_free(canvas);
        canvas->image.pixels = malloc(bytes);
        if (!canvas->image.pixels)
            return false;
        canvas->capacity = bytes;
    }
    canvas->image = (struct image){canvas->image.pixels, stride, size.width, size.height, channels};
    return true;
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->image.pixels);
    *canvas = (struct canvas){0};
}

struct image image_part(const struct image *image, struct rect area)
{
    area = rect_intersect(area, (struct rect){0, 0, image->width, image->height});
    if (area.width == 0 || area.height == 0)
        area = (struct rect){0};
    return (struct image){image_at(image, area.x, area.y), image->stride, area.width, area.height,
                          image->channels};
}

void image_clear(const struct image *image, struct rect area)
{
    struct image part = image_part(image, area);
    for (int y = 0; y < part.height; y++)
        memset(image_at(&part, 0, y), 0, (size_t)(part.width * part.channels));
}

void image_clear_around(const struct image *image, struct rect area)
{
    image_clear(image, (struct rect){0, 0, image->width, area.y});
    image_clear(image, (struct rect){0, area.y, area.x, area.height});
    image_clear(image, (struct rect){area.x + area.width, area.y, image->width, area.height});
    image_clear(image, (struct rect){0, area.y + area.height, image->width, image->height});
}

void image_shade(const struct image *image, struct rect area)
{
    struct image part = image_part(image, area);
    for (int y = 0; y < part.height; y++) {
        uint8_t *row = image_at(&part, 0, y);
        for (int i = 0; i < part.width * part.channels; i++)
            row[i] = (uint8_t)(16 + row[i] / 4);
    }
}

void image_stencil(const struct image *image, int x, int y, const struct image *mask,
                   uint32_t colour)
{
    int ink[3] = {colour & 255, colour >> 8 & 255, colour >> 16 & 255};
    if (image->channels == 1)
        ink[0] = (ink[0] + 2 * ink[1] + ink[2]) / 4;

    struct image to = image_part(image, (struct rect){x, y, mask->width, mask->height});
    for (int row = 0; row < to.height; row++) {
        const uint8_t *cover = image_at(mask, x < 0 ? -x : 0, row + (y < 0 ? -y : 0));
        uint8_t *pixel = image_at(&to, 0, row);
        for (int column = 0; column < to.width; column++)
            for (int c = 0; c < (to.channels == 1 ? 1 : 3); c++, pixel++)
                *pixel = (uint8_t)(*pixel + (ink[c] - *pixel) * cover[column] / 255);
    }
}
