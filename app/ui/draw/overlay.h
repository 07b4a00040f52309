/* The text that is drawn over the pictures. */
#ifndef APP_UI_DRAW_OVERLAY_H
#define APP_UI_DRAW_OVERLAY_H

#include "ui/draw/font.h"

#include <stdbool.h>

/* An empty text is not shown. Texts may have several lines, and are wrapped to fit. */
struct overlay {
    char waiting[320];  /* middle: why there is no picture */
    char notice[256];   /* bottom */
    char rates[256];    /* top left */
    char recording[32]; /* top right, in red */
    char state[32];     /* below it: paused, sending black */
    bool hint;          /* top right: "h: help" */
    bool marks_output;  /* the result is labelled as the picture that is sent or saved */
    bool help;          /* middle */
};

bool overlay_equal(const struct overlay *a, const struct overlay *b);

/* Whether overlay_draw() would draw nothing. */
bool overlay_is_blank(const struct overlay *overlay);

/* What all windows but the one that has the user's attention show of it. */
struct overlay overlay_marks_only(const struct overlay *overlay);

void overlay_draw(const struct overlay *overlay, struct font *font, const struct bitmap *canvas,
                  bool has_labels);

/* Fill the canvas with a text, in letters small enough for all of it. */
void overlay_draw_page(const char *heading, const char *text, const char *footer, struct font *font,
                       const struct bitmap *canvas);

/* Name a pane, in its bottom left corner. */
void overlay_draw_label(const char *label, bool is_output, struct font *font,
                        const struct bitmap *canvas, struct rect pane);

#endif
