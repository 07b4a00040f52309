#include "ui/x11/mouse.h"

#include <stdint.h>
#include <stdlib.h>

enum { DOUBLE_CLICK_MS = 400, DOUBLE_CLICK_PX = 8 };

Window mouse_listen(Display *display, Window window)
{
    enum { LARGEST_SIDE = 32767 }; /* its parent clips it */
    XSetWindowAttributes wants = {.event_mask = ButtonPressMask | ButtonReleaseMask |
                                                PointerMotionMask | LeaveWindowMask};
    Window cover = XCreateWindow(display, window, 0, 0, LARGEST_SIDE, LARGEST_SIDE, 0, 0, InputOnly,
                                 NULL, CWEventMask, &wants);
    XMapRaised(display, cover);
    return cover;
}

static void note_place(struct mouse *mouse, int x, int y)
{
    mouse->last_press.may_repeat &= abs(x - mouse->last_press.x) <= DOUBLE_CLICK_PX &&
                                    abs(y - mouse->last_press.y) <= DOUBLE_CLICK_PX;
}

/* Returns whether it repeats the last. The server's time has 32 bits, and wraps. */
static bool note_press(struct mouse *mouse, const XButtonEvent *event)
{
    note_place(mouse, event->x_root, event->y_root);
    bool is_repeat = mouse->last_press.may_repeat &&
                     (uint32_t)(event->time - mouse->last_press.time_ms) < DOUBLE_CLICK_MS;
    mouse->last_press.may_repeat = true;
    mouse->last_press.x = event->x_root;
    mouse->last_press.y = event->y_root;
    mouse->last_press.time_ms = event->time;
    return is_repeat;
}

static bool read_button(struct mouse *mouse, const XButtonEvent *event, struct input *input)
{
    bool is_press = event->type == ButtonPress;
    *input = (struct input){.x = event->x, .y = event->y};
    if (event->button == Button4 || event->button == Button5) {
        input->kind = INPUT_WHEEL;
        input->wheel = event->button == Button4 ? 1 : -1;
        return is_press;
    }
    if (event->button != Button1 || !(is_press || mouse->is_down))
        return false;
    input->kind = is_press ? INPUT_PRESS : INPUT_RELEASE;
    input->is_repeat = is_press && note_press(mouse, event);
    mouse->is_down = is_press;
    return true;
}

bool mouse_read(struct mouse *mouse, const XEvent *event, struct input *input)
{
    switch (event->type) {
    case ButtonPress:
    case ButtonRelease:
        return read_button(mouse, &event->xbutton, input);
    case MotionNotify:
        note_place(mouse, event->xmotion.x_root, event->xmotion.y_root);
        *input = (struct input){INPUT_MOTION, .x = event->xmotion.x, .y = event->xmotion.y};
        /* A release is lost if its window has closed, or the desktop has taken the pointer. */
        if (mouse->is_down && !(event->xmotion.state & Button1Mask)) {
            *input = (struct input){INPUT_RELEASE, .x = -1, .y = -1};
            mouse->is_down = false;
        }
        return true;
    case LeaveNotify:
        /* A window manager grabs the pointer for a moment at a click that gives the focus. */
        *input = (struct input){INPUT_LEAVE, .x = -1, .y = -1};
        return !mouse->is_down && event->xcrossing.mode != NotifyGrab;
    default:
        return false;
    }
}
