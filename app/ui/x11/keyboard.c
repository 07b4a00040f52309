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

    /* Keep Ctrl's combinations from highgui: they zoom and pan the preview alone, or stop
     * everything for a dialog. */
    const unsigned optional = ShiftMask | LockMask | Mod2Mask | Mod5Mask;
    for (unsigned extra = 0; extra <= optional; extra++)
        if ((extra & ~optional) == 0)
            XGrabKey(display, AnyKey, ControlMask | extra, window, False, GrabModeAsync,
                     GrabModeAsync);
}

static KeySym plain(KeySym key)
{
    if (key >= XK_KP_0 && key <= XK_KP_9)
        return key - XK_KP_0 + XK_0;
    if (key == XK_KP_Enter)
        return XK_Return;
    KeySym lower, upper;
    XConvertCase(key, &lower, &upper);
    return lower;
}

/* The first symbol on the key that is bound, with or without Shift, in one of the layouts. */
static KeySym bound_in(Display *display, KeyCode code, int layout)
{
    for (int level = 0; level < 2; level++) {
        KeySym key = plain(XkbKeycodeToKeysym(display, code, layout, level));
        if (key_is_bound(key))
            return key;
    }
    return NoSymbol;
}

/* The first layout that has a key for this symbol, where the one in use comes before all. */
static int layout_for(Display *display, KeySym key, int in_use)
{
    int first_code, last_code;
    XDisplayKeycodes(display, &first_code, &last_code);
    for (int i = -1; i < XkbNumKbdGroups; i++)
        for (int code = first_code; code <= last_code; code++)
            if (bound_in(display, (KeyCode)code, i < 0 ? in_use : i) == key)
                return i < 0 ? in_use : i;
    return -1;
}

/* What was typed, or failing that whatever else is on the key: the digits of a French keyboard
 * need Shift, and the Latin letters of a Russian one lie in another layout. Only one layout gives
 * each symbol, or with a French one installed, the a of an American one would be q. */
static KeySym meaning(XKeyEvent *event)
{
    KeySym typed = NoSymbol;
    XLookupString(event, NULL, 0, &typed, NULL);
    if (key_is_bound(plain(typed)))
        return plain(typed);

    int in_use = XkbGroupForCoreState(event->state);
    for (int layout = 0; layout < XkbNumKbdGroups; layout++) {
        KeySym key = bound_in(event->display, (KeyCode)event->keycode, layout);
        if (key != NoSymbol && layout_for(event->display, key, in_use) == layout)
            return key;
    }
    return plain(typed); /* such as Tab, which is the panel's */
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

bool keyboard_read(struct keyboard *keyboard, XEvent *event, struct input *input)
{
    switch (event->type) {
    case KeyPress:
        *input = (struct input){INPUT_KEY, .key = meaning(&event->xkey),
                                .is_repeat = set_down(keyboard, event->xkey.keycode, true)};
        /* With Ctrl, Alt or Super, a key is meant for the desktop. */
        return input->key != NoSymbol && !IsModifierKey(input->key) &&
               !(event->xkey.state & (ControlMask | Mod1Mask | Mod4Mask));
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
