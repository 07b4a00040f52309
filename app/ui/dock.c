#include "ui/dock.h"

#include "base/message.h"

bool dock_update(struct dock *dock, struct size size, const struct scene *scene)
{
    if (!dock->panel)
        dock->panel =
            panel_create(dock->controller, controller_state(dock->controller)->status.save_dir);
    if (!dock->panel)
        return false;
    dock->is_open = true;

    const struct bitmap *bitmap = &dock->canvas.bitmap;
    const bool is_resized = size.width != bitmap->width || size.height != bitmap->height;
    if (is_resized) {
        if (!canvas_shape(&dock->canvas, size, 3)) {
            message("out of memory for the panel; try a smaller window");
            return false;
        }
        panel_resize(dock->panel, size);
    }
    dock->has_changed = panel_update(dock->panel, scene) || is_resized;
    if (dock->has_changed)
        panel_paint(dock->panel, bitmap);
    return true;
}

void dock_close(struct dock *dock)
{
    if (dock->is_open)
        panel_hide(dock->panel);
    canvas_free(&dock->canvas);
    dock->is_open = dock->has_changed = false;
}

void dock_free(struct dock *dock)
{
    panel_free(dock->panel);
    canvas_free(&dock->canvas);
}

bool dock_take_input(struct dock *dock, const struct input *input)
{
    return dock->is_open && panel_take_input(dock->panel, input);
}
