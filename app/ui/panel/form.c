#include "ui/panel/form.h"

#include "ui/keys/keys.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 64, TILE_PITCH = TILE_HEIGHT + GAP };

void form_free(struct form *form)
{
    free(form->widgets);
}

static bool make_room(struct form *form, int count)
{
    if (count <= form->capacity)
        return true;
    int capacity = MAX(FIRST_CAPACITY, 2 * count);
    struct widget *widgets = reallocarray(form->widgets, (size_t)capacity, sizeof *widgets);
    if (!widgets)
        return false;
    form->widgets = widgets;
    form->capacity = capacity;
    return true;
}

bool form_copy(struct form *form, const struct form *from)
{
    if (!make_room(form, from->count))
        return false;
    for (form->count = 0; form->count < from->count; form->count++)
        form->widgets[form->count] = from->widgets[form->count];
    return true;
}

static struct widget *next_widget(struct form *form)
{
    if (make_room(form, form->count + 1))
        return &form->widgets[form->count++];
    if (!form->has_failed)
        message_on_screen("cannot show all of the panel: out of memory");
    form->has_failed = true;
    return &form->spare;
}

struct widget *form_place(struct form *form, enum widget_kind kind, struct rect box,
                          const char *label)
{
    struct widget *widget = next_widget(form);
    *widget = (struct widget){.kind = kind, .box = box, .scrolls = form->scrolls};
    g_strlcpy(widget->label, label, sizeof widget->label);
    return widget;
}

struct widget *form_row(struct form *form, enum widget_kind kind, int height, const char *label)
{
    struct rect box = {form->x, form->y, form->width, height};
    form->y += height;
    return form_place(form, kind, box, label);
}

struct rect form_column(const struct form *form, int index, int count, int height)
{
    int left = (form->width + GAP) * index / count,
        right = (form->width + GAP) * (index + 1) / count;
    return (struct rect){form->x + left, form->y, right - left - GAP, height};
}

struct widget *form_heading(struct form *form, const char *label)
{
    form->y += MARGIN;
    struct widget *heading = form_row(form, WIDGET_HEADING, LINE_HEIGHT, label);
    form->y += GAP;
    return heading;
}

struct widget *form_note(struct form *form, struct brush *brush, const char *text)
{
    struct widget *note = form_row(form, WIDGET_NOTE, 0, text);
    note->box.height = brush_paragraph_height(brush, note->label, form->width);
    form->y += note->box.height;
    return note;
}

int form_begin_card(struct form *form, uint32_t colour)
{
    int card = form->count;
    form_row(form, WIDGET_CARD, GAP, "")->colour = colour;
    form->x += PADDING;
    form->width -= 2 * PADDING;
    return card;
}

struct rect form_end_card(struct form *form, int card)
{
    form->x -= PADDING;
    form->width += 2 * PADDING;
    form->y += PADDING;
    struct rect *box = card < form->count ? &form->widgets[card].box : &form->spare.box;
    box->height = form->y - box->y;
    return *box;
}

struct tile_grid form_tile_grid(struct form *form, int count)
{
    int rows = (count + TILE_COLUMNS - 1) / TILE_COLUMNS, top = form->y;
    int first_row = (form->view.y - top) / TILE_PITCH - 1;
    int end_row = (form->view.y + form->view.height - top) / TILE_PITCH + 2;
    form->y += MAX(0, rows * TILE_PITCH - GAP);
    return (struct tile_grid){top, MAX(0, MIN(first_row, rows - 1)) * TILE_COLUMNS,
                              MIN(count, MAX(1, end_row) * TILE_COLUMNS)};
}

struct widget *form_tile(struct form *form, const struct tile_grid *grid, int index,
                         const char *label)
{
    struct rect box = form_column(form, index % TILE_COLUMNS, TILE_COLUMNS, TILE_HEIGHT);
    box.y = grid->top + index / TILE_COLUMNS * TILE_PITCH;
    return form_place(form, WIDGET_TILE, box, label);
}

const struct widget *form_find(const struct form *form, const char *id)
{
    for (int i = 0; *id && i < form->count; i++)
        if (strcmp(form->widgets[i].id, id) == 0)
            return &form->widgets[i];
    return NULL;
}

void widget_name(struct widget *widget, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(widget->id, sizeof widget->id, format, arguments);
    va_end(arguments);
}

void widget_submits(struct widget *widget, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(widget->command, sizeof widget->command, format, arguments);
    va_end(arguments);
    widget->keys[0] = key_name_for(widget->command);
}

void widget_detail(struct widget *widget, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(widget->detail, sizeof widget->detail, format, arguments);
    va_end(arguments);
}

void widget_capitalise(struct widget *widget)
{
    widget->label[0] = g_ascii_toupper(widget->label[0]);
}
