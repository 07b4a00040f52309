/* The windows on screen: four tiles and the panel's, or one for the other views and full screen.
 * highgui makes and paints them; they are placed and heard through Xlib.
 */
#ifndef APP_UI_X11_WINDOWS_H
#define APP_UI_X11_WINDOWS_H

#include "pipeline/pipeline.h"
#include "ui/x11/keyboard.h"
#include "ui/x11/mouse.h"
#include "ui/x11/placement.h"

enum { TITLE_SIZE = 160 };

struct window {
    char name[48]; /* highgui's */
    char title[TITLE_SIZE];
    Window id, mouse_id;
    struct size size;
};

struct windows {
    Display *display;
    struct keyboard keyboard;
    struct mouse mouse;
    struct borders borders;
    double scale;                   /* 1 at 96 dpi */
    struct arrangement arrangement; /* that they are in; zeroed before the first */
    struct placement placement;
    struct window list[MAX_WINDOWS];
    int count;
    int active;      /* the one with a picture that last had a key or a click */
    bool was_closed; /* by the user: any of them but the panel's */
    bool panel_was_closed;
};

/* The parts of a window. Either may be empty. */
struct window_parts {
    struct size pictures; /* from its top left corner */
    struct rect panel;
};

/* Those that return bool return false after a message. */

/* Open the first window. Close even after a failure. */
bool windows_open(struct windows *windows, Display *display);
void windows_close(struct windows *windows);

/* Open, close and move windows to suit. No key is lost meanwhile. */
bool windows_arrange(struct windows *windows, const struct arrangement *arrangement);

/* The index of the window that shows the result, and of the one that has the open panel. */
int windows_result_index(const struct windows *windows);
int windows_panel_index(const struct windows *windows);

struct window_parts windows_parts(const struct windows *windows, int index);

/* The room that the windows give each pane. Panes that the view lacks get the first one's, as a
 * guess for the first scene of the next view. */
struct pane_sizes windows_pane_sizes(const struct windows *windows);

bool windows_show(struct windows *windows, int index, const struct bitmap *bitmap,
                  const char *title);

/* Put what was shown on screen, and find out whether a window was closed. */
void windows_pump(struct windows *windows);

/* Handle the events that have arrived, up to the next input, and tell which window had it. False
 * when there are no more. */
bool windows_next_input(struct windows *windows, struct input *input, int *index);

#endif
