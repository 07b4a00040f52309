/* Turns a scene into what a window shows: its panes, with black bars and the overlay. */
#ifndef APP_UI_DRAW_PAINTER_H
#define APP_UI_DRAW_PAINTER_H

#include "pipeline/scene.h"
#include "ui/draw/canvas.h"
#include "ui/draw/overlay.h"

/* Painting allocates only when a window has grown, or a text has changed. */
struct painter {
    struct bitmap picture; /* the result, valid until the next painting or the scene's release */
    struct canvas canvas;
    struct sprite_cache sprites;
    double scale; /* 1 at 96 dpi */
    bool has_font;
};

/* What one window shows. A pane without a frame is black. */
struct painting {
    struct size size; /* of the panes' part */
    const struct scene *scene;
    int first_pane, pane_count;
    const struct bitmap *panel; /* BGR and of the same height, to go at their right; or NULL */
};

void painter_init(struct painter *painter, double scale);
void painter_free(struct painter *painter); /* accepts a zeroed one */

/* These return false after a message. */
bool painter_paint(struct painter *painter, const struct painting *painting,
                   const struct overlay *overlay);
bool painter_paint_page(struct painter *painter, struct size size, const char *heading,
                        const char *text);

/* Where the window has the result, and the button that opens the panel. Either may be empty. */
struct rect painter_result_place(const struct painting *painting);
struct rect painter_button_place(struct painter *painter, struct size size);

/* The window's title: "Source | Sobel - camsieve". Among four, the result's is marked. */
void painter_title(const struct painting *painting, char *title, size_t size);

#endif
