#include "ui/draw/painter.h"

#include "base/message.h"
#include "ui/draw/layout.h"

#include <stdio.h>
#include <string.h>

static bool out_of_memory(void)
{
    message("out of memory for the windows; try a smaller --size, or --headless");
    return false;
}

bool painter_init(struct painter *painter)
{
    *painter = (struct painter){0};
    if (!font_open(&painter->font))
        return out_of_memory();
    if (!painter->font)
        message("no font was found, so the windows show no text; install fonts-dejavu-core");
    return true;
}

void painter_free(struct painter *painter)
{
    canvas_free(&painter->canvas);
    font_close(painter->font);
}

static const char *pane_name(const struct scene *scene, int index)
{
    int stage = scene->panes[index].stage;
    bool is_spare = index > 0 && stage == scene->panes[index - 1].stage;
    if (is_spare)
        return "Result";
    return stage == 0 ? "Source" : camsieve_chain_stage_filter(scene->chain, stage)->title;
}

void painter_title(const struct scene *scene, struct pane_range panes, char *title, size_t size)
{
    title[0] = '\0';
    for (int i = 0; i < panes.count; i++) {
        size_t used = strlen(title);
        snprintf(title + used, size - used, "%s%s", pane_name(scene, panes.first + i),
                 i + 1 < panes.count ? " | " : " - camsieve");
    }
}

/* Grey is a third of the work, so the canvas is grey unless something on it is not. */
static int channels_needed(const struct scene *scene, struct pane_range panes,
                           const struct overlay *overlay)
{
    for (int i = panes.first; i < panes.first + panes.count; i++)
        if (scene->panes[i].frame && bitmap_of(scene->panes[i].frame).channels == 3)
            return 3;
    return overlay->recording[0] ? 3 : 1;
}

static bool is_marked_as_output(const struct scene *scene, int index, const struct overlay *overlay)
{
    return overlay->marks_output && scene->pane_count > 1 && index == scene->pane_count - 1;
}

static void paint_panes(struct painter *painter, const struct scene *scene, struct pane_range panes,
                        const struct overlay *overlay)
{
    const struct bitmap *canvas = &painter->canvas.bitmap;
    const struct size size = {canvas->width, canvas->height};
    for (int i = 0; i < panes.count; i++) {
        int index = panes.first + i;
        struct bitmap source = bitmap_of(scene->panes[index].frame);
        struct rect area =
            layout_pane(size, panes.count, i, (struct size){source.width, source.height});
        struct bitmap part = bitmap_part(canvas, area);
        if (panes.count == 1)
            bitmap_clear_around(canvas, area);
        bitmap_copy(&part, &source);
        overlay_draw_label(panes.count > 1 ? pane_name(scene, index) : "",
                           is_marked_as_output(scene, index, overlay), painter->font, canvas, area);
    }
}

/* Whether one pane's frame fills the window, with nothing to be drawn over it. */
static bool needs_no_canvas(struct size size, const struct scene *scene, struct pane_range panes,
                            const struct overlay *overlay)
{
    const camsieve_frame *frame = scene->panes[panes.first].frame;
    return frame && panes.count == 1 && camsieve_frame_width(frame) == size.width &&
           camsieve_frame_height(frame) == size.height && overlay_is_blank(overlay) &&
           !is_marked_as_output(scene, panes.first, overlay);
}

bool painter_paint(struct painter *painter, struct size size, const struct scene *scene,
                   struct pane_range panes, const struct overlay *overlay)
{
    if (needs_no_canvas(size, scene, panes, overlay)) {
        painter->picture = bitmap_of(scene->panes[panes.first].frame);
        return true;
    }
    if (!canvas_shape(&painter->canvas, size, channels_needed(scene, panes, overlay)))
        return out_of_memory();

    painter->picture = painter->canvas.bitmap;
    bool has_frames = scene->panes[panes.first].frame != NULL;
    if (!has_frames || panes.count > 1)
        bitmap_clear(&painter->picture, (struct rect){0, 0, size.width, size.height});
    if (has_frames)
        paint_panes(painter, scene, panes, overlay);
    overlay_draw(overlay, painter->font, &painter->picture, panes.count > 1);
    return true;
}
