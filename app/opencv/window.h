/* OpenCV's highgui, for the main thread only. A window is known by the name it was opened with,
 * which is also its first title. The display must have been checked: highgui aborts without one.
 */
#ifndef APP_OPENCV_WINDOW_H
#define APP_OPENCV_WINDOW_H

#include "media/bitmap.h"

#include <stdbool.h>

/* Load the module, before any other call here. It may be repeated. False after a message. */
bool window_load(void);

/* These return false after a message. The bitmap is copied, and stretched to fill the window. */
bool window_open(const char *name);
bool window_set_title(const char *name, const char *title);
bool window_show(const char *name, const struct bitmap *bitmap);

void window_close(const char *name);

/* Let the toolkit paint and handle its events. It takes about a millisecond. */
void window_pump(void);

/* Ask between window_pump() and window_show(), which would open the window again.
 * OpenCV's GTK build cannot tell, and always answers false. */
bool window_was_closed(const char *name);

#endif
