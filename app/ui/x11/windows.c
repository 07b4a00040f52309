#include "ui/x11/windows.h"

#include "base/clock.h"
#include "base/message.h"
#include "opencv/window.h"
#include "ui/panel/panel.h"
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
    desktop_set_icon(windows->display, window->id);
    keyboard_listen(windows->display, window->id, StructureNotifyMask | ExposureMask);
    /* Last, since the above resets every child. */
    window->mouse_id = mouse_listen(windows->display, window->id);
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
    if (keep <= PANEL_WINDOW)
        windows->panel_was_closed = false;
}

bool windows_open(struct windows *windows, Display *display)
{
    *windows = (struct windows){.display = display};
    if (!window_load() || !add_window(windows))
        return false;
    await_windows(windows, 0);
    windows->borders = desktop_borders(display, windows->list[0].id);
    windows->scale = desktop_scale(display, desktop_monitor(display, windows->list[0].id));
    return true;
}

void windows_close(struct windows *windows)
{
    remove_windows(windows, 0);
    /* A server that shuts down destroys windows too. A round trip fails in that case, and so
     * tells it from a window that the user has closed. */
    XSync(windows->display, False);
}

/* `full_screen` is the window that has been on the full screen, or None. */
static void place_all(struct windows *windows, struct rect monitor, Window full_screen)
{
    Display *display = windows->display;
    struct placement *placement = &windows->placement;
    const struct workspace workspace = {desktop_work_area(display, monitor), windows->borders,
                                        windows->scale};
    const struct rect before = placement->places[0];
    placement_plan(placement, &windows->arrangement, &workspace);
    for (int i = 0; i < windows->count; i++) {
        const Window id = windows->list[i].id;
        placement->origins[i] = desktop_geometry(display, id);
        /* Going back is left to the window manager: sway centres a window that asks for a place. */
        bool goes_back = id == full_screen && rect_equal(placement->places[i], before);
        if (!goes_back || !desktop_leave_full_screen(display, id))
            desktop_place(display, id, placement->places[i], windows->borders);
    }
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
    const Window full_screen = windows->arrangement.fullscreen ? windows->list[0].id : None;
    if (windows->arrangement.pane_count && !full_screen)
        for (int i = 0; i < windows->count; i++)
            placement_note(&windows->placement, i, desktop_geometry(display, windows->list[i].id));
    windows->arrangement = *arrangement;

    /* The focus may pass through a window that is closing, or one that is not heard yet. */
    bool keeps_keys = has_focus(windows) || !desktop_has_manager(display);
    if (keeps_keys)
        XGrabKeyboard(display, DefaultRootWindow(display), False, GrabModeAsync, GrabModeAsync,
                      CurrentTime);
    bool ok = set_window_count(windows, arrangement_window_count(arrangement), keeps_keys);
    XUngrabKeyboard(display, CurrentTime);
    if (!ok)
        return false;

    if (arrangement->fullscreen)
        desktop_fill_monitor(display, windows->list[0].id, monitor);
    else
        place_all(windows, monitor, full_screen);
    /* If a window manager has yet to act, an event will bring the new size. */
    for (int i = 0; i < windows->count; i++)
        windows->list[i].size = rect_size(desktop_geometry(display, windows->list[i].id));
    windows_pump(windows);
    return true;
}

int windows_result_index(const struct windows *windows)
{
    return MIN(windows->count, MAX_PANES) - 1;
}

int windows_panel_index(const struct windows *windows)
{
    return windows->count - 1;
}

struct window_parts windows_parts(const struct windows *windows, int index)
{
    const struct size size = windows->list[index].size;
    int panel_px = 0;
    if (index == PANEL_WINDOW)
        panel_px = MIN(size.width, size.height * 2 / 3 + 1); /* all in it grows with its width */
    else if (windows->count == 1 && windows->arrangement.has_panel)
        panel_px = MIN(panel_width(size, windows->scale), size.width - 1);
    return (struct window_parts){{size.width - panel_px, size.height},
                                 {size.width - panel_px, 0, panel_px, size.height}};
}

struct pane_sizes windows_pane_sizes(const struct windows *windows)
{
    struct pane_sizes sizes = {0};
    const bool is_tiled = windows->count > 1;
    for (int i = 0; i < MAX_PANES; i++) {
        struct size cell = layout_cell(windows_parts(windows, is_tiled ? i : 0).pictures,
                                       is_tiled ? 1 : windows->arrangement.pane_count);
        sizes.of[i] =
            (struct size){MIN(cell.width, LONGEST_PANE_SIDE), MIN(cell.height, LONGEST_PANE_SIDE)};
    }
    return sizes;
}

bool windows_show(struct windows *windows, int index, const struct bitmap *bitmap,
                  const char *title)
{
    struct window *window = &windows->list[index];
    if (windows->was_closed || (index == PANEL_WINDOW && windows->panel_was_closed))
        return true;
    if (strcmp(window->title, title) != 0) {
        snprintf(window->title, sizeof window->title, "%s", title);
        if (!window_set_title(window->name, title))
            return false;
    }
    return window_show(window->name, bitmap);
}

static void note_closed(struct windows *windows, int index)
{
    if (index == PANEL_WINDOW)
        windows->panel_was_closed = true;
    else
        windows->was_closed = true;
}

void windows_pump(struct windows *windows)
{
    window_pump();
    for (int i = 0; i < windows->count; i++)
        if (window_was_closed(windows->list[i].name))
            note_closed(windows, i);
}

/* Returns the index of the event's window, or -1 if it is none of those that are open. */
static int note_event(struct windows *windows, const XEvent *event)
{
    for (int i = 0; i < windows->count; i++) {
        struct window *window = &windows->list[i];
        if (event->xany.window != window->id && event->xany.window != window->mouse_id)
            continue;
        if (event->type == ConfigureNotify)
            window->size = (struct size){event->xconfigure.width, event->xconfigure.height};
        else if (event->type == DestroyNotify)
            note_closed(windows, i);
        else if (event->type == KeyPress || event->type == ButtonPress)
            windows->active = MIN(i, windows_result_index(windows));
        return i;
    }
    return -1;
}

bool windows_next_input(struct windows *windows, struct input *input, int *index)
{
    while (XPending(windows->display)) {
        XEvent event;
        XNextEvent(windows->display, &event);
        int found = note_event(windows, &event);
        *index = found < 0 ? windows->active : found;
        if (keyboard_read(&windows->keyboard, &event, input) ||
            (found >= 0 && mouse_read(&windows->mouse, &event, input)))
            return true;
    }
    return false;
}
