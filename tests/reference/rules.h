/* The rule of each filter, and the arithmetic that the rules share. */
#ifndef RULES_H
#define RULES_H

#include "reference.h"

#include <math.h>

ref_rule ref_mirror, ref_flip, ref_rotate, ref_crop, ref_scale, ref_zoom;
ref_rule ref_unchanged, ref_brightness, ref_contrast, ref_gamma, ref_saturation, ref_hue,
    ref_temperature, ref_invert, ref_sepia, ref_posterize, ref_threshold, ref_colormap,
    ref_vignette, ref_lut;
ref_rule ref_box, ref_gauss, ref_median, ref_smooth, ref_sharpen, ref_sobel, ref_laplace,
    ref_emboss, ref_erode, ref_dilate, ref_pixelate, ref_mosaic;
ref_rule ref_chromakey, ref_chromakey_slack, ref_overlay;

ref_image ref_read_picture(const char *name);

/* The colour or the picture of that name, covering a BGR frame of this size. */
ref_image ref_behind(const char *word, int width, int height);

/* For input that a rule has no meaning for. */
_Noreturn void ref_give_up(const char *thing, const char *problem);

double ref_decimal(const ref_arguments *arguments, int index);
int ref_whole(const ref_arguments *arguments, int index);
int ref_whole_or(const ref_arguments *arguments, int index, int if_auto);

enum { BLUE, GREEN, RED };

static inline int ref_clamp(int value, int lowest, int highest)
{
    return value < lowest ? lowest : value > highest ? highest : value;
}

/* To nearest, halves up, and clamped. A half stays one although binary cannot hold 0.1 exactly. */
static inline uint8_t ref_round(double value)
{
    return value < 0 ? 0 : value > 255 ? 255 : (uint8_t)floor(value + 0.5 + 1e-9);
}

/* With edge pixels repeated. */
static inline const uint8_t *ref_nearest_pixel(const ref_image *image, int x, int y)
{
    return ref_pixel(image, ref_clamp(x, 0, image->width - 1), ref_clamp(y, 0, image->height - 1));
}

typedef struct ref_ycc {
    double y, cb, cr;
} ref_ycc;

ref_ycc ref_to_ycc(const uint8_t bgr[3]);
void ref_from_ycc(ref_ycc colour, double bgr[3]);

/* What one position of a result takes from each position of the input. */
typedef struct ref_weights {
    double *values;
    int size;
    int first, last; /* all others are 0 */
    double total;    /* need not be 1 */
} ref_weights;

/* A position beyond an end counts as that end. */
void ref_add_weight(ref_weights *weights, int position, double weight);

/* How `to` positions of a result are made from `from` positions of its input. */
typedef struct ref_axis {
    void (*weigh)(const struct ref_axis *axis, int position, ref_weights *weights);
    int from, to;
    double parameter, origin;
} ref_axis;

/* Nothing is rounded before the end. */
ref_image ref_weighted_means(const ref_image *input, const ref_axis *across, const ref_axis *down);

ref_image ref_rectangle(const ref_image *input, int left, int top, int width, int height);
ref_image ref_resized(const ref_image *input, int width, int height);

#endif
