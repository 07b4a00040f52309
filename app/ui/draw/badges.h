/* What the things that float over a picture look like. Each function draws one of them, and returns
 * the pen for sprite_finish(). `scale` is 1 at 96 dpi.
 */
#ifndef APP_UI_DRAW_BADGES_H
#define APP_UI_DRAW_BADGES_H

#include "media/bitmap.h"
#include "ui/draw/pen.h"

/* A text in a dark box, which is at most `room_px` wide. Marks are small and bold. */
cairo_t *badge_text(const char *text, double scale, int room_px);
cairo_t *badge_mark(const char *text, uint32_t colour, double scale);

/* Names the keys of the panel and the help. */
cairo_t *badge_hint(double scale);

/* The button that opens the panel. */
cairo_t *badge_button(bool is_hovered, double scale);

/* A number in a disc. */
cairo_t *badge_countdown(int seconds, int diameter_px);

/* The keys that need none of the `lacking` (see keys.h), small enough to fit the room. */
cairo_t *badge_help(unsigned lacking, double scale, struct size room);

/* A whole window of text, in letters small enough for all of it. */
cairo_t *badge_page(const char *heading, const char *text, double scale, struct size size);

#endif
