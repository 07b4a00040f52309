/* A recipe says what one filter does, in passes. registry.c lists them with their arguments.
 * Unless the filter reads luma, the current picture is grey or BGR when its recipe begins.
 */
#ifndef GPU_FILTERS_RECIPES_RECIPES_H
#define GPU_FILTERS_RECIPES_RECIPES_H

#include "filters/filter.h"
#include "plan/planner.h"

typedef void recipe(struct planner *planner, const struct stage *stage);

/* geometry.c */
recipe recipe_turn, recipe_crop;

/* The CAMSIEVE_TURN_ steps that put the same edge of a frame at the bottom as these stages do. */
unsigned turn_that_stands_up(const struct stage stages[], int count);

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

/* mask.c. Sets the planner's `people` from the input. `turn` is another way up that they may be. */
void find_people(struct planner *planner, const struct model *model, unsigned turn);

/* The mask in this size, which is left as the current picture. */
int add_scaled_mask(struct planner *planner, int width, int height);

/* background.c */
recipe recipe_portrait, recipe_backdrop, recipe_matte, recipe_overlay;

/* follow.c */
recipe recipe_follow;

/* low_light.c */
recipe recipe_denoise, recipe_autolight;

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

static inline struct bgr colour_value(int rgb)
{
    return make_bgr((uint8_t)rgb, (uint8_t)(rgb >> 8), (uint8_t)(rgb >> 16));
}

/* A table step that takes each level to curve(level, setting), rounded and clamped. */
void add_curve(struct planner *planner, double (*curve)(double level, double setting),
               double setting);

/* The same with a curve for each of B, G and R; the picture becomes colour. */
void add_colour_curves(struct planner *planner,
                       double (*curve)(int channel, double level, const void *setting),
                       const void *setting);

double bell(int distance, double sigma); /* a Gaussian, 1 at its centre */
double gamma_curve(double level, double gamma);
void add_saturation(struct planner *planner, double factor);

void add_stencil(struct planner *planner, struct stencil stencil);
void add_erosion(struct planner *planner, int reach);

/* formulas.c. The shape of a picture that holds `across` by `down` things of so many bytes. */
struct image table_shape(int across, int down, size_t bytes);

/* A formula on the current picture, with up to MAX_AUX more, as in AUX(a, b). Returns its result.
 */
int add_formula(struct planner *planner, struct formula formula, struct image shape,
                const int aux[]);
#define AUX(...) ((const int[]){__VA_ARGS__, NO_PICTURE})
#define NO_AUX AUX(NO_PICTURE)

/* A Gaussian on each of the current field's planes. Sigma is at most MAX_FIELD_REACH / 2.5. */
void add_field_blur(struct planner *planner, int planes, double sigma);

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
