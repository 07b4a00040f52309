/* Shapes and text for Cairo. A failure leaves the pen in Cairo's error state, where it draws
 * nothing; whoever made the pen checks it once, at the end.
 */
#ifndef APP_UI_DRAW_PEN_H
#define APP_UI_DRAW_PEN_H

#include <pango/pangocairo.h>
#include <stdbool.h>
#include <stdint.h>

struct lettering {
    double size_px;
    bool is_bold;
    uint32_t colour;
};

/* The colour is 0xRRGGBB. */
void pen_colour(cairo_t *pen, uint32_t colour, double opacity);

/* Adds it to the path. */
void pen_rounded_box(cairo_t *pen, double x, double y, double width, double height, double radius);

/* Without one, Pango would draw a box for each letter. */
bool pen_has_font(void);

/* Lay out plain text, which need not be valid UTF-8; the caller unrefs the result. If `room_px` is
 * not 0, lines are broken to fit it: between words, and only within a word that is too long for a
 * line of its own. There the break comes after a comma or a slash if it can. */
PangoLayout *pen_lay_out(const char *text, struct lettering style, double room_px);

double pen_text_width(PangoLayout *text);
double pen_text_height(PangoLayout *text);

/* Draw it from its top left corner. */
void pen_show(cairo_t *pen, PangoLayout *text, double x, double y);

#endif
