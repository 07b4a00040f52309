#include "ui/draw/layout.h"

#include <sys/param.h>

/* A lone window shows small pictures enlarged to this, and no window is too narrow for text. */
static const struct size comfortable = {960, 540};
static const struct size smallest = {400, 260};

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

static struct size fit_legibly(struct size frame_size, struct size room)
{
    struct size size = fit(frame_size, room);
    return (struct size){MAX(size.width, MIN(smallest.width, room.width)),
                         MAX(size.height, MIN(smallest.height, room.height))};
}

struct rect layout_tile(struct rect area, struct borders borders, int index, struct size frame_size)
{
    int across = borders.left + borders.right, down = borders.top + borders.bottom;
    struct size size =
        fit_legibly(frame_size, (struct size){area.width / 2 - across, area.height / 2 - down});
    return (struct rect){meet(area.x, area.width, index % 2, size.width + across) + borders.left,
                         meet(area.y, area.height, index / 2, size.height + down) + borders.top,
                         size.width, size.height};
}

struct rect layout_window(struct rect area, struct borders borders, int count,
                          struct size frame_size)
{
    struct rect inside = {area.x + borders.left, area.y + borders.top,
                          area.width - borders.left - borders.right,
                          area.height - borders.top - borders.bottom};
    struct size grid = grid_of(count);
    struct size whole = {frame_size.width * grid.width, frame_size.height * grid.height};
    struct size room = {MIN(MAX(whole.width, comfortable.width), inside.width),
                        MIN(MAX(whole.height, comfortable.height), inside.height)};
    return centre(fit_legibly(whole, room), inside);
}
