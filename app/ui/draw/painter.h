/* Turns a scene into what a window shows: its panes, with black bars and the overlay. */
#ifndef APP_UI_DRAW_PAINTER_H
#define APP_UI_DRAW_PAINTER_H

#include "pipeline/scene.h"
#include "ui/draw/canvas.h"
#include "ui/draw/overlay.h"

/* Painting allocates only when a window has grown. */
struct painter {
    struct bitmap picture; /* the result, valid until the next painting or the scene's release */
    struct canvas canvas;
    struct font *font;
};

/* Which of a scene's panes a window shows. A pane without a frame is black. */
struct pane_range {
    int first, count;
};

/* Both return false after a message. Free the painter in either case. */
bool painter_init(struct painter *painter);
bool painter_paint(struct painter *painter, struct size size, const struct scene *scene,
                   struct pane_range panes, const struct overlay *overlay);
void painter_free(struct painter *painter);

/* The title of the window that shows those panes: "Source | Sobel - camsieve". */
void painter_title(const struct scene *scene, struct pane_range panes, char *title, size_t size);

#endif
