/* Point steps' arithmetic for laying one picture over another, and for autolight. */
#ifndef GPU_OPS_BLEND_H
#define GPU_OPS_BLEND_H

#include "ops/image.h"

/* A mask is soft while it is scaled and moved. Only where it is used do these levels become 0 and
 * 255, which keeps its edge crisp at any size. */
enum { MASK_CLEAR = 64, MASK_OPAQUE = 166 };

OP uint8_t mask_opacity(uint8_t level)
{
    uint8_t into_ramp = (uint8_t)(max_byte(min_byte(level, MASK_OPAQUE), MASK_CLEAR) - MASK_CLEAR);
    return (uint8_t)((uint16_t)(into_ramp * (255 * 256 / (MASK_OPAQUE - MASK_CLEAR))) >> 8);
}

OP uint8_t blend_bytes(uint8_t front, uint8_t behind, uint8_t opacity)
{
    return (uint8_t)((uint16_t)(front * opacity + behind * (255 - opacity) + 127) / 255);
}

OP struct bgr people_over(struct bgr front, struct bgr behind, uint8_t mask)
{
    uint8_t opacity = mask_opacity(mask);
    return make_bgr(blend_bytes(front.b, behind.b, opacity),
                    blend_bytes(front.g, behind.g, opacity),
                    blend_bytes(front.r, behind.r, opacity));
}

/* Where an overlay lies in the frame. */
struct overlay {
    int x, y, width, height;
};

/* `front` has been multiplied by its opacity, so that scaling spread no hidden colour. */
OP uint8_t overlay_byte(uint8_t front, uint8_t behind, uint8_t opacity)
{
    return clamp_byte(front + blend_bytes(0, behind, opacity));
}

enum { LIFT_ONE = 4096 };

OP uint8_t lift_byte(uint8_t level, uint16_t factor)
{
    uint16_t sixteenths = (uint16_t)(((uint32_t)(uint16_t)(level << 8) * factor) >> 16);
    return (uint8_t)((uint16_t)(sixteenths + 8) >> 4);
}

/* Multiply shadows by `gain`, which is from 1 to 15, and brighter pixels by less and less, so that
 * white stays white. All channels get the factor of the largest, which keeps the hue and clips
 * nothing. */
OP struct bgr lift(struct bgr pixel, float gain)
{
    float largest = max_byte(max_byte(pixel.b, pixel.g), pixel.r);
    uint16_t factor = (uint16_t)(int)(255 * LIFT_ONE * gain / (255 + (gain - 1) * largest));
    return make_bgr(lift_byte(pixel.b, factor), lift_byte(pixel.g, factor),
                    lift_byte(pixel.r, factor));
}

#endif
