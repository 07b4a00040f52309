/* Packing: the last step towards a target. It converts colours, subsamples chroma, lays the samples
 * out in the target's format, and surrounds the picture with black.
 *
 * Every pixel has three components: B, G, R or Y, U, V, or one grey level three times. Any change
 * of matrix or range is then one affine map, so YUV becomes other YUV with no trip through BGR.
 */
#ifndef GPU_OPS_PACK_H
#define GPU_OPS_PACK_H

#include "ops/image.h"

enum { COMPONENTS = 3, PACK_WEIGHT_ONE = 16384, PACK_LEVEL_SHIFT = 5 };

struct pack {
    int16_t weights[COMPONENTS][COMPONENTS]; /* [to][from], in 1/PACK_WEIGHT_ONE */
    int16_t offsets[COMPONENTS];             /* in 1/32 of a level, rounding included */
    uint8_t black[COMPONENTS];
    /* Where the input lies in the result. The corner is even, so that it begins a chroma sample.
     * With no width the result is all black, and the pass has no input. */
    int x, y, width, height;
};

/* Where one component's samples lie, whatever the format. */
struct component {
    uint8_t *first;
    size_t stride;
    int step;             /* bytes from one sample to the next in a row */
    int shift_x, shift_y; /* 1 where two pixels share a sample */
};

OP struct component component_of(const struct image *image, int index)
{
    camsieve_format format = image->format;
    int chroma = index > 0;
    int plane = 0, offset = 0, step = 1;
    if (format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB) {
        offset = index, step = 3, chroma = 0;
    } else if (format == CAMSIEVE_FORMAT_YUYV) {
        offset = chroma ? 2 * index - 1 : 0, step = 2 << chroma;
    } else if (format == CAMSIEVE_FORMAT_UYVY) {
        offset = chroma ? 2 * index - 2 : 1, step = 2 << chroma;
    } else if (format == CAMSIEVE_FORMAT_NV12) {
        plane = chroma, offset = index / 2, step = 1 + chroma;
    } else if (format == CAMSIEVE_FORMAT_GREY) {
        chroma = 0;
    } else {
        plane = index;
    }
    struct component component = {
        image->planes[plane] + offset, image->strides[plane], step,
        chroma && format != CAMSIEVE_FORMAT_YUV444,
        chroma && (format == CAMSIEVE_FORMAT_NV12 || format == CAMSIEVE_FORMAT_YUV420)};
    return component;
}

/* The sample that pixel (x, y) has, or shares. */
OP uint8_t *component_at(const struct component *component, int x, int y)
{
    return component->first + (size_t)(y >> component->shift_y) * component->stride +
           (ptrdiff_t)(x >> component->shift_x) * component->step;
}

/* One component of the result. a, b and c are the input's components, each summed over four
 * pixels. Every step fits 16 bits, and is exact where the map changes nothing. */
OP uint8_t pack_mix(const int16_t weights[COMPONENTS], int16_t offset, int16_t a, int16_t b,
                    int16_t c)
{
    int16_t sum = (int16_t)(multiply_high((int16_t)(a * 32), weights[0]) +
                            multiply_high((int16_t)(b * 32), weights[1]) +
                            multiply_high((int16_t)(c * 32), weights[2]) + offset);
    return byte_from_short((int16_t)(sum >> PACK_LEVEL_SHIFT));
}

/* The result's sample of component `index` that begins at its pixel (x, y). If the next pixel
 * across or down shares it, it is the mean of those that lie in the picture. */
OP uint8_t pack_sample(const struct pack *pack, const struct component in[COMPONENTS], int index,
                       int x, int y, bool shared_across, bool shared_down)
{
    x -= pack->x;
    y -= pack->y;
    if (x < 0 || y < 0 || x >= pack->width || y >= pack->height)
        return pack->black[index];
    int right = shared_across ? min_int(x + 1, pack->width - 1) : x;
    int below = shared_down ? min_int(y + 1, pack->height - 1) : y;
    int16_t sums[COMPONENTS];
    UNROLLED
    for (int c = 0; c < COMPONENTS; c++)
        sums[c] = (int16_t)(*component_at(&in[c], x, y) + *component_at(&in[c], right, y) +
                            *component_at(&in[c], x, below) + *component_at(&in[c], right, below));
    return pack_mix(pack->weights[index], pack->offsets[index], sums[0], sums[1], sums[2]);
}

#endif
