/* Figures that say how a picture looks. Pictures that are compared have the same size. */
#ifndef TESTS_GPU_SUPPORT_MEASURE_H
#define TESTS_GPU_SUPPORT_MEASURE_H

#include "harness.h"
#include "reference/reference.h"

/* These fail with the figure, its limit and the formatted words. */
#define assert_at_most(figure, limit, ...) assert_within(figure, -1e300, limit, __VA_ARGS__)
#define assert_at_least(figure, limit, ...) assert_within(figure, limit, 1e300, __VA_ARGS__)
void assert_within(double figure, double lowest, double highest, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

ref_area whole_area(const ref_image *image);

/* In levels, over all channels. */
double mean_level(const ref_image *image, ref_area area);
double mean_difference(const ref_image *a, const ref_image *b, ref_area area);
int largest_difference(const ref_image *a, const ref_image *b);

/* The mean difference between a pixel and the next, both across and down: sharpness or noise. */
double detail(const ref_image *image, ref_area area);

/* Of two masks, the pixels that both call people as a share of those that either does. */
double overlap(const ref_image *a, const ref_image *b);

/* The share of the frame that the first mask calls people, and the second does not. */
double excess(const ref_image *mask, const ref_image *truth);

/* The print on the page that hangs in the drawn room, in a frame of 16:9. */
ref_area page_area(const ref_image *room);

/* `colour` is 0xRRGGBB. */
void fill_area(const ref_image *image, ref_area area, int colour);

#endif
