/* The windows on screen: four tiles, or one for the other views and for full screen.
 * highgui makes and paints them; they are placed and heard through Xlib.
 */
#ifndef APP_UI_X11_WINDOWS_H
#define APP_UI_X11_WINDOWS_H

#include "pipeline/pipeline.h"
#include "ui/draw/layout.h"
#include "ui/x11/keyboard.h"

enum { TITLE_SIZE = 160 };

struct window {
    char name[48]; /* highgui's */
    char title[TITLE_SIZE];
    Window id;
    struct size size;
};

struct windows {
    Display *display;
    struct keyboard keyboard;
    struct borders borders;
    struct window list[MAX_PANES];
    int count;
    int active;      /* the one that last had a key */
    bool was_closed; /* by the user, any of them */
};

struct arrangement {
    enum view view;
    bool fullscreen;
    int pane_count;
    struct size frame_size;
};

/* Those that return bool return false after a message. */

/* Open the first window. Close even after a failure. */
bool windows_open(struct windows *windows, Display *display);
void windows_close(struct windows *windows);

/* Open, close and move windows to suit. No key is lost meanwhile. */
bool windows_arrange(struct windows *windows, const struct arrangement *arrangement);

/* The room that the windows give each pane of a view with this many. Panes that the view lacks get
 * the first one's, as a guess for the first scene of the next view. */
struct pane_sizes windows_pane_sizes(const struct windows *windows, int pane_count);

bool windows_show(struct windows *windows, int index, const struct bitmap *bitmap,
                  const char *title);

/* Put what was shown on screen, and find out whether a window was closed. */
void windows_pump(struct windows *windows);

/* Handle the events that have arrived, up to the next key. False when there are no more. */
bool windows_next_key(struct windows *windows, struct key_press *press);

#endif
