/* chromakey. A pixel's keyness is its chroma along the key's hue, less its chroma across it. That
 * is above 0 within 45 degrees of the key, however dimly the screen is lit.
 */
#ifndef GPU_OPS_KEY_H
#define GPU_OPS_KEY_H

#include "ops/image.h"

/* Keyness is in sixteenths of a level. */
struct key {
    int16_t along[2], across[2]; /* weights of B - G and R - G, in 1/8192 */
    int16_t spill[3];            /* taken from B, G, R per unit of keyness, in 1/8192 */
    int16_t opaque, ramp;        /* fading starts at keyness `opaque`, and ends `ramp` later */
    uint16_t ramp_gain;          /* stretches the ramp as far as 16 bits allow */
    uint16_t ramp_scale;         /* in 1/65536: scales the stretched ramp to end at 256 */
    struct bgr behind;
};

OP int16_t key_project(const int16_t shares[2], struct bgr pixel)
{
    return (int16_t)(multiply_high((int16_t)((pixel.b - pixel.g) * 128), shares[0]) +
                     multiply_high((int16_t)((pixel.r - pixel.g) * 128), shares[1]));
}

OP uint8_t key_channel(uint8_t value, int16_t keyness, int16_t spill, uint8_t behind, uint16_t fade)
{
    uint8_t clean = byte_from_sixteenths(
        (int16_t)(value * 16 + 8 - multiply_high((int16_t)(keyness * 8), spill)));
    return (uint8_t)((uint16_t)(clean * (256 - fade) + behind * fade + 128) >> 8);
}

OP struct bgr key_out(const struct key *key, struct bgr pixel, struct bgr behind)
{
    int16_t across = key_project(key->across, pixel);
    int16_t keyness = (int16_t)(key_project(key->along, pixel) - (across < 0 ? -across : across));
    keyness = (int16_t)(keyness < 0 ? 0 : keyness);

    int16_t into_ramp = (int16_t)(keyness - key->opaque);
    into_ramp = (int16_t)(into_ramp < 0 ? 0 : into_ramp);
    into_ramp = (int16_t)(into_ramp > key->ramp ? key->ramp : into_ramp);
    uint16_t stretched = (uint16_t)(into_ramp * key->ramp_gain);
    uint16_t fade = (uint16_t)(((uint32_t)stretched * key->ramp_scale) >> 16);

    return make_bgr(key_channel(pixel.b, keyness, key->spill[0], behind.b, fade),
                    key_channel(pixel.g, keyness, key->spill[1], behind.g, fade),
                    key_channel(pixel.r, keyness, key->spill[2], behind.r, fade));
}

#endif
