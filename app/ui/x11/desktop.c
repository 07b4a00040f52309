#include "ui/x11/desktop.h"

#include "ui/draw/icon.h"

#include <X11/Xatom.h>
#include <X11/Xutil.h>
#include <X11/extensions/Xrandr.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

/* Window managers put a window inside at most this many of their own. */
enum { MAX_FRAME_DEPTH = 3 };

/* More than the least width of Qt's windows, and less than that of any window as it opens. */
enum { SMALL_WIDTH = 200 };

enum { PLAIN_DPI = 96, PLAIN_HEIGHT = 1080, LARGEST_SCALE = 4 };

/* From the Extended Window Manager Hints. */
enum { STATE_REMOVE = 0, STATE_ADD = 1, FROM_APPLICATION = 1 };

static Atom atom(Display *display, const char *name)
{
    return XInternAtom(display, name, False);
}

/* Read up to `count` numbers of a property, from number `first` on. Returns how many there were. */
static int read_numbers(Display *display, Window window, const char *name, long first,
                        long numbers[], int count)
{
    Atom type;
    int bits;
    unsigned long found, bytes_left;
    unsigned char *data = NULL;
    if (XGetWindowProperty(display, window, atom(display, name), first, count, False,
                           AnyPropertyType, &type, &bits, &found, &bytes_left, &data) != Success ||
        bits != 32)
        found = 0;
    if (found)
        memcpy(numbers, data, found * sizeof *numbers);
    XFree(data);
    return (int)found;
}

bool desktop_has_manager(Display *display)
{
    char selection[32];
    snprintf(selection, sizeof selection, "WM_S%d", DefaultScreen(display));
    return XGetSelectionOwner(display, atom(display, selection)) != None;
}

/* The environment cannot tell: a nested or remote X server inherits WAYLAND_DISPLAY too. */
bool desktop_is_xwayland(Display *display)
{
    static const char name[] = "XWAYLAND";
    int unused, count = 0;
    if (XQueryExtension(display, name, &unused, &unused, &unused))
        return true;

    /* Before version 23.1 it has no such extension, but names its monitors so. */
    XRRMonitorInfo *monitors = XRRGetMonitors(display, DefaultRootWindow(display), True, &count);
    if (!monitors)
        return false;
    char *first = count > 0 ? XGetAtomName(display, monitors[0].name) : NULL;
    bool is_named_so = first && strncmp(first, name, strlen(name)) == 0;
    XFree(first);
    XRRFreeMonitors(monitors);
    return is_named_so;
}

bool desktop_has_focus(Display *display, Window window)
{
    Window focus, root, parent = None, *children = NULL;
    int revert_to;
    unsigned count;
    XGetInputFocus(display, &focus, &revert_to);
    XQueryTree(display, focus, &root, &parent, &children, &count); /* GTK focuses a child */
    XFree(children);
    return focus == window || parent == window;
}

static bool manager_supports(Display *display, const char *hint)
{
    long hints[512];
    int count = read_numbers(display, DefaultRootWindow(display), "_NET_SUPPORTED", 0, hints,
                             sizeof hints / sizeof *hints);
    Atom wanted = atom(display, hint);
    for (int i = 0; i < count; i++)
        if ((Atom)hints[i] == wanted)
            return desktop_has_manager(display); /* one that crashed leaves its list behind */
    return false;
}

struct rect desktop_geometry(Display *display, Window window)
{
    struct rect inside = {.width = 1, .height = 1};
    XWindowAttributes attributes;
    Window child;
    if (XGetWindowAttributes(display, window, &attributes) &&
        XTranslateCoordinates(display, window, attributes.root, 0, 0, &inside.x, &inside.y, &child))
        return (struct rect){inside.x, inside.y, attributes.width, attributes.height};
    return inside;
}

double desktop_scale(Display *display, struct rect monitor)
{
    const char *setting = XGetDefault(display, "Xft", "dpi");
    double scale = setting ? g_ascii_strtod(setting, NULL) / PLAIN_DPI : 0;
    /* The millimetres that monitors report are often false, so the pixels decide: each half step
     * must leave as much room as a 1080p monitor has. */
    if (!(scale > 0)) {
        int half_steps = 2 * MIN(monitor.width, monitor.height) / PLAIN_HEIGHT;
        scale = half_steps / 2.0;
    }
    return CLAMP(scale, 1, LARGEST_SCALE);
}

struct rect desktop_monitor(Display *display, Window window)
{
    Window root = DefaultRootWindow(display);
    struct rect inside = desktop_geometry(display, window);
    Screen *screen = DefaultScreenOfDisplay(display);
    struct rect chosen = {0, 0, WidthOfScreen(screen), HeightOfScreen(screen)};
    int count = 0;
    XRRMonitorInfo *monitors = XRRGetMonitors(display, root, True, &count);
    for (int i = count - 1; monitors && i >= 0; i--) {
        chosen = (struct rect){monitors[i].x, monitors[i].y, monitors[i].width, monitors[i].height};
        if (rect_contains(chosen, inside.x + inside.width / 2, inside.y + inside.height / 2))
            break;
    }
    if (monitors)
        XRRFreeMonitors(monitors);
    return chosen;
}

