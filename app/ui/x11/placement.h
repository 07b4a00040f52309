/* Where the windows belong while they are not on the full screen. It keeps what the user has made
 * of them through full screen and the panel; only another view starts afresh. It makes no X calls.
 */
#ifndef APP_UI_X11_PLACEMENT_H
#define APP_UI_X11_PLACEMENT_H

#include "pipeline/scene.h"
#include "ui/draw/layout.h"

/* Beside four tiles, which are too small to hold it, the panel has a window of its own. */
enum { PANEL_WINDOW = MAX_PANES, MAX_WINDOWS };

struct arrangement {
    enum view view;
    int pane_count;
    struct size frame_size;
    bool fullscreen, has_panel;
};

/* Starts zeroed. Rectangles are the windows' insides, on the screen. */
struct placement {
    struct arrangement arrangement; /* that the places are for */
    struct rect places[MAX_WINDOWS];
    /* Where each window was when it was sent to its place. One that is still there has not been
     * moved by the user: the window manager is slow, or has refused. */
    struct rect origins[MAX_WINDOWS];
    /* The places before the panel was opened, and the first window's after that. */
    struct rect before_panel[MAX_PANES], with_panel;
};

int arrangement_window_count(const struct arrangement *arrangement);

/* Say where a window is now, unless that is the full screen. */
void placement_note(struct placement *placement, int index, struct rect found);

/* Work out the places for an arrangement that is not full screen. */
void placement_plan(struct placement *placement, const struct arrangement *wanted,
                    const struct workspace *workspace);

#endif
