/* Drawn people in a drawn room, for whatever would otherwise need a photograph. The person model
 * takes them for people. The same arguments give the same pixels, at any frame size. */
#ifndef REFERENCE_FIGURE_H
#define REFERENCE_FIGURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FIGURE_STYLES 2
#define MAX_FIGURES 2 /* in a scene */

struct figure {
    double x, y; /* the head's centre, as shares of the frame's width and height */
    double size; /* the head's height, as a share of the frame's */
    bool waving; /* one hand is raised */
    double hand; /* its swing, from -1 (to the left) to 1 */
    int style;   /* skin, hair and clothes: below FIGURE_STYLES */
};

/* Somebody at a desk, in the middle of a webcam's view. */
#define SEATED_FIGURE ((struct figure){.x = 0.5, .y = 0.4, .size = 0.4})

/* The room, with the people in front of it, the last one nearest. With `count` 0 it is empty.
 * `mask` may be NULL. It gets each pixel's share that people cover: 255 is all of it. */
void draw_people(const struct figure people[], int count, int width, int height, uint8_t *bgr,
                 size_t stride, uint8_t *mask, size_t mask_stride);

/* The two halves of draw_people(), so that a video need draw its room only once. */
void draw_room(int width, int height, uint8_t *bgr, size_t stride);
void add_people(const struct figure people[], int count, int width, int height, uint8_t *bgr,
                size_t stride, uint8_t *mask, size_t mask_stride);

/* Who is where in a scene, `time_s` after its start. Returns their number, or -1 for an unknown
 * name.
 *   empty     nobody
 *   still     SEATED_FIGURE
 *   far       a small figure, left of the middle
 *   walking   one who goes from side to side and back in 8 seconds
 *   waving    one who waves once a second
 *   entering  one who sits still, and a second who comes in from the right between 1 and 3 seconds
 */
int pose_people(const char *scene, double time_s, struct figure people[MAX_FIGURES]);

/* What a camera does to a picture: multiplies each byte by `light`, and adds nearly Gaussian noise
 * with a standard deviation of `noise` levels. Give each frame a seed of its own. */
void expose_picture(double light, double noise, uint32_t seed, int width, int height, uint8_t *bgr,
                    size_t stride);

#endif
