/* videoio's open and grab block for as long as they like, and nothing can interrupt them. So they
 * run on a thread of their own, which is left behind if it is stuck when the run ends.
 */
#ifndef APP_SOURCE_GRABBER_H
#define APP_SOURCE_GRABBER_H

#include "opencv/capture.h"

struct grabber;

enum grab { GRAB_DONE, GRAB_FAILED, GRAB_PENDING, GRAB_STOPPED };

/* Begin to open `name`; grabber_wait() tells how that went. NULL without memory or threads. */
struct grabber *grabber_open(const char *name, bool is_camera, struct capture_mode wish);

/* Begin to grab a frame. Only after the last step has ended, and the first one well. */
void grabber_grab(struct grabber *grabber);

/* Wait for the step that was begun. A negative timeout is none. */
enum grab grabber_wait(struct grabber *grabber, int stop_fd, int timeout_ms);

/* For use between steps. */
struct capture *grabber_capture(const struct grabber *grabber);
struct capture_mode grabber_mode(const struct grabber *grabber);

/* Returns within half a second, whatever videoio is doing. Accepts NULL. */
void grabber_close(struct grabber *grabber);

#endif
