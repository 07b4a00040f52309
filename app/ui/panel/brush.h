/* The panel's pixels, and the few shapes that all of it is drawn with. Boxes are in the theme's
 * units, and their edges land on whole pixels. */
#ifndef APP_UI_PANEL_BRUSH_H
#define APP_UI_PANEL_BRUSH_H

#include "media/bitmap.h"
#include "ui/panel/icons.h"
#include "ui/panel/theme.h"

#include <pango/pangocairo.h>

enum { MEASURED_TEXTS = 256 };

/* Starts zeroed. */
struct brush {
    double scale; /* pixels in a unit */
    cairo_surface_t *surface;
    cairo_t *cairo;
    cairo_surface_t *picture; /* a thumbnail on its way to the surface, in Cairo's format */
    PangoLayout *layout;
    PangoFontDescription *fonts[TEXT_STYLE_COUNT];
    struct measured_text {
        unsigned hash;
        int height;
    } measured[MEASURED_TEXTS]; /* since pages are laid out for every frame */
};

/* Leaves the pixels undefined. False if there is no memory for them: text can still be measured,
 * and nothing is drawn. */
bool brush_resize(struct brush *brush, struct size pixels);
void brush_free(struct brush *brush);

/* `to` is BGR. What the surface does not cover is filled with the page's colour. */
void brush_copy_to(const struct brush *brush, const struct bitmap *to);

struct rect brush_pixels(const struct brush *brush, struct rect box);

void brush_fill(struct brush *brush, struct rect box, int radius, uint32_t colour);
void brush_outline(struct brush *brush, struct rect box, int radius, int width, uint32_t colour);
void brush_icon(struct brush *brush, struct rect box, enum icon icon,
                uint32_t colour); /* centred */

/* Covers the box, and loses what sticks out. The picture is BGR. */
void brush_picture(struct brush *brush, struct rect box, int radius, const struct bitmap *picture);

/* Any bytes may be text: none is markup, and those that are not UTF-8 show as a replacement.
 * A line is centred in the box's height, and shortened to its width. Returns the width it took. */
int brush_line(struct brush *brush, struct rect box, const char *text, enum text_style style,
               PangoAlignment alignment, uint32_t colour);
int brush_line_width(struct brush *brush, const char *text, enum text_style style);

/* Small text that wraps, from the box's top. */
void brush_paragraph(struct brush *brush, struct rect box, const char *text, uint32_t colour);
int brush_paragraph_height(struct brush *brush, const char *text, int width);

#endif
