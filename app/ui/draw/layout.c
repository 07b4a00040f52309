#include "ui/draw/layout.h"

#include <sys/param.h>

/* At 96 dpi. A lone window shows small pictures enlarged to this, no window is too narrow for text,
 * and the panel is high enough to be used with little scrolling. */
static const struct size comfortable = {960, 540};
static const struct size smallest = {400, 260};
enum { LEAST_PANEL_HEIGHT = 620 };

struct rect rect_intersect(struct rect a, struct rect b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int right = MIN(a.x + a.width, b.x + b.width), bottom = MIN(a.y + a.height, b.y + b.height);
    return (struct rect){x, y, MAX(right - x, 0), MAX(bottom - y, 0)};
}

static struct size fit(struct size frame_size, struct size room)
{
    int64_t width =
        ((int64_t)frame_size.width * room.height + frame_size.height / 2) / frame_size.height;
    int64_t height =
        ((int64_t)frame_size.height * room.width + frame_size.width / 2) / frame_size.width;
    return (struct size){(int)MAX(MIN(width, room.width), 1),
                         (int)MAX(MIN(height, room.height), 1)};
}

static struct rect centre(struct size size, struct rect area)
{
    return (struct rect){area.x + (area.width - size.width) / 2,
                         area.y + (area.height - size.height) / 2, size.width, size.height};
}

/* Columns and rows. */
static struct size grid_of(int count)
{
    return (struct size){count > 1 ? 2 : 1, count > 2 ? 2 : 1};
}

/* Push a rectangle against the middle of a grid's two cells, along one axis. */
static int meet(int start, int length, int cell, int side)
{
    return start + length / 2 - (cell == 0 ? side : 0);
}

struct size layout_cell(struct size canvas, int count)
{
    struct size grid = grid_of(count);
    return (struct size){MAX(canvas.width / grid.width, 1), MAX(canvas.height / grid.height, 1)};
}

struct rect layout_pane(struct size canvas, int count, int index, struct size frame_size)
{
    struct size grid = grid_of(count);
    struct size cell = layout_cell(canvas, count);
    struct rect pane =
        centre(fit(frame_size, cell), (struct rect){0, 0, canvas.width, canvas.height});
    if (grid.width == 2)
        pane.x = MAX(meet(0, canvas.width, index % 2, pane.width), 0);
    if (grid.height == 2)
        pane.y = MAX(meet(0, canvas.height, index / 2, pane.height), 0);
    return pane;
}

static struct size scaled(struct size size, double scale)
{
    return (struct size){(int)(size.width * scale), (int)(size.height * scale)};
}

static struct size fit_legibly(struct size frame_size, struct size room, double scale)
{
    struct size size = fit(frame_size, room), least = scaled(smallest, scale);
    return (struct size){MAX(size.width, MIN(least.width, room.width)),
                         MAX(size.height, MIN(least.height, room.height))};
}

/* What the borders add to a window. */
static struct size border_size(const struct workspace *workspace)
{
    const struct borders *borders = &workspace->borders;
    return (struct size){borders->left + borders->right, borders->top + borders->bottom};
}

static struct rect largest_window(const struct workspace *workspace)
{
    const struct rect area = workspace->area;
    const struct size border = border_size(workspace);
    return (struct rect){area.x + workspace->borders.left, area.y + workspace->borders.top,
                         area.width - border.width, area.height - border.height};
}

static int height_with_panel(const struct workspace *workspace, int height)
{
    return MIN(MAX(height, (int)(LEAST_PANEL_HEIGHT * workspace->scale)),
               largest_window(workspace).height);
}

struct rect layout_tile(const struct workspace *workspace, int index, struct size frame_size,
                        int panel_px)
{
    const struct size border = border_size(workspace);
    struct rect area = workspace->area;
    if (panel_px)
        area.width -= panel_px + border.width;
    struct size room = {area.width / 2 - border.width, area.height / 2 - border.height};
    struct size size = fit_legibly(frame_size, room, workspace->scale);
    return (struct rect){
        meet(area.x, area.width, index % 2, size.width + border.width) + workspace->borders.left,
        meet(area.y, area.height, index / 2, size.height + border.height) + workspace->borders.top,
        size.width, size.height};
}

struct rect layout_panel_window(const struct workspace *workspace, struct size frame_size,
                                int panel_px)
{
    const struct size border = border_size(workspace);
    const struct rect tile = layout_tile(workspace, 1, frame_size, panel_px);
    const int tiles_height = 2 * tile.height + border.height;
    struct size size = {panel_px, height_with_panel(workspace, tiles_height)};
    if (size.height < tiles_height * 11 / 10) /* edges that nearly meet would look like a slip */
        size.height = tiles_height;
    struct rect window = centre(size, largest_window(workspace));
    window.x = tile.x + tile.width + border.width;
    return window;
}

struct rect layout_window(const struct workspace *workspace, int count, struct size frame_size,
                          int panel_px)
{
    const struct rect largest = largest_window(workspace);
    const struct size grid = grid_of(count);
    const struct size whole = {frame_size.width * grid.width, frame_size.height * grid.height};
    const struct size wanted = scaled(
        (struct size){MAX(whole.width, comfortable.width), MAX(whole.height, comfortable.height)},
        workspace->scale);
    struct size room = {MIN(wanted.width, largest.width), MIN(wanted.height, largest.height)};
    struct rect window = centre(fit_legibly(whole, room, workspace->scale), largest);
    if (panel_px)
        window = centre(rect_size(layout_add_panel(workspace, window, panel_px)), largest);
    return window;
}

/* The nearest start to `wanted` from which `length` lies inside a stretch. */
static int keep_inside(int wanted, int length, int start, int stretch)
{
    return MAX(MIN(wanted, start + stretch - length), start);
}

struct rect layout_add_panel(const struct workspace *workspace, struct rect window, int panel_px)
{
    const struct rect largest = largest_window(workspace);
    int width = MIN(window.width + panel_px, largest.width);
    int picture_height = (int)((int64_t)window.height * (width - panel_px) / window.width);
    int height = height_with_panel(workspace, picture_height);
    return (struct rect){
        keep_inside(window.x, width, largest.x, largest.width),
        keep_inside(window.y + (window.height - height) / 2, height, largest.y, largest.height),
        width, height};
}
