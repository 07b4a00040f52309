/* A recipe says what one filter does, in passes. registry.c lists them with their arguments.
 * Unless the filter reads luma, the current picture is grey or BGR when its recipe begins.
 */
#ifndef GPU_FILTERS_RECIPES_RECIPES_H
#define GPU_FILTERS_RECIPES_RECIPES_H

#include "filters/filter.h"
#include "plan/planner.h"

typedef void recipe(struct planner *planner, const struct stage *stage);

/* geometry.c */
recipe recipe_mirror, recipe_flip, recipe_rotate, recipe_crop;

/* resize.c */
recipe recipe_scale, recipe_zoom, recipe_pixelate;

/* mosaic.c */
recipe recipe_mosaic;

/* tone.c */
recipe recipe_brightness, recipe_contrast, recipe_gamma, recipe_invert, recipe_posterize,
    recipe_threshold, recipe_vignette;

/* colour.c */
recipe recipe_grey, recipe_saturation, recipe_hue, recipe_temperature, recipe_sepia,
    recipe_colormap;

/* lut.c */
recipe recipe_lut;

/* neighbourhood.c */
recipe recipe_box, recipe_sobel, recipe_gauss, recipe_median, recipe_sharpen, recipe_smooth,
    recipe_laplace, recipe_emboss, recipe_erode, recipe_dilate;

/* looks.c */
recipe recipe_cartoon, recipe_sketch, recipe_neon;

/* key.c */
recipe recipe_chromakey;
camsieve_status check_chromakey(const struct stage *stage);

/* ---- Parts that recipes share ---- */

/* The shares of B, G and R in luma. */
static const double LUMA_SHARES[3] = {0.114, 0.587, 0.299};

/* Cb is (B - luma) / CB_SPAN, and Cr is (R - luma) / CR_SPAN. */
#define CB_SPAN 1.772
#define CR_SPAN 1.402

/* What a chroma adds to luma in channel B, G or R. */
double chroma_in_channel(int channel, double cb, double cr);

static inline double decimal_value(const struct stage *stage, int index)
{
    return stage->values[index] / (double)DECIMAL_ONE;
}

/* A table step that takes each level to curve(level, setting), rounded and clamped. */
void add_curve(struct planner *planner, double (*curve)(double level, double setting),
               double setting);

/* The same with a curve for each of B, G and R; the picture becomes colour. */
void add_colour_curves(struct planner *planner,
                       double (*curve)(int channel, double level, const void *setting),
                       const void *setting);

double gamma_curve(double level, double gamma);
void add_saturation(struct planner *planner, double factor);

void add_stencil(struct planner *planner, struct stencil stencil);

/* A stretch of a row or of a column, in which a pixel covers one unit. */
struct span {
    double from, to;
};

/* `count` spans, each inside a row or a column of `size` pixels. */
struct spans {
    int count;
    struct span (*at)(const void *setting, int index, int size);
    const void *setting;
};

/* Replace each row, or each column, by its means over the spans. */
void add_means_across(struct planner *planner, struct spans spans);
void add_means_down(struct planner *planner, struct spans spans);

/* side * numerator / denominator to the nearest pixel, and at least one. */
int scaled_side(int side, int numerator, int denominator);

/* Resize as the filter `scale` does. */
void add_scale(struct planner *planner, int width, int height);

#endif
