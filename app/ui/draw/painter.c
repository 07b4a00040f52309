#include "ui/draw/painter.h"

#include "base/message.h"
#include "base/module.h"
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
    char problem[MESSAGE_HELD_BYTES];
    *painter = (struct painter){.imgproc = module_load("imgproc", problem, sizeof problem)};
    if (!painter->imgproc) {
        message("cannot paint a window: %s; try --headless", problem);
        return false;
    }
    painter->scaler = painter->imgproc->create_scaler();
    if (!painter->scaler || !font_open(&painter->font))
        return out_of_memory();
    if (!painter->font)
        message("no font was found, so the windows show no text; install fonts-dejavu-core");
    return true;
}

void painter_free(struct painter *painter)
{
    canvas_free(&painter->canvas);
    if (painter->scaler)
        painter->imgproc->destroy_scaler(painter->scaler);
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

static struct bitmap bitmap_of(const camsieve_frame *frame)
{
    return (struct bitmap){camsieve_frame_plane(frame, 0), camsieve_frame_stride(frame, 0),
                           camsieve_frame_width(frame), camsieve_frame_height(frame),
                           camsieve_frame_format(frame) == CAMSIEVE_FORMAT_GREY ? 1 : 3};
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

static bool paint_pane(struct painter *painter, const struct scene *scene, struct pane_range panes,
                       int index, bool marks_output)
{
    const struct bitmap *canvas = &painter->canvas.bitmap;
    struct bitmap source = bitmap_of(scene->panes[panes.first + index].frame);
    struct rect area = layout_pane((struct size){canvas->width, canvas->height}, panes.count, index,
                                   (struct size){source.width, source.height});
    struct bitmap part = bitmap_part(canvas, area);
    if (!painter->imgproc->scale(painter->scaler, &source, &part))
        return false;

    if (panes.count == 1)
        bitmap_clear_around(canvas, area);
    bool is_result = scene->pane_count > 1 && panes.first + index == scene->pane_count - 1;
    overlay_draw_label(panes.count > 1 ? pane_name(scene, panes.first + index) : "",
                       marks_output && is_result, painter->font, canvas, area);
    return true;
}

bool painter_paint(struct painter *painter, struct size size, const struct scene *scene,
                   struct pane_range panes, const struct overlay *overlay)
{
    if (!canvas_shape(&painter->canvas, size, channels_needed(scene, panes, overlay)))
        return out_of_memory();

    bool has_frames = scene->panes[panes.first].frame != NULL;
    if (!has_frames || panes.count > 1)
        bitmap_clear(&painter->canvas.bitmap, (struct rect){0, 0, size.width, size.height});
    for (int i = 0; has_frames && i < panes.count; i++)
        if (!paint_pane(painter, scene, panes, i, overlay->marks_output))
            return out_of_memory();
    overlay_draw(overlay, painter->font, &painter->canvas.bitmap, panes.count > 1);
    return true;
}
