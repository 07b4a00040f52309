#include "ui/x11/placement.h"

#include "ui/panel/panel.h"

#include <string.h>

int arrangement_window_count(const struct arrangement *arrangement)
{
    if (arrangement->view != VIEW_WINDOWS || arrangement->fullscreen)
        return 1;
    return arrangement->has_panel ? MAX_WINDOWS : MAX_PANES;
}

void placement_note(struct placement *placement, int index, struct rect found)
{
    if (!rect_equal(found, placement->origins[index]))
        placement->places[index] = found;
}

static int widest_panel(const struct workspace *workspace)
{
    return panel_width(rect_size(workspace->area), workspace->scale);
}

/* The panel's width depends on its window's size, so that size is guessed first. */
static int panel_width_beside(const struct workspace *workspace, struct rect window)
{
    struct rect guess = layout_add_panel(workspace, window, widest_panel(workspace));
    return panel_width(rect_size(guess), workspace->scale);
}

static void start_afresh(struct placement *placement, const struct arrangement *wanted,
                         const struct workspace *workspace)
{
    if (wanted->view != VIEW_WINDOWS) {
        struct rect window = layout_window(workspace, wanted->pane_count, wanted->frame_size, 0);
        if (wanted->has_panel)
            window = layout_window(workspace, wanted->pane_count, wanted->frame_size,
                                   panel_width_beside(workspace, window));
        placement->places[0] = window;
        return;
    }
    int panel_px = wanted->has_panel ? widest_panel(workspace) : 0;
    for (int i = 0; i < MAX_PANES; i++)
        placement->places[i] = layout_tile(workspace, i, wanted->frame_size, panel_px);
    if (wanted->has_panel)
        placement->places[PANEL_WINDOW] =
            layout_panel_window(workspace, wanted->frame_size, panel_px);
}

static void open_panel(struct placement *placement, const struct arrangement *wanted,
                       const struct workspace *workspace)
{
    memcpy(placement->before_panel, placement->places, sizeof placement->before_panel);
    if (wanted->view == VIEW_WINDOWS)
        start_afresh(placement, wanted, workspace);
    else
        placement->places[0] = layout_add_panel(
            workspace, placement->places[0], panel_width_beside(workspace, placement->places[0]));
    placement->with_panel = placement->places[0];
}

static void close_panel(struct placement *placement, const struct workspace *workspace)
{
    const struct rect now = placement->places[0], opened = placement->with_panel;
    if (placement->arrangement.view == VIEW_WINDOWS) {
        memcpy(placement->places, placement->before_panel, sizeof placement->before_panel);
    } else if (size_equal(rect_size(now), rect_size(opened))) {
        placement->places[0] = placement->before_panel[0];
        placement->places[0].x += now.x - opened.x;
        placement->places[0].y += now.y - opened.y;
    } else {
        placement->places[0].width -= panel_width(rect_size(now), workspace->scale);
    }
}

void placement_plan(struct placement *placement, const struct arrangement *wanted,
                    const struct workspace *workspace)
{
    struct arrangement *now = &placement->arrangement;
    if (wanted->view != now->view || !size_equal(wanted->frame_size, now->frame_size)) {
        /* As if the panel had been opened afterwards, so that closing it gives the usual places. */
        *now = *wanted;
        now->has_panel = false;
        start_afresh(placement, now, workspace);
        memcpy(placement->before_panel, placement->places, sizeof placement->before_panel);
        start_afresh(placement, wanted, workspace);
        placement->with_panel = placement->places[0];
    } else if (wanted->has_panel && !now->has_panel) {
        open_panel(placement, wanted, workspace);
    } else if (!wanted->has_panel && now->has_panel) {
        close_panel(placement, workspace);
    }
    *now = *wanted;
}
