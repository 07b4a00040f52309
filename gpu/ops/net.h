/* The arithmetic of the person network.
 *
 * It is in floats, since 8-bit weights make visibly worse masks. Floats give the same bits
 * everywhere if each operation is rounded by itself and they come in the same order. So the build
 * forbids fused multiply-adds, nothing here calls the maths library, and net_layer.h fixes the
 * order of every sum.
 */
#ifndef GPU_OPS_NET_H
#define GPU_OPS_NET_H

#include "ops/image.h"

#include <string.h>

enum { NET_WIDTH = 256, NET_HEIGHT = 144 };

enum net_activation { NET_LINEAR, NET_RELU, NET_HARD_SWISH };

/* One term of a convolution. The macros here serve vectors of floats as well. */
#define NET_ADD_PRODUCT(sum, value, weight) ((sum) + (value) * (weight))

OP int32_t net_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

OP float net_float(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Read as integers, positive floats keep their order and negative ones are below zero. Compilers
 * vectorise integer comparisons freely, but often not those of floats, which may trap. */
OP float net_relu(float x)
{
    return net_float(max_int(net_bits(x), 0));
}

/* For a positive limit. */
OP float net_at_most(float x, float limit)
{
    return net_float(min_int(net_bits(x), net_bits(limit)));
}

OP float net_activate(enum net_activation activation, float x)
{
    if (activation == NET_HARD_SWISH)
        return x * net_at_most(net_relu(x * (1.0f / 6) + 0.5f), 1);
    return activation == NET_RELU ? net_relu(x) : x;
}

/* e^x to 5 parts in a million, as 2^n e^r with n whole and r small. Beyond 30 either way, x counts
 * as 30. */
OP float net_exp(float x)
{
    float size = net_at_most(net_float(net_bits(x) & INT32_MAX), 30);
    x = net_float(net_bits(size) | (net_bits(x) & INT32_MIN));

    /* A float of this size has no bits left for a fraction, so adding it rounds. */
    const float rounder = 3 << 22;
    float n = (x * 1.44269504f + rounder) - rounder;
    float r = x - n * 0.69314718f;
    float series = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120)))));
    return net_float(net_bits(series) + (int32_t)n * (1 << 23));
}

OP float net_sigmoid(float x)
{
    return 1 / (1 + net_exp(-x));
}

/* Doubling a map's size puts each new sample a quarter of the way from the nearest old one, which
 * is at `position` / 2, to this one. */
OP int net_second_nearest(int position, int old_length)
{
    return clamp_int(position / 2 + (position % 2 ? 1 : -1), 0, old_length - 1);
}

#define NET_INTERPOLATE(nearest, second) ((nearest)*0.75f + (second)*0.25f)

/* A pixel of the mask, from each network's logit for it. The sigmoid only rises, so the lesser
 * logit is the lesser answer. */
OP uint8_t net_mask_level(float first, float second)
{
    return (uint8_t)(int)(net_sigmoid(first < second ? first : second) * 255 + 0.5f);
}

#endif
