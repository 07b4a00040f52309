/* The panel of controls beside the result. It knows nothing of windows: its host gives it a size,
 * input and scenes, and a bitmap to paint. Everything here belongs to the main thread.
 */
#ifndef APP_UI_PANEL_PANEL_H
#define APP_UI_PANEL_PANEL_H

#include "command/controller.h"
#include "media/bitmap.h"
#include "pipeline/scene.h"

struct input;
struct panel;

/* `save_dir` is where photos and recordings go; NULL if that is not known. It and the controller
 * must outlive the panel. NULL after a message. */
struct panel *panel_create(struct controller *controller, const char *save_dir);

/* Commands may still be waiting: their replies do not touch the panel. Accepts NULL. */
void panel_free(struct panel *panel);

/* How many of a window's pixels it takes. `scale` is 1 at 96 dpi. */
int panel_width(struct size window, double scale);

/* `size` is the panel's own, and all in it is scaled to that width. Call it before any input or
 * update. */
void panel_resize(struct panel *panel, struct size size);

/* Places count from the panel's corner. False for a key that it leaves to the usual bindings. */
bool panel_take_input(struct panel *panel, const struct input *input);

/* Call it at each turn of the loop while open. Returns whether it must be painted again. */
bool panel_update(struct panel *panel, const struct scene *scene);

/* Paints all of `to`, which is BGR and of the panel's size. */
void panel_paint(struct panel *panel, const struct bitmap *to);

/* For pane_sizes.thumbnail; 0 by 0 while no thumbnail is on view. */
struct size panel_thumbnail_size(const struct panel *panel);

/* How long the loop may sleep before the next update; -1 for ever. */
int panel_timeout_ms(const struct panel *panel);

/* Seconds until the shutter's timer fires; 0 if it is not running. */
int panel_countdown(const struct panel *panel);

/* It has been closed: stops all work, and cancels the timer. The next update opens it again. */
void panel_hide(struct panel *panel);

#endif
