/* The panel as the windows host it: made when it is first opened, idle while it is closed, and
 * painted only when it has changed.
 */
#ifndef APP_UI_DOCK_H
#define APP_UI_DOCK_H

#include "ui/draw/canvas.h"
#include "ui/panel/panel.h"

/* Starts zeroed but for the controller. */
struct dock {
    struct controller *controller;
    struct panel *panel;
    struct canvas canvas; /* as the panel was last painted */
    bool is_open;
    bool has_changed; /* in the last update */
};

/* Open the panel if need be, and bring its canvas up to date. False after a message. */
bool dock_update(struct dock *dock, struct size size, const struct scene *scene);
void dock_close(struct dock *dock);
void dock_free(struct dock *dock);

/* As panel_take_input(), but false while the panel is closed. */
bool dock_take_input(struct dock *dock, const struct input *input);

#endif
