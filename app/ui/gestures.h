/* What the mouse does: it works the panel, presses the button that opens it, and zooms and pans the
 * result. A drag stays with what was pressed.
 */
#ifndef APP_UI_GESTURES_H
#define APP_UI_GESTURES_H

#include "ui/dock.h"
#include "ui/keys/input.h"

/* What the pointer can be on in one window. Any of them may be empty. */
struct pointer_places {
    int window;
    struct rect panel, button, result;
};

enum pointer_part { ON_NOTHING, ON_PANEL, ON_BUTTON, ON_RESULT };

/* Starts zeroed but for the dock. */
struct gestures {
    struct dock *dock;
    enum pointer_part hovered, pressed;
    int window;       /* that it was last in */
    int64_t moved_ns; /* when it last moved there; 0 if it has left */
    int drag_x, drag_y;
    bool is_down, is_panning;

    /* What waits to be sent, in the units of the commands. */
    int zoom_steps;
    double zoom_x, zoom_y, pan_x, pan_y;
};

void gestures_take(struct gestures *gestures, const struct input *input,
                   const struct pointer_places *places);

/* Submit the zoom or the pan that has built up. Call it when the controller is idle, so that none
 * pile up behind a slow chain, and before any other command, so that the order is kept. */
void gestures_flush(struct gestures *gestures);

/* From 0 to 1: it shows while the pointer moves or rests on it, and then fades. */
double gestures_button_opacity(const struct gestures *gestures, int64_t now_ns);

#endif
