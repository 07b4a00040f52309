/* Where windows and panes go. Arithmetic only. */
#ifndef APP_UI_DRAW_LAYOUT_H
#define APP_UI_DRAW_LAYOUT_H

#include "media/bitmap.h"

#include <stdbool.h>

/* What a window manager adds around a window. */
struct borders {
    int left, right, top, bottom;
};

/* Where windows may go. */
struct workspace {
    struct rect area; /* the part of a monitor that the desktop leaves free */
    struct borders borders;
    double scale; /* 1 at 96 dpi */
};

static inline struct size rect_size(struct rect rect)
{
    return (struct size){rect.width, rect.height};
}

static inline bool size_equal(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

static inline bool rect_equal(struct rect a, struct rect b)
{
    return a.x == b.x && a.y == b.y && size_equal(rect_size(a), rect_size(b));
}

static inline bool rect_contains(struct rect rect, int x, int y)
{
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/* The part that both cover; it may be empty. */
struct rect rect_intersect(struct rect a, struct rect b);

/* The room for each of 1, 2 or 4 panes on a canvas. */
struct size layout_cell(struct size canvas, int count);

/* Where pane `index` of 1, 2 or 4 shows its picture on a canvas. Neighbours meet in the middle.
 * A picture that was fitted inside its cell already keeps its size. */
struct rect layout_pane(struct size canvas, int count, int index, struct size frame_size);

/* The rest give the inside of a window whose borders lie in the workspace too. `panel_px` is the
 * panel's width, or 0 while it is closed. */

/* Window `index` of four tiles, and the panel's window at their right. */
struct rect layout_tile(const struct workspace *workspace, int index, struct size frame_size,
                        int panel_px);
struct rect layout_panel_window(const struct workspace *workspace, struct size frame_size,
                                int panel_px);

/* One window for `count` panes: at their own size, unless that is too small or too large. */
struct rect layout_window(const struct workspace *workspace, int count, struct size frame_size,
                          int panel_px);

/* Such a window with room for the panel at its right. The pictures keep their size and place as
 * far as the workspace allows. */
struct rect layout_add_panel(const struct workspace *workspace, struct rect window, int panel_px);

#endif
