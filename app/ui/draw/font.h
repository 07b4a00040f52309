/* UTF-8 text in the system's sans-serif font. Glyphs are rendered once and kept. */
#ifndef APP_UI_DRAW_FONT_H
#define APP_UI_DRAW_FONT_H

#include "media/bitmap.h"

#include <stdbool.h>

struct font;

/* False if memory ran out. *font is NULL then, and also if the system has no font: the other calls
 * accept that, and draw nothing. */
bool font_open(struct font **font);
void font_close(struct font *font);

/* The width of the first `length` bytes of a text, in letters of `size_px`. */
int font_measure(struct font *font, int size_px, const char *text, size_t length);

/* Draw them in the colour 0xRRGGBB, from x along the baseline y, clipped to the bitmap. */
void font_draw(struct font *font, int size_px, const char *text, size_t length,
               const struct bitmap *bitmap, int x, int y, uint32_t colour);

#endif
