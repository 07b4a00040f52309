#include "ui/preview/miniature.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum rule {
    KEEP,   /* it has no length in pixels, or changes the picture wholly, as sobel does */
    WINDOW, /* its lengths shrink; at half a pixel the stage is left out */
    DETAIL, /* its window cannot shrink; at half the size the stage is left out */
    CROP,   /* its lengths are rounded down, so that it still fits */
    RESIZE,
};

static const struct measured_filter {
    const char *name;
    enum rule rule;
    unsigned lengths; /* a bit for each argument that is in pixels */
} measured_filters[] = {
    {"box", WINDOW, 0x3},   {"gauss", WINDOW, 0x1},  {"smooth", WINDOW, 0x2},
    {"erode", WINDOW, 0x1}, {"dilate", WINDOW, 0x1}, {"pixelate", WINDOW, 0x1},
    {"median", DETAIL, 0},  {"sharpen", DETAIL, 0},  {"crop", CROP, 0xf},
    {"scale", RESIZE, 0x3},
};

static struct measured_filter rule_for(const camsieve_filter *filter)
{
    for (size_t i = 0; i < G_N_ELEMENTS(measured_filters); i++)
        if (strcmp(measured_filters[i].name, filter->name) == 0)
            return measured_filters[i];
    return (struct measured_filter){.rule = KEEP};
}

static double factor_to_fit(camsieve_shape real, struct size room)
{
    return fmin((double)room.width / real.width, (double)room.height / real.height);
}

/* NaN for "auto". */
static double length_of(const camsieve_chain *chain, int stage, int index)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], *end;
    camsieve_chain_stage_argument(chain, stage, index, text, sizeof text);
    const double length = g_ascii_strtod(text, &end);
    return end == text ? NAN : length;
}

/* Replace *chain. */
static camsieve_status set_length(camsieve_chain **chain, int stage, int index, double length)
{
    const camsieve_argument_scale scale =
        camsieve_filter_argument_scale(camsieve_chain_stage_filter(*chain, stage), index);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, scale.kind == CAMSIEVE_ARGUMENT_DECIMAL ? "%.3f" : "%.0f",
                    CLAMP(length, scale.minimum, scale.maximum));
    camsieve_chain *changed = NULL;
    const camsieve_status status =
        camsieve_chain_with_argument(*chain, stage, index, text, &changed);
    camsieve_chain_release(*chain);
    *chain = changed;
    return status;
}

/* Shrink one stage of `real`, whose result has the shape `result`, in its copy *small. */
static camsieve_status shrink_stage(const camsieve_chain *real, int stage, camsieve_shape result,
                                    double factor, camsieve_chain **small, bool *is_visible)
{
    const struct measured_filter filter = rule_for(camsieve_chain_stage_filter(real, stage));
    *is_visible = filter.rule == DETAIL ? factor > 0.5 : filter.rule != WINDOW;
    camsieve_status status = CAMSIEVE_OK;
    for (int i = 0; status == CAMSIEVE_OK && filter.lengths >> i; i++) {
        if (!(filter.lengths >> i & 1))
            continue;
        const int side = i == 0 ? result.width : result.height;
        const double length = factor * (filter.rule == RESIZE ? side : length_of(real, stage, i));
        *is_visible |= length > 0.5;
        if (!isnan(length))
            status = set_length(small, stage, i, filter.rule == CROP ? floor(length) : length);
    }
    return status;
}

camsieve_status miniature_make(camsieve_chain *chain, struct size real, struct size small,
                               struct miniature *miniature)
{
    *miniature = (struct miniature){0};
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {
        {CAMSIEVE_FORMAT_BGR, real.width, real.height}};
    camsieve_status status = camsieve_chain_shapes(chain, shapes);

    const int length = camsieve_chain_length(chain);
    camsieve_chain *shrunk = camsieve_chain_retain(chain);
    camsieve_pick picks[CAMSIEVE_MAX_STAGES];
    int count = 0;
    double factor = factor_to_fit(shapes[0], small);
    for (int stage = 1; status == CAMSIEVE_OK && stage <= length; stage++) {
        if (rule_for(camsieve_chain_stage_filter(chain, stage)).rule == RESIZE)
            factor = fmin(factor_to_fit(shapes[stage], small), 1);
        bool is_visible;
        status = shrink_stage(chain, stage, shapes[stage], factor, &shrunk, &is_visible);
        if (is_visible)
            picks[count++].stage = stage;
    }
    for (int i = 0; i < count; i++)
        picks[i].chain = shrunk;
    if (status == CAMSIEVE_OK)
        status = camsieve_chain_assemble(picks, count, &miniature->chain);
    miniature->real_size = (struct size){shapes[length].width, shapes[length].height};
    camsieve_chain_release(shrunk);
    return status;
}
