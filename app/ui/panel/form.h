/* The widgets of one layout, and the place where the next goes: pages add theirs from the top
 * down. Their order is that of painting, and of the Tab key. */
#ifndef APP_UI_PANEL_FORM_H
#define APP_UI_PANEL_FORM_H

#include "base/message.h"
#include "ui/panel/widget.h"

/* Starts zeroed. */
struct form {
    struct widget *widgets;
    int count, capacity;
    struct widget spare; /* stands in for those that there is no memory for */
    bool has_failed;

    struct rect view; /* through which the widgets that scroll are seen */
    int x, y, width;  /* the column that is being filled */
    bool scrolls;     /* whether those that are added now do */
};

void form_free(struct form *form);

/* Only the widgets. False if there is no memory for them. */
bool form_copy(struct form *form, const struct form *from);

/* Never NULL, and valid until the next is added. The first leaves `y` as it is; the second fills
 * the column's width, and moves `y` on. */
struct widget *form_place(struct form *form, enum widget_kind kind, struct rect box,
                          const char *label);
struct widget *form_row(struct form *form, enum widget_kind kind, int height, const char *label);

/* One of `count` equal boxes side by side, at `y`. */
struct rect form_column(const struct form *form, int index, int count, int height);

/* With the space above it that parts two sections. */
struct widget *form_heading(struct form *form, const char *label);
struct widget *form_note(struct form *form, struct brush *brush, const char *text);

/* What is added between these two lies on a card. The first returns what the second needs. */
int form_begin_card(struct form *form, uint32_t colour);
struct rect form_end_card(struct form *form, int card);

/* Tiles in rows. Only those in view, and a row on either side for the keyboard to reach, need be
 * added: a folder may have thousands. */
struct tile_grid {
    int top;
    int first, end;
};
struct tile_grid form_tile_grid(struct form *form, int count);
struct widget *form_tile(struct form *form, const struct tile_grid *grid, int index,
                         const char *label);

/* NULL if there is no control with this id. */
const struct widget *form_find(const struct form *form, const char *id);

/* A widget with an id is a control. widget_submits() also names the command's key. */
void widget_name(struct widget *widget, const char *format, ...) PRINTF_LIKE(2);
void widget_submits(struct widget *widget, const char *format, ...) PRINTF_LIKE(2);
void widget_detail(struct widget *widget, const char *format, ...) PRINTF_LIKE(2);

/* "Noir" for "noir". */
void widget_capitalise(struct widget *widget);

#endif
