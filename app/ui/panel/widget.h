/* One thing on the panel, as plain data: how it looks, and what using it does. Widgets are made
 * anew from the run's state at each update, so none has a state of its own to fall behind. */
#ifndef APP_UI_PANEL_WIDGET_H
#define APP_UI_PANEL_WIDGET_H

#include "ui/panel/brush.h"
#include "ui/panel/range.h"

struct panel;

enum widget_kind {
    WIDGET_BAND,    /* a rectangle of its colour */
    WIDGET_CARD,    /* likewise, with round corners */
    WIDGET_HEADING, /* of a section */
    WIDGET_TITLE,   /* of a page */
    WIDGET_LABEL,   /* of the controls below or beside it */
    WIDGET_NOTE,    /* a paragraph */

    WIDGET_TAB,
    WIDGET_BUTTON,      /* an icon, a label or both */
    WIDGET_ICON_BUTTON, /* flat until it is pointed at */
    WIDGET_CHOICE,      /* an icon above a label */
    WIDGET_SWITCH,      /* its detail is a mark, such as "In use" */
    WIDGET_SLIDER,      /* its detail, if any, stands in for the value */
    WIDGET_SWATCH,
    WIDGET_TILE,    /* a picture, or else an icon, above a label */
    WIDGET_MENU,    /* a label and, as its detail, what is chosen */
    WIDGET_OPTION,  /* a row of a list, checked if it is on */
    WIDGET_ENTRY,   /* a label above a paragraph of detail */
    WIDGET_ROUND,   /* an icon in a circle, above a label */
    WIDGET_SHUTTER, /* its detail is the countdown */
    WIDGET_SCROLLBAR,
    WIDGET_KIND_COUNT,
};

enum { WIDGET_ID_SIZE = 96, WIDGET_TEXT_SIZE = 576 };

struct widget {
    enum widget_kind kind;
    char
        id[WIDGET_ID_SIZE]; /* the same from one update to the next; empty unless it is a control */
    struct rect box;
    bool scrolls;

    char label[WIDGET_TEXT_SIZE], detail[WIDGET_TEXT_SIZE];
    const char *keys[2]; /* from key_name_for(); either may be NULL */
    enum icon icon;
    uint32_t colour;       /* of a band, card or swatch; else 0, or in place of the usual ink */
    struct bitmap picture; /* borrowed until the update ends; may be zeroed */
    unsigned picture_version;
    struct range range; /* of a slider or the scrollbar */
    double value;
    bool is_on, is_disabled, is_hovered, is_pressed, has_focus;

    /* Using it calls `act`, or without that submits `command`. A slider appends its value. */
    char command[WIDGET_TEXT_SIZE];
    void (*act)(struct panel *panel, const struct widget *widget);
    int number; /* for `act` */
};

static inline struct rect box_grown(struct rect box, int by)
{
    return (struct rect){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

/* It stays within FOCUS_REACH of its box. */
void widget_paint(struct brush *brush, const struct widget *widget);
bool widget_looks_same(const struct widget *a, const struct widget *b);

/* The line along which the middle of a slider's knob moves, as high as the pointer can take it. */
struct rect widget_track(const struct widget *slider);
struct rect widget_thumb(const struct widget *scrollbar);

#endif
