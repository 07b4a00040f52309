/* Filters on a line of samples of one channel, along a row or down a column; one of each makes a
 * square window. Edge pixels are repeated. Samples come in pairs, at the same distance on each
 * side.
 */
#ifndef GPU_OPS_LINE_H
#define GPU_OPS_LINE_H

#include "ops/image.h"

enum line_kind { LINE_GAUSS, LINE_SMOOTH, LINE_MINIMUM, LINE_MAXIMUM };

/* The sums of LINE_SMOOTH fit 16 bits only up to a reach of 12 and a limit of 72. */
enum { MAX_LINE_REACH = 31 };

struct line {
    enum line_kind kind;
    bool vertical;
    int reach;      /* pairs of samples */
    int spacing;    /* pixels from one sample to the next */
    int grow;       /* how far the result extends beyond each end of the source; may be negative */
    int limit;      /* LINE_SMOOTH: a sample this far from the centre's value counts for nothing */
    size_t weights; /* LINE_GAUSS, in the constants: a uint16_t in 1/65536 for each distance. The
                       centre is added as a pair of itself, so the first is half its weight */
};

struct line_sum {
    small_int value, weight;
    uint8_t extreme; /* for LINE_MINIMUM and LINE_MAXIMUM */
};

/* What line_add() needs to know for samples at this distance. */
OP uint16_t line_setting(enum line_kind kind, const struct line *line, const uint8_t *constants,
                         int distance)
{
    if (kind == LINE_GAUSS)
        return ((const uint16_t *)(constants + line->weights))[distance];
    return (uint16_t)line->limit;
}

/* In 1/128 of a level. */
OP small_int gauss_share(uint8_t a, uint8_t b, uint16_t weight)
{
    return (small_int)(((uint32_t)(uint16_t)((a + b) * 128) * weight) >> 16);
}

/* A sample's weight falls as it differs more from the centre, so edges do not bleed. */
OP struct line_sum smooth_add(struct line_sum sum, uint8_t centre, uint8_t sample, small_int limit)
{
    small_int difference = (small_int)(sample - centre);
    small_int apart = (small_int)(difference < 0 ? -difference : difference);
    small_int weight = (small_int)(limit - apart);
    weight = (small_int)(weight < 0 ? 0 : weight);
    sum.value = (small_int)(sum.value + weight * difference);
    sum.weight = (small_int)(sum.weight + weight);
    return sum;
}

OP struct line_sum line_start(enum line_kind kind, uint8_t centre, uint16_t setting)
{
    struct line_sum sum = {0, (small_int)setting, centre};
    if (kind == LINE_GAUSS)
        sum.value = gauss_share(centre, centre, setting);

    return sum;
}

OP struct line_sum line_add(enum line_kind kind, struct line_sum sum, uint8_t centre, uint8_t a,
                            uint8_t b, uint16_t setting)
{
    if (kind == LINE_SMOOTH)
        return smooth_add(smooth_add(sum, centre, a, (small_int)setting), centre, b,
                          (small_int)setting);
    if (kind == LINE_GAUSS)
        sum.value = (small_int)(sum.value + gauss_share(a, b, setting));
    else if (kind == LINE_MINIMUM)
        sum.extreme = min_byte(sum.extreme, min_byte(a, b));
    else
        sum.extreme = max_byte(sum.extreme, max_byte(a, b));
    return sum;
}

OP uint8_t line_finish(enum line_kind kind, struct line_sum sum, uint8_t centre, int reach)
{
    if (kind == LINE_GAUSS) /* round, and make up for gauss_share() rounding down */
        return (uint8_t)((uint16_t)(sum.value + 64 + reach / 2) >> 7);
    if (kind == LINE_SMOOTH) /* divide: a multiply could be fused with the add, and differ */
        return (uint8_t)(int)((float)sum.value / (float)sum.weight + ((float)centre + 0.5F));
    return sum.extreme;
}

#endif
