#include "ui/x11/windows.h"

#include "base/clock.h"
#include "base/message.h"
#include "opencv/window.h"
#include "ui/x11/desktop.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* A window must exist by the first limit. One that opens on a hidden desktop never becomes ready,
 * so after the second it is used as it is. */
#define EXISTS_LIMIT_NS (20 * NS_PER_S)
#define READY_LIMIT_NS (3 * NS_PER_S)

/* X allows windows that are larger than any frame may be. The painter stretches a pane to those. */
enum { LONGEST_PANE_SIDE = CAMSIEVE_MAX_SIDE / 2 };

/* highgui does not tell a window's X id, so it is opened under a unique title and looked for. */
static bool add_window(struct windows *windows)
{
    struct window *window = &windows->list[windows->count];
    int64_t start_ns = clock_now_ns();
    *window = (struct window){0};
    snprintf(window->name, sizeof window->name, "opening %d.%lld", (int)getpid(),
             (long long)start_ns);
    if (!window_open(window->name))
        return false;
    windows->count++;

    while (!(window->id = desktop_find(windows->display, window->name))) {
        if (clock_now_ns() - start_ns > EXISTS_LIMIT_NS) {
            message("OpenCV opened no window on the display %s; it needs Qt or GTK on X11 or "
                    "XWayland, or use --headless",
                    DisplayString(windows->display));
            return false;
        }
        window_pump();
    }
    desktop_set_class(windows->display, window->id);
    keyboard_listen(windows->display, window->id, StructureNotifyMask | ExposureMask);
    desktop_take_mouse(windows->display, window->id); /* last: the above resets every child */
    return true;
}

/* A window manager ignores requests about a window that it has not taken in yet. */
static void await_windows(const struct windows *windows, int first)
{
    int64_t deadline_ns = clock_now_ns() + READY_LIMIT_NS;
    for (int i = first; i < windows->count; i++) {
        do
            window_pump();
        while (!desktop_is_ready(windows->display, windows->list[i].id) &&
               clock_now_ns() < deadline_ns);
    }
}

static void remove_windows(struct windows *windows, int keep)
{
    while (windows->count > keep)
        window_close(windows->list[--windows->count].name);
    if (windows->active >= keep)
        windows->active = 0;
}

bool windows_open(struct windows *windows, Display *display)
{
    *windows = (struct windows){.display = display};
    if (!window_load() || !add_window(windows))
        return false;
    await_windows(windows, 0);
    windows->borders = desktop_borders(display, windows->list[0].id);
    return true;
}

void windows_close(struct windows *windows)
{
    remove_windows(windows, 0);
    /* A server that shuts down destroys windows too. A round trip fails in that case, and so
     * tells it from a window that the user has closed. */
    XSync(windows->display, False);
}

static void place(struct windows *windows, int index, const struct arrangement *arrangement,
                  struct rect monitor)
{
    Display *display = windows->display;
    struct window *window = &windows->list[index];
    if (arrangement->fullscreen) {
        desktop_fill_monitor(display, window->id, monitor);
    } else {
        struct rect area = desktop_work_area(display, monitor);
        desktop_place(display, window->id,
                      windows->count > 1
                          ? layout_tile(area, windows->borders, index, arrangement->frame_size)
                          : layout_window(area, windows->borders, arrangement->pane_count,
                                          arrangement->frame_size),
                      windows->borders);
    }

    /* If a window manager has yet to act, an event will bring the new size. */
    window->size = desktop_size(display, window->id);
}

static bool has_focus(const struct windows *windows)
{
    for (int i = 0; i < windows->count; i++)
        if (desktop_has_focus(windows->display, windows->list[i].id))
            return true;
    return false;
}

static bool set_window_count(struct windows *windows, int wanted, bool takes_focus)
{
    bool was_used = windows->list[0].title[0] != '\0';
    if (was_used && !desktop_can_shrink(windows->display, windows->list[0].id))
        remove_windows(windows, 0);

    int kept = windows->count;
    while (windows->count < wanted)
        if (!add_window(windows))
            return false;
    await_windows(windows, kept);
    if (takes_focus) {
        XSetInputFocus(windows->display, windows->list[0].id, RevertToPointerRoot, CurrentTime);
        XSync(windows->display, False);
    }
    remove_windows(windows, wanted);
    return true;
}

bool windows_arrange(struct windows *windows, const struct arrangement *arrangement)
{
    Display *display = windows->display;
    struct rect monitor = desktop_monitor(display, windows->list[0].id);
    bool is_tiled = arrangement->view == VIEW_WINDOWS && !arrangement->fullscreen;

    /* The focus may pass through a window that is closing, or one that is not heard yet. */
    bool keeps_keys = has_focus(windows) || !desktop_has_manager(display);
    if (keeps_keys)
        XGrabKeyboard(display, DefaultRootWindow(display), False, GrabModeAsync, GrabModeAsync,
                      CurrentTime);
    bool ok = set_window_count(windows, is_tiled ? MAX_PANES : 1, keeps_keys);
    XUngrabKeyboard(display, CurrentTime);

    for (int i = 0; ok && i < windows->count; i++)
        place(windows, i, arrangement, monitor);
    windows_pump(windows);
    return ok;
}

struct pane_sizes windows_pane_sizes(const struct windows *windows, int pane_count)
{
    struct pane_sizes sizes;
    for (int i = 0; i < MAX_PANES; i++) {
        struct size cell = windows->count > 1 ? layout_cell(windows->list[i].size, 1)
                                              : layout_cell(windows->list[0].size, pane_count);
        sizes.of[i] =
            (struct size){MIN(cell.width, LONGEST_PANE_SIDE), MIN(cell.height, LONGEST_PANE_SIDE)};
    }
    return sizes;
}

bool windows_show(struct windows *windows, int index, const struct bitmap *bitmap,
                  const char *title)
{
    struct window *window = &windows->list[index];
    if (windows->was_closed)
        return true;
    if (strcmp(window->title, title) != 0) {
        snprintf(window->title, sizeof window->title, "%s", title);
        if (!window_set_title(window->name, title))
            return false;
    }
    return window_show(window->name, bitmap);
}

void windows_pump(struct windows *windows)
{
    window_pump();
    for (int i = 0; i < windows->count; i++)
        if (window_was_closed(windows->list[i].name))
            windows->was_closed = true;
}

static void note_event(struct windows *windows, const XEvent *event)
{
    for (int i = 0; i < windows->count; i++) {
        struct window *window = &windows->list[i];
        if (event->xany.window != window->id)
            continue;
        if (event->type == ConfigureNotify)
            window->size = (struct size){event->xconfigure.width, event->xconfigure.height};
        else if (event->type == DestroyNotify)
            windows->was_closed = true;
        else if (event->type == KeyPress)
            windows->active = i;
    }
}

bool windows_next_key(struct windows *windows, struct key_press *press)
{
    while (XPending(windows->display)) {
        XEvent event;
        XNextEvent(windows->display, &event);
        note_event(windows, &event);
        if (keyboard_read(&windows->keyboard, &event, press))
            return true;
    }
    return false;
}
