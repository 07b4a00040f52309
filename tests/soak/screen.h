/* What a user would see on the display. */
#ifndef TESTS_SOAK_SCREEN_H
#define TESTS_SOAK_SCREEN_H

#include "soak/program.h"

#include <X11/Xlib.h>

/* More changes than an overlay that comes and goes can explain. */
enum { FRAMES_TO_SEE = 6 };

/* Wait for the four windows of the default chain, and for the result's to change that many times.
 * False after a fault. */
bool screen_await_frames(Display *display, struct program *program);

/* Of every program, visible or not. */
long screen_count_windows(Display *display);

#endif
