/* Keys, read from the X server. highgui keeps only the last of the keys that arrive between two
 * polls, and cannot tell a held key from one that is pressed again; X does both.
 */
#ifndef APP_UI_X11_KEYBOARD_H
#define APP_UI_X11_KEYBOARD_H

#include "ui/keys/input.h"

#include <X11/Xlib.h>

/* Starts zeroed. */
struct keyboard {
    char down[32]; /* a bit for each key code */
};

/* Receive the keys that go to another client's window, and the events in `also`. */
void keyboard_listen(Display *display, Window window, long also);

/* Pass every event through here. True if it was the press of a key that is meant for us. */
bool keyboard_read(struct keyboard *keyboard, XEvent *event, struct input *input);

#endif
