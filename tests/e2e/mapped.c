/* Makes a camsieve that keeps the file panel.map up to date, so that panel.bats can find the
 * controls whatever the font. Its lines are fields between tabs, in the panel's pixels:
 *
 *   ID  LEFT  MIDDLE_Y  WIDTH  STATES  VALUE  DETAIL
 *
 * LEFT counts back from the panel's right edge, which is the window's. For a slider the place is
 * its track's, and for the scrollbar its thumb's.
 */
#include "ui/panel/shared.h"

#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier) */
bool __real_panel_update(struct panel *panel, const struct scene *scene);
bool __wrap_panel_update(struct panel *panel, const struct scene *scene);

static void print_control(FILE *map, const struct panel *panel, const struct widget *widget)
{
    struct rect view = panel->form.view;
    struct rect box = widget->kind == WIDGET_SLIDER      ? widget_track(widget)
                      : widget->kind == WIDGET_SCROLLBAR ? widget_thumb(widget)
                                                         : widget->box;
    int middle = box.y + box.height / 2;
    bool is_seen = !widget->scrolls || (middle > view.y && middle < view.y + view.height - 1);
    box = brush_pixels(&panel->brush, box);
    fprintf(map, "%s\t%d\t%d\t%d\t%s,%s%s\t%.0f\t%s\n", widget->id, box.x - panel->size.width,
            box.y + box.height / 2, box.width, is_seen ? "seen" : "away",
            widget->is_on ? "on" : "off", widget->has_focus ? ",focus" : "", widget->value,
            widget->detail);
}

bool __wrap_panel_update(struct panel *panel, const struct scene *scene)
{
    bool has_changed = __real_panel_update(panel, scene);
    FILE *map = fopen("panel.map.new", "w");
    if (!map)
        return has_changed;
    for (int i = 0; i < panel->form.count; i++)
        if (*panel->form.widgets[i].id)
            print_control(map, panel, &panel->form.widgets[i]);
    if (fclose(map) == 0)
        rename("panel.map.new", "panel.map");
    return has_changed;
}
/* NOLINTEND(bugprone-reserved-identifier) */
