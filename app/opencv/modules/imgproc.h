/* The module that scales for display: fast, and no one-pixel line vanishes. */
#ifndef APP_OPENCV_MODULES_IMGPROC_H
#define APP_OPENCV_MODULES_IMGPROC_H

#include "media/bitmap.h"

#include <stdbool.h>

/* Holds scratch memory, which grows to fit the largest bitmap and is then reused. */
struct scaler;

struct imgproc_functions {
    struct scaler *(*create_scaler)(void); /* NULL without memory */
    void (*destroy_scaler)(struct scaler *scaler);

    /* Fill `to` with `from`, which has no more channels than it. False without memory. */
    bool (*scale)(struct scaler *scaler, const struct bitmap *from, const struct bitmap *to);
};

#endif
