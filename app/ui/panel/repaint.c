#include "ui/panel/repaint.h"

/* The pixels that it may touch. None, if it is scrolled out of view. */
static cairo_rectangle_int_t reach_of(const struct brush *brush, const struct form *form,
                                      const struct widget *widget)
{
    struct rect box = brush_pixels(brush, box_grown(widget->box, FOCUS_REACH));
    int top = box.y, bottom = box.y + box.height;
    if (widget->scrolls) {
        struct rect view = brush_pixels(brush, form->view);
        top = MAX(top, view.y);
        bottom = MIN(bottom, view.y + view.height);
    }
    return (cairo_rectangle_int_t){box.x, top, box.width, MAX(0, bottom - top)};
}

static void add_damage(cairo_region_t *damage, const struct brush *brush, const struct form *form,
                       const struct widget *widget)
{
    cairo_rectangle_int_t reach = reach_of(brush, form, widget);
    if (reach.height)
        cairo_region_union_rectangle(damage, &reach);
}

static cairo_region_t *find_damage(const struct brush *brush, const struct form *form,
                                   const struct form *before)
{
    if (!before || before->count != form->count) {
        cairo_rectangle_int_t all = {0, 0, cairo_image_surface_get_width(brush->surface),
                                     cairo_image_surface_get_height(brush->surface)};
        return cairo_region_create_rectangle(&all);
    }
    cairo_region_t *damage = cairo_region_create();
    for (int i = 0; i < form->count; i++) {
        if (!widget_looks_same(&form->widgets[i], &before->widgets[i])) {
            add_damage(damage, brush, form, &form->widgets[i]);
            add_damage(damage, brush, form, &before->widgets[i]);
        }
    }
    return damage;
}

static void clip_to(cairo_t *cairo, const cairo_region_t *region)
{
    for (int i = 0; i < cairo_region_num_rectangles(region); i++) {
        cairo_rectangle_int_t part;
        cairo_region_get_rectangle(region, i, &part);
        cairo_rectangle(cairo, part.x, part.y, part.width, part.height);
    }
    cairo_clip(cairo);
}

static void paint_within(struct brush *brush, const struct form *form, const cairo_region_t *damage)
{
    cairo_t *cairo = brush->cairo;
    cairo_save(cairo);
    clip_to(cairo, damage);
    brush_fill(brush, box_grown(form->view, MARGIN), 0, COLOUR_PAGE);
    for (const struct widget *widget = form->widgets; widget < form->widgets + form->count;
         widget++) {
        cairo_rectangle_int_t reach = reach_of(brush, form, widget);
        if (!reach.height ||
            cairo_region_contains_rectangle(damage, &reach) == CAIRO_REGION_OVERLAP_OUT)
            continue;
        cairo_save(cairo);
        cairo_rectangle(cairo, reach.x, reach.y, reach.width, reach.height);
        cairo_clip(cairo);
        widget_paint(brush, widget);
        cairo_restore(cairo);
    }
    cairo_restore(cairo);
}

bool repaint(struct brush *brush, const struct form *form, const struct form *before)
{
    cairo_region_t *damage = find_damage(brush, form, before);
    bool has_changed = !cairo_region_is_empty(damage);
    if (has_changed && form->count)
        paint_within(brush, form, damage);
    cairo_region_destroy(damage);
    return has_changed || !before;
}
