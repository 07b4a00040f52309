#include "soak/screen.h"

#include <X11/Xutil.h>
#include <stdlib.h>
#include <string.h>

struct watch {
    Display *display;
    Window window;
    XImage *last;
    int changes;
};

static bool finds_result_window(void *user)
{
    struct watch *watch = user;
    FILE *found = popen(
        "exec xdotool search --onlyvisible --name '^(Sobel|Overlaid).*- camsieve$' 2>&1", "r");
    if (!found)
        return false;
    bool is_found = fscanf(found, "%lu", &watch->window) == 1;
    return pclose(found) == 0 && is_found;
}

static bool are_alike(const XImage *a, const XImage *b)
{
    return a->height == b->height && a->bytes_per_line == b->bytes_per_line &&
           memcmp(a->data, b->data, (size_t)a->bytes_per_line * (size_t)a->height) == 0;
}

static bool has_moved_enough(void *user)
{
    struct watch *watch = user;
    XWindowAttributes at;
    XImage *image = NULL;
    if (XGetWindowAttributes(watch->display, watch->window, &at))
        image = XGetImage(watch->display, watch->window, 0, 0, (unsigned)at.width,
                          (unsigned)at.height, AllPlanes, ZPixmap);
    if (!image)
        return false;
    if (watch->last) {
        watch->changes += !are_alike(image, watch->last);
        XDestroyImage(watch->last);
    }
    watch->last = image;
    return watch->changes >= FRAMES_TO_SEE;
}

/* A window vanishes if the program dies, which is reported in better words than Xlib's. */
static int ignore_error(Display *display, XErrorEvent *error)
{
    return 0;
}

bool screen_await_frames(Display *display, struct program *program)
{
    struct watch watch = {.display = display};
    XSetErrorHandler(ignore_error);
    bool ok = program_await(program, "the result's window", finds_result_window, &watch) &&
              program_await(program, "frames to flow", has_moved_enough, &watch);
    if (watch.last)
        XDestroyImage(watch.last);
    return ok;
}

long screen_count_windows(Display *display)
{
    Window root, parent, *children = NULL;
    unsigned count = 0;
    XQueryTree(display, DefaultRootWindow(display), &root, &parent, &children, &count);
    XFree(children);
    return count;
}
