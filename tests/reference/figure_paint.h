/* Paints shaded, anti-aliased shapes: what the drawn people and their room are made of. */
#ifndef REFERENCE_FIGURE_PAINT_H
#define REFERENCE_FIGURE_PAINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Lengths are in the canvas's units, and y goes down. Every field after `colour` may be left 0. */
struct shape {
    float x, y;
    float half_width, half_height;
    uint32_t colour; /* 0xRRGGBB */
    bool box;        /* else an oval */
    float corner;    /* a box's radius */
    float turn;      /* clockwise, in radians */
    float taper;     /* by what share the bottom is wider than the middle, and the top narrower */
    float bend;      /* how far the left and right ends hang below the middle */
    float blur;      /* the width of the edge */
    float clear;     /* transparency, from 0 to 1 */
    float bulge;     /* how strongly it is shaded, as a round thing lit from the upper left */
    const struct shape *within; /* paints only where this shape is */
};

struct canvas {
    int width, height;
    uint8_t *bgr, *mask; /* the mask may be NULL */
    size_t stride, mask_stride;
    float origin_x, origin_y, unit; /* in pixels */
};

void paint_shape(const struct canvas *canvas, const struct shape *shape);

/* A line with round ends, whose radius goes from `from_radius` to `to_radius`. */
struct shape limb_shape(float from_x, float from_y, float to_x, float to_y, float from_radius,
                        float to_radius, uint32_t colour);

/* The arguments are a shape's first five fields, and then any others by name. */
#define OVAL(...) ((struct shape){__VA_ARGS__, .box = false})
#define BOX(...) ((struct shape){__VA_ARGS__, .box = true})
#define PAINT_OVAL(canvas, ...) paint_shape(canvas, &OVAL(__VA_ARGS__))
#define PAINT_BOX(canvas, ...) paint_shape(canvas, &BOX(__VA_ARGS__))

#endif
