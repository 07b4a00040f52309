/* Where windows and panes go. Arithmetic only. */
#ifndef APP_UI_DRAW_LAYOUT_H
#define APP_UI_DRAW_LAYOUT_H

#include "media/bitmap.h"

/* What a window manager adds around a window. */
struct borders {
    int left, right, top, bottom;
};

/* The part that both cover; it may be empty. */
struct rect rect_intersect(struct rect a, struct rect b);

/* The room for each of 1, 2 or 4 panes on a canvas. */
struct size layout_cell(struct size canvas, int count);

/* Where pane `index` of 1, 2 or 4 shows its picture on a canvas. Neighbours meet in the middle.
 * A picture that was fitted inside its cell already keeps its size. */
struct rect layout_pane(struct size canvas, int count, int index, struct size frame_size);

/* Window `index` of four that tile `area`, borders included. The result is the window's inside. */
struct rect layout_tile(struct rect area, struct borders borders, int index,
                        struct size frame_size);

/* The inside of one window for `count` panes: at their own size, unless too small or too large. */
struct rect layout_window(struct rect area, struct borders borders, int count,
                          struct size frame_size);

#endif
