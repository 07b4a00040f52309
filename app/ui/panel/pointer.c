/* The mouse: pointing, clicking, dragging and the wheel. */
#include "ui/panel/shared.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WHEEL_STEP = 60 };

static bool contains(struct rect box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* A click on a slider's label must not move it. */
static struct rect target_of(const struct widget *widget)
{
    if (widget->kind != WIDGET_SLIDER)
        return widget->box;
    struct rect track = widget_track(widget);
    return (struct rect){widget->box.x, track.y, widget->box.width, track.height};
}

static struct widget *control_under(struct panel *panel)
{
    const struct pointer *pointer = &panel->pointer;
    bool is_in_view = contains(panel->form.view, pointer->x, pointer->y);
    for (int i = panel->form.count - 1; pointer->is_inside && i >= 0; i--) {
        struct widget *widget = &panel->form.widgets[i];
        if (*widget->id && !widget->is_disabled && (is_in_view || !widget->scrolls) &&
            contains(target_of(widget), pointer->x, pointer->y))
            return widget;
    }
    return NULL;
}

static bool is_dragged(const struct widget *widget)
{
    return widget->kind == WIDGET_SLIDER || widget->kind == WIDGET_SCROLLBAR;
}

void pointer_mark(struct panel *panel)
{
    struct widget *under = control_under(panel), *pressed = &panel->pointer.pressed;
    /* A key or the socket may take the stage away, and another may then have its number. */
    const struct widget *found = form_find(&panel->form, pressed->id);
    if (!found || found->is_disabled || strcmp(found->command, pressed->command) != 0)
        pressed->id[0] = '\0';

    if (!*pressed->id) {
        if (under)
            under->is_hovered = true;
    } else if (found == under || is_dragged(pressed)) {
        struct widget *held = &panel->form.widgets[found - panel->form.widgets];
        held->is_hovered = held->is_pressed = true;
    }
}

static void drag(struct panel *panel)
{
    struct pointer *pointer = &panel->pointer;
    struct widget *held = &pointer->pressed;
    if (held->kind == WIDGET_SCROLLBAR) {
        int travel = MAX(1, held->box.height - widget_thumb(held).height);
        double share = (double)(pointer->y - pointer->grip - held->box.y) / travel;
        panel->scroll = (int)range_value(&held->range, share);
        return;
    }
    struct rect track = widget_track(held);
    double share = (double)(pointer->x - pointer->grip - track.x) / track.width;
    double value = range_value(&held->range, share);
    if (value != held->value)
        panel_slide(panel, held, value);
    held->value = value;
}

/* A knob or a thumb stays where it is when it is taken. Beside it, it comes to the pointer. */
static void begin_drag(struct panel *panel)
{
    struct pointer *pointer = &panel->pointer;
    const struct widget *held = &pointer->pressed;
    if (held->kind == WIDGET_SCROLLBAR) {
        struct rect thumb = widget_thumb(held);
        pointer->grip = pointer->y - thumb.y;
        if (contains(thumb, pointer->x, pointer->y))
            return;
        pointer->grip = thumb.height / 2;
    } else {
        struct rect track = widget_track(held);
        pointer->grip = pointer->x - track.x -
                        (int)lround(range_share(&held->range, held->value) * track.width);
        if (abs(pointer->grip) <= KNOB_RADIUS)
            return;
        pointer->grip = 0;
    }
    drag(panel);
}

/* People double-click anything. The second click must not land on what the first has put there: a
 * folder's file, a panel that has opened or moved, or a button that now does the opposite. */
static bool is_same_control(const struct widget *a, const struct widget *b)
{
    return strcmp(a->id, b->id) == 0 && strcmp(a->command, b->command) == 0;
}

static void press(struct panel *panel, bool is_repeat)
{
    struct pointer *pointer = &panel->pointer;
    const struct widget *control = control_under(panel);
    panel->focus[0] = '\0';
    if (!is_repeat)
        pointer->clicked = control ? *control : (struct widget){0};
    if (!control || !is_same_control(control, &pointer->clicked))
        return;
    pointer->pressed = *control;
    if (is_dragged(control))
        begin_drag(panel);
}

static void release(struct panel *panel)
{
    struct pointer *pointer = &panel->pointer;
    const struct widget *control = control_under(panel);
    if (control && !is_dragged(control) && strcmp(control->id, pointer->pressed.id) == 0)
        panel_use(panel, control);
    pointer->pressed.id[0] = '\0';
}

void pointer_take(struct panel *panel, const struct input *input)
{
    struct pointer *pointer = &panel->pointer;
    int last_x = pointer->x, last_y = pointer->y;
    pointer->is_inside = input->kind != INPUT_LEAVE;
    pointer->x = (int)floor(input->x / panel->brush.scale);
    pointer->y = (int)floor(input->y / panel->brush.scale);

    bool is_held = *pointer->pressed.id;
    bool has_moved =
        pointer->pressed.kind == WIDGET_SLIDER ? pointer->x != last_x : pointer->y != last_y;
    if (is_held && is_dragged(&pointer->pressed) && has_moved)
        drag(panel);
    if (input->kind == INPUT_PRESS)
        press(panel, input->is_repeat);
    else if (input->kind == INPUT_RELEASE)
        release(panel);
    else if (input->kind == INPUT_WHEEL && !is_held)
        panel->scroll -= input->wheel * WHEEL_STEP;
}
