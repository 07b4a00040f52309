/* videoio's open and grab block for as long as they like, and nothing can interrupt them. So they
 * run on a thread of their own, which is left behind if it is stuck when the run ends.
 */
#ifndef APP_OPENCV_GRABBER_H
#define APP_OPENCV_GRABBER_H

#include "media/fill.h"
#include "media/rate.h"
#include "opencv/modules/videoio.h"

struct grabber;

enum grab { GRAB_DONE, GRAB_FAILED, GRAB_PENDING, GRAB_STOPPED };

/* Load the module and open as its open() does, but give up once stop_fd is readable. NULL with a
 * fault. */
struct grabber *grabber_open(const char *name, bool is_camera, struct capture_mode *mode,
                             int stop_fd, struct fault *fault);

/* The mode's rate, or DEFAULT_RATE if that is absent or absurd. */
struct rate grabber_rate(const struct capture_mode *mode);

/* Begin to grab a frame. Only after the last grab has ended. */
void grabber_grab(struct grabber *grabber);

/* Wait for the grab that was begun. A negative timeout is none. */
enum grab grabber_wait(struct grabber *grabber, int stop_fd, int timeout_ms);

/* Decode the frame that was grabbed. *frame is NULL unless the result is FILL_DONE. */
enum fill grabber_retrieve(struct grabber *grabber, camsieve_engine *engine, camsieve_frame **frame,
                           struct fault *fault);

/* Returns within half a second, whatever videoio is doing. Accepts NULL. */
void grabber_close(struct grabber *grabber);

#endif
