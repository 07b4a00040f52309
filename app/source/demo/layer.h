/* Layers, and shapes with smooth edges to paint on them. Shapes are given in the scene's own units,
 * x to the right and y downwards, so one drawing serves every frame size.
 */
#ifndef APP_SOURCE_DEMO_LAYER_H
#define APP_SOURCE_DEMO_LAYER_H

#include <stdbool.h>
#include <stdint.h>

struct position {
    float x, y;
};

struct bounds {
    float left, top, right, bottom;
};

/* Each from 0 to 1. */
struct ink {
    float red, green, blue, opacity;
};

struct layer {
    int width, height;
    struct position corner, scale; /* where its top left lies; pixels to a unit */
    uint8_t *bgr;                  /* already multiplied by the opacity */
    uint8_t *opacity;
};

/* The ink at a point. `pixel` is a pixel's size there, and `shape` the shader's own data. */
typedef struct ink shader(struct position at, float pixel, const void *shape);

/* A clear layer that covers the bounds, at least 1x1. False without memory; free it either way. */
bool layer_init(struct layer *layer, struct bounds bounds, struct position scale);
void layer_free(struct layer *layer);

void layer_paint(struct layer *layer, struct bounds bounds, shader *shade, const void *shape);
void layer_box(struct layer *layer, struct bounds box, struct ink ink);

/* With round ends, so a line from a point to itself is a disc. */
void layer_line(struct layer *layer, struct position from, struct position to, float width,
                struct ink ink);

static inline float clamp_unit(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

static inline struct ink ink_of(uint32_t rgb)
{
    return (struct ink){(rgb >> 16) / 255.f, (rgb >> 8 & 255) / 255.f, (rgb & 255) / 255.f, 1};
}

static inline struct ink ink_mix(struct ink a, struct ink b, float share_of_b)
{
    float t = clamp_unit(share_of_b);
    return (struct ink){a.red + (b.red - a.red) * t, a.green + (b.green - a.green) * t,
                        a.blue + (b.blue - a.blue) * t, a.opacity + (b.opacity - a.opacity) * t};
}

/* The ink of a pixel whose centre lies `depth` inside a shape's edge; outside if negative. */
static inline struct ink ink_at_edge(struct ink ink, float depth, float pixel)
{
    ink.opacity *= clamp_unit(0.5f + depth / pixel);
    return ink;
}

/* From 0 to 1, and always the same for the same arguments: unrelated from one to the next; and
 * changing smoothly over about a unit, with finer detail in each further octave. */
float random_at(int x, int y);
float noise_at(float x, float y, int octaves);

#endif
