/* Our own connection to the X server, beside highgui's, and the end of the run if either breaks. */
#ifndef APP_UI_X11_DISPLAY_H
#define APP_UI_X11_DISPLAY_H

#include "ui/x11/windows.h"

/* NULL if windows can be opened, else why not and what to try. Prints nothing, and is safe with a
 * missing or dead display. Call it before any thread starts: it may set environment variables. */
const char *display_check(void);

/* The view for a user who has chosen none: four windows, or a grid under XWayland, where windows
 * cannot be placed. Call it once display_check() has accepted the display. */
enum view display_default_view(void);

/* Open the first window, on the display that display_check() has accepted. False after a
 * message; call display_end() in either case. Until then, whatever way the toolkit takes to end the
 * process leads to one message and pipeline_abandon(), or without a pipeline to exit status 1.
 * A display that freezes delays the end of an interrupted run by a few seconds at most. */
bool display_begin(struct pipeline *pipeline, struct windows *windows);
void display_end(struct windows *windows);

#endif
