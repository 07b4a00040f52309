#include "ui/x11/keyboard.h"

#include "ui/keys/keys.h"

#include <X11/XKBlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

static void select_keys(Display *display, Window window, long also)
{
    XSelectInput(display, window, KeyPressMask | KeyReleaseMask | KeymapStateMask | also);

    /* GTK gives the focus to a child. */
    Window root, parent, *children = NULL;
    unsigned count = 0;
    if (XQueryTree(display, window, &root, &parent, &children, &count))
        for (unsigned i = 0; i < count; i++)
            select_keys(display, children[i], 0);
    XFree(children);
}

void keyboard_listen(Display *display, Window window, long also)
{
    /* A held key then sends presses alone, and one release at the end. */
    XkbSetDetectableAutoRepeat(display, True, NULL);
    select_keys(display, window, also);

    /* Keep Ctrl+S from OpenCV's GTK build, which would stop everything for a dialog. */
    const unsigned optional = ShiftMask | LockMask | Mod2Mask;
    KeyCode code = XKeysymToKeycode(display, XK_s);
    for (unsigned extra = 0; code && extra <= optional; extra++)
        if ((extra & ~optional) == 0)
            XGrabKey(display, code, ControlMask | extra, window, False, GrabModeAsync,
                     GrabModeAsync);
}

static KeySym plain(KeySym key)
{
    if (key >= XK_KP_0 && key <= XK_KP_9)
        return key - XK_KP_0 + XK_0;
    KeySym lower, upper;
    XConvertCase(key, &lower, &upper);
    return lower;
}

/* What was typed, or failing that whatever else is on the key: the digits of a French keyboard
 * need Shift, and the Latin letters of a Russian one lie in another group. */
static KeySym meaning(XKeyEvent *event)
{
    KeySym typed = NoSymbol;
    XLookupString(event, NULL, 0, &typed, NULL);
    if (key_is_bound(plain(typed)))
        return plain(typed);

    for (int group = 0; group < XkbNumKbdGroups; group++) {
        for (int level = 0; level < 2; level++) {
            KeySym key =
                plain(XkbKeycodeToKeysym(event->display, (KeyCode)event->keycode, group, level));
            if (key_is_bound(key))
                return key;
        }
    }
    return NoSymbol;
}

/* Returns whether it was down before. */
static bool set_down(struct keyboard *keyboard, unsigned code, bool is_down)
{
    char *byte = &keyboard->down[code / 8 % sizeof keyboard->down];
    int bit = 1 << code % 8;
    bool was_down = *byte & bit;
    *byte = (char)(is_down ? *byte | bit : *byte & ~bit);
    return was_down;
}

bool keyboard_read(struct keyboard *keyboard, XEvent *event, struct key_press *press)
{
    switch (event->type) {
    case KeyPress:
        press->is_repeat = set_down(keyboard, event->xkey.keycode, true);
        press->key = meaning(&event->xkey);
        /* With Ctrl, Alt or Super, a key is meant for the desktop. */
        return press->key != NoSymbol && !(event->xkey.state & (ControlMask | Mod1Mask | Mod4Mask));
    case KeyRelease:
        set_down(keyboard, event->xkey.keycode, false);
        return false;
    case KeymapNotify: /* the focus is back: forget keys that were released elsewhere */
        for (size_t i = 1; i < sizeof keyboard->down; i++)
            keyboard->down[i] &= event->xkeymap.key_vector[i];
        return false;
    case MappingNotify:
        XRefreshKeyboardMapping(&event->xmapping);
        return false;
    default:
        return false;
    }
}
