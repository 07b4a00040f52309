#include "source/demo/layer.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

bool layer_init(struct layer *layer, struct bounds bounds, struct position scale)
{
    *layer = (struct layer){.width = MAX((int)lroundf((bounds.right - bounds.left) * scale.x), 1),
                            .height = MAX((int)lroundf((bounds.bottom - bounds.top) * scale.y), 1),
                            .corner = {bounds.left, bounds.top},
                            .scale = scale};
    size_t pixels = (size_t)layer->width * (size_t)layer->height;
    layer->bgr = calloc(pixels, 3);
    layer->opacity = calloc(pixels, 1);
    return layer->bgr && layer->opacity;
}

void layer_free(struct layer *layer)
{
    free(layer->bgr);
    free(layer->opacity);
}

static void cover(uint8_t *sample, float value, float opacity)
{
    *sample = (uint8_t)(*sample + (255 * clamp_unit(value) - *sample) * opacity + 0.5f);
}

void layer_paint(struct layer *layer, struct bounds bounds, shader *shade, const void *shape)
{
    struct position corner = layer->corner, scale = layer->scale;
    int left = MAX((int)((bounds.left - corner.x) * scale.x) - 1, 0);
    int right = MIN((int)((bounds.right - corner.x) * scale.x) + 2, layer->width);
    int top = MAX((int)((bounds.top - corner.y) * scale.y) - 1, 0);
    int bottom = MIN((int)((bounds.bottom - corner.y) * scale.y) + 2, layer->height);
    float pixel = 1 / MAX(scale.x, scale.y);

    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            struct position at = {corner.x + (x + 0.5f) / scale.x, corner.y + (y + 0.5f) / scale.y};
            struct ink ink = shade(at, pixel, shape);
            if (!(ink.opacity > 0))
                continue;
            size_t i = (size_t)y * (size_t)layer->width + (size_t)x;
            cover(&layer->bgr[3 * i], ink.blue, ink.opacity);
            cover(&layer->bgr[3 * i + 1], ink.green, ink.opacity);
            cover(&layer->bgr[3 * i + 2], ink.red, ink.opacity);
            cover(&layer->opacity[i], 1, ink.opacity);
        }
    }
}

struct box_shape {
    struct bounds bounds;
    struct ink ink;
};

static struct ink shade_box(struct position at, float pixel, const void *shape)
{
    const struct box_shape *box = shape;
    float across = MIN(at.x - box->bounds.left, box->bounds.right - at.x);
    float down = MIN(at.y - box->bounds.top, box->bounds.bottom - at.y);
    return ink_at_edge(box->ink, MIN(across, down), pixel);
}

void layer_box(struct layer *layer, struct bounds box, struct ink ink)
{
    layer_paint(layer, box, shade_box, &(struct box_shape){box, ink});
}

struct line_shape {
    struct position from, to;
    float radius;
    struct ink ink;
};

static struct ink shade_line(struct position at, float pixel, const void *shape)
{
    const struct line_shape *line = shape;
    float dx = line->to.x - line->from.x, dy = line->to.y - line->from.y;
    float x = at.x - line->from.x, y = at.y - line->from.y;
    float along = clamp_unit((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12f));
    x -= along * dx;
    y -= along * dy;
    /* A line thinner than a pixel is drawn a pixel wide, and fainter. */
    struct ink ink = line->ink;
    ink.opacity *= clamp_unit(2 * line->radius / pixel);
    return ink_at_edge(ink, MAX(line->radius, pixel / 2) - sqrtf(x * x + y * y), pixel);
}

void layer_line(struct layer *layer, struct position from, struct position to, float width,
                struct ink ink)
{
    float radius = width / 2;
    struct bounds bounds = {MIN(from.x, to.x) - radius, MIN(from.y, to.y) - radius,
                            MAX(from.x, to.x) + radius, MAX(from.y, to.y) + radius};
    layer_paint(layer, bounds, shade_line, &(struct line_shape){from, to, radius, ink});
}

float random_at(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1u + (uint32_t)y * 0x7f4a7c15u + 0x51ed270bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    return (float)(bits >> 8) / (1 << 24);
}

static float ease(float from, float to, float t)
{
    return from + (to - from) * t * t * (3 - 2 * t);
}

float noise_at(float x, float y, int octaves)
{
    float sum = 0, total = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        int column = (int)x - (x < 0), row = (int)y - (y < 0);
        float above = ease(random_at(column, row), random_at(column + 1, row), x - column);
        float below = ease(random_at(column, row + 1), random_at(column + 1, row + 1), x - column);
        sum += weight * ease(above, below, y - row);
        total += weight;
        weight /= 2;
        x = 2.1f * x + 17;
        y = 2.1f * y + 5;
    }
    return sum / total;
}