struct rect desktop_work_area(Display *display, struct rect monitor)
{
    Window root = DefaultRootWindow(display);
    long desktop = 0, area[4];
    read_numbers(display, root, "_NET_CURRENT_DESKTOP", 0, &desktop, 1);
    if (read_numbers(display, root, "_NET_WORKAREA", 4 * desktop, area, 4) != 4)
        return monitor;

    /* There is one work area for all monitors, and some desktops describe only their first. */
    struct rect free_part = rect_intersect(
        monitor, (struct rect){(int)area[0], (int)area[1], (int)area[2], (int)area[3]});
    bool is_plausible =
        free_part.width > monitor.width / 2 && free_part.height > monitor.height / 2;
    return is_plausible ? free_part : monitor;
}

static bool has_title(Display *display, Window window, const char *title)
{
    char *name = NULL;
    bool matches = XFetchName(display, window, &name) && name && strcmp(name, title) == 0;
    XFree(name);
    return matches;
}

/* Children come first, since a window manager may give its frame the same title. */
static Window find_below(Display *display, Window window, const char *title, int depth)
{
    Window root, parent, *children = NULL, found = None;
    unsigned count = 0;
    if (depth > 0 && !XQueryTree(display, window, &root, &parent, &children, &count))
        return None;
    while (count > 0 && !found)
        found = find_below(display, children[--count], title, depth - 1); /* the topmost first */
    XFree(children);
    return found || !has_title(display, window, title) ? found : window;
}

Window desktop_find(Display *display, const char *title)
{
    return find_below(display, DefaultRootWindow(display), title, MAX_FRAME_DEPTH + 1);
}

void desktop_set_class(Display *display, Window window)
{
    char name[] = "camsieve";
    XSetClassHint(display, window, &(XClassHint){name, name});
}

void desktop_set_icon(Display *display, Window window)
{
    static const int sides[] = {16, 24, 32, 48, 64, ICON_LARGEST_SIDE};
    static uint32_t pixels[ICON_LARGEST_SIDE * ICON_LARGEST_SIDE];
    /* The width, the height and the pixels of each size. Xlib takes 32-bit numbers as longs. */
    static unsigned long numbers[2 * G_N_ELEMENTS(pixels)];
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        icon_draw(sides[i], pixels);
        numbers[count++] = (unsigned long)sides[i];
        numbers[count++] = (unsigned long)sides[i];
        for (int at = 0; at < sides[i] * sides[i]; at++)
            numbers[count++] = pixels[at];
    }
    XChangeProperty(display, window, atom(display, "_NET_WM_ICON"), XA_CARDINAL, 32,
                    PropModeReplace, (const unsigned char *)numbers, count);
}

bool desktop_is_ready(Display *display, Window window)
{
    XWindowAttributes attributes;
    long left;
    return XGetWindowAttributes(display, window, &attributes) &&
           attributes.map_state == IsViewable &&
           (read_numbers(display, window, "_NET_FRAME_EXTENTS", 0, &left, 1) ||
            !manager_supports(display, "_NET_FRAME_EXTENTS"));
}

struct borders desktop_borders(Display *display, Window window)
{
    long sides[4] = {0};
    read_numbers(display, window, "_NET_FRAME_EXTENTS", 0, sides, 4);
    return (struct borders){(int)sides[0], (int)sides[1], (int)sides[2], (int)sides[3]};
}

static bool set_full_screen(Display *display, Window window, long change)
{
    if (!manager_supports(display, "_NET_WM_STATE_FULLSCREEN"))
        return false;
    long state = (long)atom(display, "_NET_WM_STATE_FULLSCREEN");
    XEvent request = {.xclient = {.type = ClientMessage,
                                  .window = window,
                                  .message_type = atom(display, "_NET_WM_STATE"),
                                  .format = 32,
                                  .data.l = {change, state, 0, FROM_APPLICATION}}};
    XSendEvent(display, DefaultRootWindow(display), False,
               SubstructureRedirectMask | SubstructureNotifyMask, &request);
    return true;
}

static XSizeHints size_hints(Display *display, Window window)
{
    XSizeHints hints = {0};
    long supplied;
    XGetWMNormalHints(display, window, &hints, &supplied);
    return hints;
}

bool desktop_can_shrink(Display *display, Window window)
{
    XSizeHints hints = size_hints(display, window);
    return !(hints.flags & PMinSize) || hints.min_width < SMALL_WIDTH;
}

bool desktop_leave_full_screen(Display *display, Window window)
{
    return set_full_screen(display, window, STATE_REMOVE);
}

void desktop_place(Display *display, Window window, struct rect inside, struct borders borders)
{
    desktop_leave_full_screen(display, window);

    XSizeHints hints = size_hints(display, window);
    /* A position is that of the border's corner, unless the toolkit has said otherwise. */
    if ((hints.flags & PWinGravity) && hints.win_gravity == StaticGravity)
        borders = (struct borders){0};
    XMoveResizeWindow(display, window, inside.x - borders.left, inside.y - borders.top,
                      (unsigned)inside.width, (unsigned)inside.height);
}

void desktop_fill_monitor(Display *display, Window window, struct rect monitor)
{
    if (!set_full_screen(display, window, STATE_ADD))
        desktop_place(display, window, monitor, (struct borders){0});
}
