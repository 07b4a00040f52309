/* What a camera can send, and which of that to ask for. */
#ifndef APP_V4L2_MODE_H
#define APP_V4L2_MODE_H

#include "media/rate.h"

#include <linux/videodev2.h>
#include <stdbool.h>

/* In a wanted mode, 0 in the size or in the rate's frames leaves that open. */
struct mode {
    uint32_t fourcc;
    int width, height;
    struct rate rate; /* 0 frames if the camera does not say */
};

struct mode_list {
    struct mode *modes; /* grouped by format, and then by size */
    int count;
    int (*rank)(uint32_t fourcc); /* in place of pixel_format_rank(); may be NULL */
};

/* Append it, unless the list has it. False if memory ran out. */
bool mode_list_add(struct mode_list *list, struct mode mode);

/* Whether we can read this mode of the list. */
bool mode_is_readable(const struct mode_list *list, const struct mode *mode);

/* Where the camera offers a range of sizes or rates, this lists its ends, the common values and
 * the wanted one.
 * False if memory ran out. Free list->modes either way. */
bool mode_enumerate(int fd, const struct mode *wanted, struct mode_list *list);

/* The nearest size to the wanted one, and then the nearest rate. Without a size: the largest up to
 * 1080p that has the rate, or that holds 30 fps. NULL if we can read none of them. */
const struct mode *mode_choose(const struct mode_list *list, const struct mode *wanted);

/* Whether it has the wanted size and rate, as far as both state them. */
bool mode_satisfies(const struct mode *mode, const struct mode *wanted);

struct rate mode_rate(struct v4l2_fract interval);
double mode_fps(const struct mode *mode); /* 0 if unknown */

#endif
