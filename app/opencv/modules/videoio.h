/* The module for OpenCV's VideoCapture. One thread at a time may use a capture. */
#ifndef APP_OPENCV_MODULES_VIDEOIO_H
#define APP_OPENCV_MODULES_VIDEOIO_H

#include "media/bitmap.h"

#include <stdbool.h>

struct capture;

/* 0 in any field: not asked for, or not known. */
struct capture_mode {
    int width, height;
    double fps;
    double frame_count;
    uint32_t fourcc;
};

struct videoio_functions {
    /* Open a V4L2 device or, without `is_camera`, anything that videoio takes. `mode` holds what to
     * ask of a camera, and returns what was granted. It may block for long. NULL on failure. */
    struct capture *(*open)(const char *name, bool is_camera, struct capture_mode *mode);

    /* Wait for the next frame, for 10 s or more if none comes. */
    bool (*grab)(struct capture *source);

    /* Decode the grabbed frame into `bitmap`, whose pixels may be NULL. Where the frame does not
     * fit, or videoio prefers its own memory, `bitmap` then describes that, until the next call. */
    bool (*retrieve)(struct capture *source, struct bitmap *bitmap);

    void (*close)(struct capture *source); /* accepts NULL */
};

#endif
