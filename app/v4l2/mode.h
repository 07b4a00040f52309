/* What a camera can send, and which of that to ask for. */
#ifndef APP_V4L2_MODE_H
#define APP_V4L2_MODE_H

#include "media/rate.h"

#include <linux/videodev2.h>
#include <stdbool.h>

/* As a wish: 0 in the size, or in the rate's frames, leaves that open. */
struct mode {
    uint32_t fourcc;
    int width, height;
    struct rate rate; /* 0 frames if the camera does not say */
};

struct mode_list {
    struct mode *modes; /* grouped by format, and then by size */
    int count;
};

/* A range of sizes or rates is stood for by its ends, by common values and by the wish.
 * False if memory ran out. Free list->modes either way. */
bool mode_enumerate(int fd, const struct mode *wish, struct mode_list *list);

/* The nearest size to the wish, and then the nearest rate. Without a size: the largest up to 1080p
 * that has the rate, or that holds 30 fps. NULL if direct capture can read none of them. */
const struct mode *mode_choose(const struct mode_list *list, const struct mode *wish);

struct rate mode_rate(struct v4l2_fract interval);
double mode_fps(const struct mode *mode); /* 0 if unknown */

#endif
