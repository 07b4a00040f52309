/* Filters that change colours. Channels are in the order B, G, R. */
#include "filters/recipes/recipes.h"

#include <math.h>

void recipe_grey(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_grey(planner);
}

/* Each channel becomes the sum of share(channel, from, setting) times each channel. */
static void add_matrix(struct planner *planner, double (*share)(int to, int from, double setting),
                       double setting)
{
    struct point_step step = {.kind = STEP_MATRIX, .colour = true};
    for (int to = 0; to < 3; to++)
        for (int from = 0; from < 3; from++)
            step.with.matrix[to][from] = (int16_t)lround(MATRIX_ONE * share(to, from, setting));
    planner_point(planner, step, NO_PICTURE);
}

static bool is_grey(struct planner *planner)
{
    return planner_pixels(planner).format == CAMSIEVE_FORMAT_GREY;
}

/* A channel is luma plus its own difference from luma, which is what carries the colour. */
static double difference_share(int to, int from)
{
    return (to == from) - LUMA_SHARES[from];
}

static double saturation_share(int to, int from, double factor)
{
    return LUMA_SHARES[from] + factor * difference_share(to, from);
}

void add_saturation(struct planner *planner, double factor)
{
    if (!is_grey(planner))
        add_matrix(planner, saturation_share, factor);
}

void recipe_saturation(struct planner *planner, const struct stage *stage)
{
    add_saturation(planner, decimal_value(stage, 0));
}

/* Turn Cb and Cr about the grey axis, from red towards yellow. */
static double hue_share(int to, int from, double radians)
{
    double cb = difference_share(0, from) / CB_SPAN;
    double cr = difference_share(2, from) / CR_SPAN;
    return LUMA_SHARES[from] + chroma_in_channel(to, cb * cos(radians) - cr * sin(radians),
                                                 cb * sin(radians) + cr * cos(radians));
}

double chroma_in_channel(int channel, double cb, double cr)
{
    double blue = cb * CB_SPAN;
    double red = cr * CR_SPAN;
    double green = -(blue * LUMA_SHARES[0] + red * LUMA_SHARES[2]) / LUMA_SHARES[1];
    return channel == 0 ? blue : channel == 1 ? green : red;
}

void recipe_hue(struct planner *planner, const struct stage *stage)
{
    if (!is_grey(planner))
        add_matrix(planner, hue_share, stage->values[0] * M_PI / 180);
}

static double sepia_share(int to, int from, double amount)
{
    static const double tint[3] = {0.75, 0.98, 1.18};
    return (1 - amount) * (to == from) + amount * tint[to] * LUMA_SHARES[from];
}

void recipe_sepia(struct planner *planner, const struct stage *stage)
{
    add_matrix(planner, sepia_share, stage->values[0] / 100.0);
}

/* At full warmth red gains 30% and blue loses as much. */
static double temperature_curve(int channel, double level, const void *setting)
{
    int warmth = *(const int *)setting;
    return level * (1000 + 3 * warmth * (channel - 1)) / 1000;
}

void recipe_temperature(struct planner *planner, const struct stage *stage)
{
    add_colour_curves(planner, temperature_curve, &stage->values[0]);
}

enum { MAP_STOPS = 6 };

/* 0xRRGGBB at evenly spaced levels, in the order of the choices in registry.c. */
static const int colour_maps[][MAP_STOPS] = {
    {0x000014, 0x3c008c, 0xb4148c, 0xf05a14, 0xffc81e, 0xfffff0}, /* thermal */
    {0x000000, 0x640000, 0xd22800, 0xff8c00, 0xffdc46, 0xffffff}, /* fire */
    {0x00000a, 0x0a2864, 0x1464b4, 0x46aae6, 0xaae6fa, 0xffffff}, /* ice */
    {0x000500, 0x053c0a, 0x14821e, 0x3cc83c, 0x96f08c, 0xf0ffe6}, /* night */
    {0x28008c, 0x005aff, 0x00dcb4, 0x96f000, 0xffaa00, 0xdc0000}, /* rainbow */
};

static double map_curve(int channel, double level, const void *setting)
{
    const int *stops = setting;
    double place = level * (MAP_STOPS - 1) / 255;
    int stop = min_int((int)place, MAP_STOPS - 2);
    int from = stops[stop] >> 8 * channel & 0xff;
    int to = stops[stop + 1] >> 8 * channel & 0xff;
    return from + (to - from) * (place - stop);
}

void recipe_colormap(struct planner *planner, const struct stage *stage)
{
    planner_grey(planner);
    add_colour_curves(planner, map_curve, colour_maps[stage->values[0]]);
}
