#include "ui/draw/painter.h"

#include "base/message.h"
#include "ui/draw/badges.h"
#include "ui/draw/layout.h"

#include <stdio.h>
#include <string.h>

static bool out_of_memory(void)
{
    message("out of memory for the windows; try a smaller --size, or --headless");
    return false;
}

void painter_init(struct painter *painter, double scale)
{
    *painter = (struct painter){.scale = scale, .has_font = pen_has_font()};
    if (!painter->has_font)
        message("no font was found, so the windows show no text; install fonts-dejavu-core");
}

void painter_free(struct painter *painter)
{
    canvas_free(&painter->canvas);
    sprite_cache_free(&painter->sprites);
}

static const char *pane_name(const struct scene *scene, int index)
{
    int stage = scene->panes[index].stage;
    bool is_spare = index > 0 && stage == scene->panes[index - 1].stage;
    if (is_spare)
        return "Result";
    return stage == 0 ? "Source" : camsieve_chain_stage_filter(scene->chain, stage)->title;
}

static bool has_result(const struct painting *painting)
{
    return painting->first_pane + painting->pane_count == painting->scene->pane_count;
}

void painter_title(const struct painting *painting, char *title, size_t size)
{
    const bool is_marked = has_result(painting) && painting->first_pane > 0;
    title[0] = '\0';
    for (int i = 0; i < painting->pane_count; i++) {
        size_t used = strlen(title);
        snprintf(title + used, size - used, "%s%s%s",
                 pane_name(painting->scene, painting->first_pane + i), is_marked ? " (output)" : "",
                 i + 1 < painting->pane_count ? " | " : " - camsieve");
    }
}

/* `place` counts the window's own panes. */
static const camsieve_frame *frame_at(const struct painting *painting, int place)
{
    return painting->scene->panes[painting->first_pane + place].frame;
}

static struct rect pane_area(const struct painting *painting, int place)
{
    const struct bitmap source = bitmap_of(frame_at(painting, place));
    return layout_pane(painting->size, painting->pane_count, place,
                       (struct size){source.width, source.height});
}

struct rect painter_result_place(const struct painting *painting)
{
    const int last = painting->pane_count - 1;
    if (!has_result(painting) || !frame_at(painting, last))
        return (struct rect){0};
    return pane_area(painting, last);
}

static struct overlay_target target_on(struct painter *painter, struct bitmap bitmap)
{
    return (struct overlay_target){bitmap, painter->has_font ? &painter->sprites : NULL,
                                   painter->scale, false};
}

struct rect painter_button_place(struct painter *painter, struct size size)
{
    struct overlay_target target = target_on(
        painter, (struct bitmap){.width = size.width, .height = size.height, .channels = 3});
    return overlay_button_place(&target);
}

/* Grey is a third of the work, so the canvas is grey unless something on it is not. */
static int channels_needed(const struct painting *painting, const struct overlay *overlay)
{
    for (int i = 0; i < painting->pane_count; i++)
        if (frame_at(painting, i) && bitmap_of(frame_at(painting, i)).channels == 3)
            return 3;
    return painting->panel || overlay_has_colour(overlay) ? 3 : 1;
}

static bool is_marked_as_output(const struct painting *painting, const struct overlay *overlay)
{
    return overlay->marks_output && painting->scene->pane_count > 1 && has_result(painting);
}

static void paint_panes(struct overlay_target *target, const struct painting *painting,
                        const struct overlay *overlay)
{
    const int count = painting->pane_count;
    for (int i = 0; i < count; i++) {
        struct bitmap source = bitmap_of(frame_at(painting, i));
        struct rect area = pane_area(painting, i);
        struct bitmap part = bitmap_part(&target->bitmap, area);
        if (count == 1)
            bitmap_clear_around(&target->bitmap, area);
        bitmap_copy(&part, &source);
        overlay_draw_label(target, count > 1 ? pane_name(painting->scene, i) : "",
                           i == count - 1 && is_marked_as_output(painting, overlay), area);
    }
}

/* Whether one pane's frame fills the window, with nothing to be drawn over or beside it. */
static bool needs_no_canvas(const struct painting *painting, const struct overlay *overlay)
{
    const camsieve_frame *frame = frame_at(painting, 0);
    return frame && painting->pane_count == 1 && !painting->panel &&
           camsieve_frame_width(frame) == painting->size.width &&
           camsieve_frame_height(frame) == painting->size.height && overlay_is_blank(overlay) &&
           !is_marked_as_output(painting, overlay);
}

bool painter_paint(struct painter *painter, const struct painting *painting,
                   const struct overlay *overlay)
{
    if (needs_no_canvas(painting, overlay)) {
        painter->picture = bitmap_of(frame_at(painting, 0));
        return true;
    }
    const struct rect panes = {0, 0, painting->size.width, painting->size.height};
    const int panel_px = painting->panel ? painting->panel->width : 0;
    if (!canvas_shape(&painter->canvas, (struct size){panes.width + panel_px, panes.height},
                      channels_needed(painting, overlay)))
        return out_of_memory();
    painter->picture = painter->canvas.bitmap;
    if (painting->panel) {
        struct bitmap beside =
            bitmap_part(&painter->picture, (struct rect){panes.width, 0, panel_px, panes.height});
        bitmap_copy(&beside, painting->panel);
    }

    struct overlay_target target = target_on(painter, bitmap_part(&painter->picture, panes));
    const bool has_frames = frame_at(painting, 0) != NULL;
    if (!has_frames || painting->pane_count > 1)
        bitmap_clear(&target.bitmap, panes);
    if (has_frames)
        paint_panes(&target, painting, overlay);
    overlay_draw(&target, overlay, painter_result_place(painting),
                 painting->pane_count > 1 || is_marked_as_output(painting, overlay));
    return !target.has_failed || out_of_memory();
}

bool painter_paint_page(struct painter *painter, struct size size, const char *heading,
                        const char *text)
{
    struct sprite page = {0};
    if (!canvas_shape(&painter->canvas, size, 3) ||
        !sprite_finish(&page, badge_page(heading, text, painter->scale, size), 3))
        return out_of_memory();
    painter->picture = painter->canvas.bitmap;
    bitmap_copy(&painter->picture, &page.added); /* it is opaque */
    sprite_free(&page);
    return true;
}
