/* Filters that treat every channel alike, and so leave grey pictures grey. */
#include "filters/recipes/recipes.h"

#include <math.h>

static void add_tables(struct planner *planner, bool colour,
                       double (*curve)(int channel, double level, const void *setting),
                       const void *setting)
{
    struct point_step step = {.kind = STEP_TABLE, .colour = colour};
    uint8_t *tables = planner_constants(planner, TABLE_BYTES, &step.constants);
    for (int i = 0; tables && i < TABLE_BYTES; i++)
        tables[i] = (uint8_t)lround(fmin(fmax(curve(i / LEVELS, i % LEVELS, setting), 0), 255));
    planner_point(planner, step, NO_PICTURE);
}

void add_colour_curves(struct planner *planner,
                       double (*curve)(int channel, double level, const void *setting),
                       const void *setting)
{
    add_tables(planner, true, curve, setting);
}

struct shared_curve {
    double (*curve)(double level, double setting);
    double setting;
};

static double on_every_channel(int channel, double level, const void *setting)
{
    (void)channel;
    const struct shared_curve *shared = setting;
    return shared->curve(level, shared->setting);
}

void add_curve(struct planner *planner, double (*curve)(double level, double setting),
               double setting)
{
    add_tables(planner, false, on_every_channel, &(struct shared_curve){curve, setting});
}

static double brightness_curve(double level, double offset)
{
    return level + offset;
}

void recipe_brightness(struct planner *planner, const struct stage *stage)
{
    add_curve(planner, brightness_curve, stage->values[0]);
}

/* In thousandths, so that halves are exact and always round up. */
static double contrast_curve(double level, double thousandths)
{
    return 128 + (level - 128) * thousandths / DECIMAL_ONE;
}

void recipe_contrast(struct planner *planner, const struct stage *stage)
{
    add_curve(planner, contrast_curve, stage->values[0]);
}

double gamma_curve(double level, double gamma)
{
    return 255 * pow(level / 255, 1 / gamma);
}

void recipe_gamma(struct planner *planner, const struct stage *stage)
{
    add_curve(planner, gamma_curve, decimal_value(stage, 0));
}

static double invert_curve(double level, double white)
{
    return white - level;
}

void recipe_invert(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    add_curve(planner, invert_curve, 255);
}

static double posterize_curve(double level, double levels)
{
    return round(level * (levels - 1) / 255) * 255 / (levels - 1);
}

void recipe_posterize(struct planner *planner, const struct stage *stage)
{
    add_curve(planner, posterize_curve, stage->values[0]);
}

static double threshold_curve(double level, double threshold)
{
    return level > threshold ? 255 : 0;
}

void recipe_threshold(struct planner *planner, const struct stage *stage)
{
    planner_grey(planner);
    add_curve(planner, threshold_curve, stage->values[0]);
}

void recipe_vignette(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    struct vignette vignette = {.x_scale = VIGNETTE_EDGE * 65536 / in.width,
                                .y_scale = VIGNETTE_EDGE * 65536 / in.height,
                                .amount = stage->values[0] * VIGNETTE_ONE / 100};
    planner_point(planner, (struct point_step){.kind = STEP_VIGNETTE, .with.vignette = vignette},
                  NO_PICTURE);
}
