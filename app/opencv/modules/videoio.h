/* OpenCV's VideoCapture, for C. One thread at a time may use a capture. */
#ifndef APP_OPENCV_MODULES_VIDEOIO_H
#define APP_OPENCV_MODULES_VIDEOIO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct capture;

/* 0 in any field: no wish, or not known. */
struct capture_mode {
    int width, height;
    double fps;
    double frame_count;
    uint32_t fourcc;
};

/* Rows of BGR pixels, or of grey ones. */
struct capture_picture {
    uint8_t *data;
    size_t stride;
    int width, height;
    bool is_grey;
};

/* Open a V4L2 device or, without `is_camera`, anything that videoio takes. `mode` holds what to
 * ask of a camera, and returns what was granted. It may block for long. NULL on failure. */
struct capture *capture_open(const char *name, bool is_camera, struct capture_mode *mode);

/* Wait for the next frame, for 10 s or more if none comes. */
bool capture_grab(struct capture *source);

/* Decode the grabbed frame into `picture`, whose data may be NULL. Where the frame does not fit,
 * or videoio prefers its own memory, `picture` is changed to describe that, until the next call. */
bool capture_retrieve(struct capture *source, struct capture_picture *picture);

void capture_close(struct capture *source); /* accepts NULL */

#ifdef __cplusplus
}
#endif

#endif
