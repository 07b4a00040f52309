#include "frame/colour.h"

#include <math.h>

/* The shares of blue, green and red in luma. */
static const double luma_shares[][COMPONENTS] = {
    [CAMSIEVE_MATRIX_BT601] = {0.114, 0.587, 0.299},
    [CAMSIEVE_MATRIX_BT709] = {0.0722, 0.7152, 0.2126},
    [CAMSIEVE_MATRIX_BT2020] = {0.0593, 0.678, 0.2627},
    [CAMSIEVE_MATRIX_SMPTE240M] = {0.087, 0.701, 0.212},
    [CAMSIEVE_MATRIX_FCC] = {0.11, 0.59, 0.30},
};

enum { BLUE, GREEN, RED };

/* How a range stores full-range levels: luma from `black` up, and chroma around 128. */
struct levels {
    double black, luma_scale, chroma_scale;
};

static struct levels levels_of(camsieve_range range)
{
    return range == CAMSIEVE_RANGE_LIMITED ? (struct levels){16, 219 / 255.0, 224 / 255.0}
                                           : (struct levels){0, 1, 1};
}

/* A pixel's three components, neither rounded nor clamped. */
struct exact {
    double at[COMPONENTS];
};

static struct exact to_bgr(struct colours colours, struct exact pixel)
{
    if (colours.format == CAMSIEVE_FORMAT_BGR)
        return pixel;
    const double *shares = luma_shares[colours.matrix];
    struct levels levels = levels_of(colours.range);
    double luma = (pixel.at[0] - levels.black) / levels.luma_scale;
    if (colours.format == CAMSIEVE_FORMAT_GREY)
        return (struct exact){{luma, luma, luma}};
    double blue = 2 * (1 - shares[BLUE]) * (pixel.at[1] - 128) / levels.chroma_scale;
    double red = 2 * (1 - shares[RED]) * (pixel.at[2] - 128) / levels.chroma_scale;
    double green = -(shares[BLUE] * blue + shares[RED] * red) / shares[GREEN];
    return (struct exact){{luma + blue, luma + green, luma + red}};
}

static struct exact from_bgr(struct colours colours, struct exact bgr)
{
    if (colours.format == CAMSIEVE_FORMAT_BGR)
        return bgr;
    if (colours.format == CAMSIEVE_FORMAT_RGB)
        return (struct exact){{bgr.at[RED], bgr.at[GREEN], bgr.at[BLUE]}};
    const double *shares = luma_shares[colours.matrix];
    struct levels levels = levels_of(colours.range);
    double luma = 0;
    for (int c = 0; c < COMPONENTS; c++)
        luma += shares[c] * bgr.at[c];
    return (struct exact){{
        levels.black + luma * levels.luma_scale,
        128 + (bgr.at[BLUE] - luma) / (2 * (1 - shares[BLUE])) * levels.chroma_scale,
        128 + (bgr.at[RED] - luma) / (2 * (1 - shares[RED])) * levels.chroma_scale,
    }};
}

static int16_t fixed_point(double value, int one)
{
    return (int16_t)lround(value * one);
}

struct yuv_weights yuv_weights(camsieve_matrix matrix, camsieve_range range)
{
    const struct colours colours = {CAMSIEVE_FORMAT_YUV444, matrix, range};
    const int one = 1 << YUV_SHIFT;
    double black = levels_of(range).black;
    struct exact y = to_bgr(colours, (struct exact){{black + 1, 128, 128}});
    struct exact u = to_bgr(colours, (struct exact){{black, 129, 128}});
    struct exact v = to_bgr(colours, (struct exact){{black, 128, 129}});
    return (struct yuv_weights){
        .black = (int16_t)black,
        .y = fixed_point(y.at[GREEN], one),
        .u_to_b = fixed_point(u.at[BLUE], one),
        .u_to_g = fixed_point(u.at[GREEN], one),
        .v_to_g = fixed_point(v.at[GREEN], one),
        .v_to_r = fixed_point(v.at[RED], one),
    };
}

/* The conversion is affine, so what it does to zero and to each unit step describes it whole. */
struct pack pack_between(struct colours from, struct colours to)
{
    const int level = 1 << PACK_LEVEL_SHIFT;
    struct pack pack = {0};
    struct exact origin = from_bgr(to, to_bgr(from, (struct exact){0}));
    struct exact black = from_bgr(to, (struct exact){0});
    for (int c = 0; c < COMPONENTS; c++) {
        struct exact unit = {0};
        unit.at[c] = 1;
        struct exact moved = from_bgr(to, to_bgr(from, unit));
        for (int k = 0; k < COMPONENTS; k++)
            pack.weights[k][c] = fixed_point(moved.at[k] - origin.at[k], PACK_WEIGHT_ONE);
        /* Half a level rounds, and 1 offsets the truncation in multiply_high(). */
        pack.offsets[c] = (int16_t)(fixed_point(origin.at[c] + 0.5, level) + 1);
        pack.black[c] = (uint8_t)lround(black.at[c]);
    }
    return pack;
}
