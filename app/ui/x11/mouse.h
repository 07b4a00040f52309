/* The mouse, read from the X server. highgui would zoom the preview under the wheel, and the
 * preview must show all that is sent, so the toolkit gets none of it.
 */
#ifndef APP_UI_X11_MOUSE_H
#define APP_UI_X11_MOUSE_H

#include "ui/keys/input.h"

#include <X11/Xlib.h>

/* Starts zeroed. */
struct mouse {
    bool is_down; /* the first button, as last reported */
    struct {
        bool may_repeat; /* until the pointer moves on */
        int x, y;        /* on the screen, since the click may move the window */
        Time time_ms;    /* the server's, since the click may keep this thread busy */
    } last_press;
};

/* Cover another client's window with an invisible one that takes the mouse. Returns that one, which
 * is destroyed with its parent. */
Window mouse_listen(Display *display, Window window);

/* Pass every event of those windows through here. True if it has filled in `input`. */
bool mouse_read(struct mouse *mouse, const XEvent *event, struct input *input);

#endif
