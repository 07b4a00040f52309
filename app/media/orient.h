/* Turning pictures upright, as rotation tags and EXIF ask. */
#ifndef APP_MEDIA_ORIENT_H
#define APP_MEDIA_ORIENT_H

#include "media/fill.h"

/* The steps that make a stored picture upright, taken in this order. Any of them may be or-ed. */
enum {
    ORIENT_TRANSPOSE = 1,
    ORIENT_MIRROR = 2, /* left-right */
    ORIENT_FLIP = 4,   /* top-bottom */
};

/* The steps for an MP4-style display matrix, to the nearest quarter turn. */
unsigned orient_from_matrix(const int32_t matrix[9]);

/* Replace *frame, which is grey, BGR, RGB or planar YUV, by an upright one.
 * Unless the result is FILL_DONE, *frame is left as it was. */
enum fill orient_frame(camsieve_engine *engine, unsigned steps, camsieve_frame **frame,
                       struct fault *fault);

#endif
