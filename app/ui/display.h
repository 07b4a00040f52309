/* Our own connection to the X server, beside highgui's, and the end of the run if either breaks. */
#ifndef APP_UI_DISPLAY_H
#define APP_UI_DISPLAY_H

#include <X11/Xlib.h>

struct pipeline;

/* The connection that ui_display_problem() has made. It stays open until the process ends. */
Display *display_connection(void);

/* Until this is called with NULL, whatever way the toolkit takes to end the process leads to one
 * message and pipeline_abandon(). Call it again once the toolkit has started, since that installs
 * handlers of its own. */
void display_guard(struct pipeline *pipeline);

#endif
