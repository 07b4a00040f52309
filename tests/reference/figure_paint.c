#include "reference/figure_paint.h"

#include <math.h>

/* A shape with what is the same for all its pixels. */
struct placed {
    const struct shape *shape;
    float cosine, sine, sharpness;
};

/* How much of a pixel a shape covers, and where in the shape that is: -1 to 1 each way. */
struct sample {
    float cover, across, down;
};

static inline float clamp(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static struct placed place(const struct canvas *canvas, const struct shape *shape)
{
    return (struct placed){shape, cosf(shape->turn), sinf(shape->turn),
                           1 / (shape->blur + 1.4f / canvas->unit)};
}

static inline struct sample sample_at(const struct placed *placed, float x, float y)
{
    const struct shape *shape = placed->shape;
    float right = (x - shape->x) * placed->cosine + (y - shape->y) * placed->sine;
    float below = (y - shape->y) * placed->cosine - (x - shape->x) * placed->sine;
    float side = right / shape->half_width;
    below -= shape->bend * side * side;
    float down = below / shape->half_height;
    float half_width = shape->half_width * (1 + shape->taper * clamp(down, -1, 1));
    float across = right / half_width;

    float outside;
    if (shape->box) {
        float past_x = fabsf(right) - half_width + shape->corner;
        float past_y = fabsf(below) - shape->half_height + shape->corner;
        outside = past_x > 0 && past_y > 0 ? sqrtf(past_x * past_x + past_y * past_y)
                  : past_x > past_y        ? past_x
                                           : past_y;
        outside -= shape->corner;
    } else {
        /* The oval's equation over its gradient is near to the distance from it. */
        float radius = sqrtf(across * across + down * down) + 1e-6f;
        float slope_x = across / half_width;
        float slope_y = down / shape->half_height;
        outside = (radius - 1) * radius / (sqrtf(slope_x * slope_x + slope_y * slope_y) + 1e-6f);
    }
    float ramp = clamp(0.5f - outside * placed->sharpness, 0, 1);
    return (struct sample){ramp * ramp * (3 - 2 * ramp), across, down};
}

static inline float light_at(const struct shape *shape, struct sample at)
{
    float rim = at.across * at.across + (shape->box ? 0 : at.down * at.down);
    return 1 + shape->bulge * (0.1f - 0.3f * at.across - 0.2f * at.down - 0.45f * rim * rim);
}

static inline void blend(uint8_t *byte, float level, float share)
{
    *byte = (uint8_t)(*byte + (clamp(level, 0, 255) - *byte) * share + 0.5f);
}

void paint_shape(const struct canvas *canvas, const struct shape *shape)
{
    struct placed placed = place(canvas, shape);
    struct placed within = place(canvas, shape->within ? shape->within : shape);
    float margin = 0.5f / placed.sharpness;
    float wide = shape->half_width * (1 + fabsf(shape->taper)) + margin;
    float tall = shape->half_height + fabsf(shape->bend) + margin;
    float reach_x = wide * fabsf(placed.cosine) + tall * fabsf(placed.sine);
    float reach_y = wide * fabsf(placed.sine) + tall * fabsf(placed.cosine);
    int left = clamp(canvas->origin_x + (shape->x - reach_x) * canvas->unit, 0, canvas->width);
    int right = clamp(canvas->origin_x + (shape->x + reach_x) * canvas->unit + 1, 0, canvas->width);
    int top = clamp(canvas->origin_y + (shape->y - reach_y) * canvas->unit, 0, canvas->height);
    int end = clamp(canvas->origin_y + (shape->y + reach_y) * canvas->unit + 1, 0, canvas->height);

    for (int row = top; row < end; row++) {
        float y = (row + 0.5f - canvas->origin_y) / canvas->unit;
        for (int column = left; column < right; column++) {
            float x = (column + 0.5f - canvas->origin_x) / canvas->unit;
            struct sample at = sample_at(&placed, x, y);
            if (at.cover == 0)
                continue;
            float share = at.cover * (1 - shape->clear);
            if (shape->within)
                share *= sample_at(&within, x, y).cover;
            float light = light_at(shape, at);
            uint8_t *pixel = canvas->bgr + row * canvas->stride + 3 * column;
            for (int c = 0; c < 3; c++)
                blend(&pixel[c], (shape->colour >> 8 * c & 255) * light, share);
            if (canvas->mask)
                blend(&canvas->mask[row * canvas->mask_stride + column], 255, share);
        }
    }
}

struct shape limb_shape(float from_x, float from_y, float to_x, float to_y, float from_radius,
                        float to_radius, uint32_t colour)
{
    float radius = (from_radius + to_radius) / 2;
    return BOX((from_x + to_x) / 2, (from_y + to_y) / 2, radius,
               hypotf(to_x - from_x, to_y - from_y) / 2 + radius, colour,
               .corner = fminf(from_radius, to_radius),
               .turn = atan2f(from_x - to_x, to_y - from_y),
               .taper = (to_radius - from_radius) / (2 * radius));
}
