/* The keyboard. Until Tab has given a control the focus, nearly all keys keep their bindings. */
#include "ui/panel/shared.h"

#include <X11/keysym.h>
#include <stdlib.h>
#include <string.h>

static bool can_have_focus(const struct widget *widget)
{
    return *widget->id && !widget->is_disabled && widget->kind != WIDGET_SCROLLBAR;
}

/* The next control from an index, which may be -1, going round. NULL if there is none. */
static struct widget *next_control(struct form *form, int from, int direction)
{
    for (int i = 1; i <= form->count; i++) {
        int index = ((from + i * direction) % form->count + form->count) % form->count;
        if (can_have_focus(&form->widgets[index]))
            return &form->widgets[index];
    }
    return NULL;
}

static void move_to(struct panel *panel, const struct widget *control)
{
    if (!control)
        return;
    g_strlcpy(panel->focus, control->id, sizeof panel->focus);
    if (control->scrolls)
        panel_reveal(panel, control->box);
}

/* Only the page loses controls. The focus then goes to the one before, and never to the footer,
 * where another Return would start something. */
static const struct widget *control_before(struct form *form, int index)
{
    index = MIN(index, form->count);
    while (index > 0 && !form->widgets[index - 1].scrolls)
        index--;
    return next_control(form, index, -1);
}

void focus_mark(struct panel *panel)
{
    struct form *form = &panel->form;
    const struct widget *control = form_find(form, panel->focus);
    if (*panel->focus && (!control || !can_have_focus(control)))
        control = control_before(form, panel->focus_index);
    if (control) {
        g_strlcpy(panel->focus, control->id, sizeof panel->focus);
        panel->focus_index = (int)(control - form->widgets);
        form->widgets[panel->focus_index].has_focus = true;
    }
}

static bool share_row(const struct widget *a, const struct widget *b)
{
    return a->scrolls == b->scrolls && a->box.y < b->box.y + b->box.height &&
           b->box.y < a->box.y + a->box.height;
}

/* The control of the next row up or down that is nearest sideways. The bars count as above and
 * below all of the page, however that is scrolled. */
static const struct widget *control_in_next_row(const struct form *form, const struct widget *from,
                                                int direction)
{
    const struct widget *best = NULL;
    int best_distance = 0;
    for (int i = (int)(from - form->widgets) + direction; i >= 0 && i < form->count;
         i += direction) {
        const struct widget *other = &form->widgets[i];
        if (!can_have_focus(other) || share_row(other, from))
            continue;
        if (best && !share_row(other, best))
            break;
        int distance = abs(2 * (other->box.x - from->box.x) + other->box.width - from->box.width);
        if (!best || distance < best_distance) {
            best = other;
            best_distance = distance;
        }
    }
    return best;
}

static void slide_by_key(struct panel *panel, const struct widget *slider, unsigned long key)
{
    const struct range *range = &slider->range;
    double value = key == XK_Home  ? range->minimum
                   : key == XK_End ? range->maximum
                                   : range_nudge(range, slider->value, key == XK_Left ? -1 : 1);
    if (value != slider->value)
        panel_slide(panel, slider, value);
}

static bool use_control(struct panel *panel, const struct widget *control,
                        const struct input *input)
{
    struct form *form = &panel->form;
    bool is_slider = control->kind == WIDGET_SLIDER;
    switch (input->key) {
    case XK_Return:
    case XK_KP_Enter:
    case XK_space:
        if (!is_slider && !input->is_repeat)
            panel_use(panel, control);
        return true;
    case XK_Up:
    case XK_Down:
        move_to(panel, control_in_next_row(form, control, input->key == XK_Up ? -1 : 1));
        return true;
    case XK_Left:
    case XK_Right:
        if (is_slider)
            slide_by_key(panel, control, input->key);
        else
            move_to(panel, next_control(form, panel->focus_index, input->key == XK_Left ? -1 : 1));
        return true;
    case XK_Home:
    case XK_End:
        if (is_slider)
            slide_by_key(panel, control, input->key);
        return is_slider;
    default:
        return false;
    }
}

/* Esc closes the innermost thing, and help lies over all that is here. */
static bool close_innermost(struct panel *panel, const struct input *input)
{
    if (panel->state->help || input->is_repeat)
        return false;
    if (panel->shutter_ns)
        panel->shutter_ns = 0;
    else if (*panel->open_menu)
        field_close_menu(panel);
    else if (panel->page != panel->tab)
        panel_open_page(panel, panel->tab);
    else
        return false;
    return true;
}

bool focus_take(struct panel *panel, const struct input *input)
{
    struct form *form = &panel->form;
    const struct widget *control = form_find(form, panel->focus);
    int page = form->view.height - ROW_HEIGHT;
    switch (input->key) {
    case XK_Tab:
        move_to(panel, next_control(form, control ? panel->focus_index : -1, 1));
        return true;
    case XK_ISO_Left_Tab:
        move_to(panel, next_control(form, control ? panel->focus_index : 0, -1));
        return true;
    case XK_Page_Up:
    case XK_Page_Down:
        panel->scroll += input->key == XK_Page_Up ? -page : page;
        return true;
    case XK_Escape:
        return close_innermost(panel, input);
    default:
        return control && use_control(panel, control, input);
    }
}
