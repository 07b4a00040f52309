/* What the user does with the keyboard and the mouse, apart from how X reports it. */
#ifndef APP_UI_KEYS_INPUT_H
#define APP_UI_KEYS_INPUT_H

#include <stdbool.h>

/* PRESS and RELEASE are the first button's. Between the two, every event of the mouse goes to
 * whatever was pressed, so x and y may then lie outside it, and no LEAVE comes. */
enum input_kind { INPUT_KEY, INPUT_PRESS, INPUT_RELEASE, INPUT_MOTION, INPUT_WHEEL, INPUT_LEAVE };

struct input {
    enum input_kind kind;
    int x, y;          /* of the pointer, in pixels; not for a key */
    int wheel;         /* +1 up, -1 down */
    unsigned long key; /* an X keysym: letters in lower case, XK_ISO_Left_Tab for Shift+Tab */
    bool is_repeat;    /* a key that is still down, or a double click's second press */
};

#endif
