#include "ui/draw/overlay.h"

#include "ui/draw/canvas.h"
#include "ui/keys/keys.h"

#include <string.h>
#include <sys/param.h>

enum { WHITE = 0xffffff, AMBER = 0xffd166, RED = 0xff4040 };
enum { SMALLEST_HELP_PX = 8, HELP_COLUMNS = 2 };

struct pen {
    struct font *font;
    const struct bitmap *canvas;
    int size_px;
};

/* Where a box lies in its area, in halves of the room to spare. */
enum side { START, MIDDLE, END };

static struct pen pen_for(struct font *font, const struct bitmap *canvas)
{
    return (struct pen){font, canvas, MAX(14, MIN(canvas->width / 80, canvas->height / 45) + 5)};
}

static int line_px(const struct pen *pen)
{
    return pen->size_px * 7 / 5;
}

static int padding_px(const struct pen *pen)
{
    return pen->size_px / 2;
}

static int measure(const struct pen *pen, const char *text, size_t length)
{
    return font_measure(pen->font, pen->size_px, text, length);
}

static void write_line(const struct pen *pen, const char *text, size_t length, int x, int top,
                       uint32_t colour)
{
    font_draw(pen->font, pen->size_px, text, length, pen->canvas, x, top + pen->size_px * 21 / 20,
              colour);
}

/* The bytes of `text` that go on its first line: whole words if possible, else whole characters. */
static size_t line_length(const struct pen *pen, const char *text, int room_px)
{
    size_t length = 0, last_space = 0;
    for (int width = 0; text[length] && text[length] != '\n';) {
        size_t bytes = 1;
        while ((text[length + bytes] & 0xc0) == 0x80)
            bytes++;
        if (text[length] == ' ')
            last_space = length;
        width += measure(pen, text + length, bytes);
        if (width > room_px && length > 0)
            return last_space ? last_space : length;
        length += bytes;
    }
    return length;
}

static const char *next_line(const char *text, size_t length)
{
    return text + length + (text[length] == ' ' || text[length] == '\n');
}

/* Shade a box for contents of this size, and return where they go. */
static struct rect draw_box(const struct pen *pen, struct size contents, struct rect area,
                            enum side across, enum side down)
{
    int padding = padding_px(pen);
    struct rect box = {.width = contents.width + 2 * padding, .height = contents.height + padding};
    box.x = area.x + padding + (area.width - 2 * padding - box.width) * (int)across / 2;
    box.y = area.y + padding + (area.height - 2 * padding - box.height) * (int)down / 2;
    bitmap_shade(pen->canvas, box);
    return (struct rect){box.x + padding, box.y + padding / 2, contents.width, contents.height};
}

static int room_in(const struct pen *pen, struct rect area)
{
    return area.width - 4 * padding_px(pen);
}

static struct size measure_text(const struct pen *pen, const char *text, int room_px)
{
    struct size size = {0, 0};
    for (const char *line = text; *line; size.height += line_px(pen)) {
        size_t length = line_length(pen, line, room_px);
        int width = measure(pen, line, length);
        size.width = MAX(size.width, width);
        line = next_line(line, length);
    }
    return size;
}

/* Returns the height that the text has taken from the area. */
static int draw_text(const struct pen *pen, const char *text, uint32_t colour, struct rect area,
                     enum side across, enum side down)
{
    if (!*text)
        return 0;
    int room_px = room_in(pen, area);
    struct size size = measure_text(pen, text, room_px);
    struct rect at = draw_box(pen, size, area, across, down);
    for (const char *line = text; *line; at.y += line_px(pen)) {
        size_t length = line_length(pen, line, room_px);
        write_line(pen, line, length, at.x, at.y, colour);
        line = next_line(line, length);
    }
    return size.height + 2 * padding_px(pen);
}

struct help_table {
    int count, rows;
    int keys_px[HELP_COLUMNS], actions_px[HELP_COLUMNS]; /* the gap after each included */
    struct size size;
};

static struct help_table measure_help(const struct pen *pen)
{
    struct help_table table = {.count = key_help_count()};
    table.rows = (table.count + HELP_COLUMNS - 1) / HELP_COLUMNS;

    for (int i = 0; i < table.count; i++) {
        const struct key_help help = key_help_at(i);
        int column = i / table.rows;
        int keys_px = measure(pen, help.keys, strlen(help.keys)) + pen->size_px;
        int action_px = measure(pen, help.action, strlen(help.action)) + pen->size_px;
        table.keys_px[column] = MAX(table.keys_px[column], keys_px);
        table.actions_px[column] = MAX(table.actions_px[column], action_px);
    }
    table.size = (struct size){-pen->size_px, table.rows * line_px(pen)};
    for (int column = 0; column < HELP_COLUMNS; column++)
        table.size.width += table.keys_px[column] + table.actions_px[column];
    return table;
}

static void draw_help(struct pen pen, struct rect area)
{
    struct help_table table = measure_help(&pen);
    int fitting_px = MIN(pen.size_px * area.width / (table.size.width + 3 * pen.size_px),
                         pen.size_px * area.height / (table.size.height + 2 * pen.size_px));
    if (fitting_px < pen.size_px) {
        pen.size_px = MAX(fitting_px, SMALLEST_HELP_PX);
        table = measure_help(&pen);
    }

    struct rect at = draw_box(&pen, table.size, area, MIDDLE, MIDDLE);
    for (int i = 0; i < table.count; i++) {
        const struct key_help help = key_help_at(i);
        int column = i / table.rows, top = at.y + i % table.rows * line_px(&pen);
        int x = at.x + column * (table.keys_px[0] + table.actions_px[0]);
        write_line(&pen, help.keys, strlen(help.keys), x, top, AMBER);
        write_line(&pen, help.action, strlen(help.action), x + table.keys_px[column], top, WHITE);
    }
}

bool overlay_equal(const struct overlay *a, const struct overlay *b)
{
    return !strcmp(a->waiting, b->waiting) && !strcmp(a->notice, b->notice) &&
           !strcmp(a->rates, b->rates) && !strcmp(a->recording, b->recording) &&
           !strcmp(a->state, b->state) && a->hint == b->hint && a->help == b->help &&
           a->marks_output == b->marks_output;
}

bool overlay_is_blank(const struct overlay *overlay)
{
    return overlay_equal(overlay, &(struct overlay){.marks_output = overlay->marks_output});
}

struct overlay overlay_marks_only(const struct overlay *overlay)
{
    struct overlay marks = *overlay;
    marks.notice[0] = marks.rates[0] = '\0';
    marks.hint = marks.help = false;
    return marks;
}

void overlay_draw(const struct overlay *overlay, struct font *font, const struct bitmap *canvas,
                  bool has_labels)
{
    struct pen pen = pen_for(font, canvas);
    struct rect whole = {0, 0, canvas->width, canvas->height}, corner = whole, above_labels = whole;
    if (has_labels)
        above_labels.height -= line_px(&pen) + 2 * padding_px(&pen);

    corner.y += draw_text(&pen, overlay->recording, RED, corner, END, START);
    corner.y += draw_text(&pen, overlay->state, AMBER, corner, END, START);
    draw_text(&pen, overlay->hint ? "h: help" : "", WHITE, corner, END, START);
    draw_text(&pen, overlay->help ? "" : overlay->rates, WHITE, whole, START, START);
    draw_text(&pen, overlay->notice, WHITE, above_labels, MIDDLE, END);
    if (overlay->help)
        draw_help(pen, whole);
    else
        draw_text(&pen, overlay->waiting, WHITE, whole, MIDDLE, MIDDLE);
}

void overlay_draw_page(const char *heading, const char *text, const char *footer, struct font *font,
                       const struct bitmap *canvas)
{
    struct pen pen = pen_for(font, canvas), large = {font, canvas, pen.size_px * 3 / 2};
    struct rect area = {0, 0, canvas->width, canvas->height};
    bitmap_clear(canvas, area);
    area.height -= draw_text(&pen, footer, AMBER, area, END, END);
    int heading_px = draw_text(&large, heading, RED, area, START, START);

    area = (struct rect){0, heading_px, area.width, area.height - heading_px};
    pen.size_px = large.size_px * 4 / 5;
    while (pen.size_px > SMALLEST_HELP_PX &&
           measure_text(&pen, text, room_in(&pen, area)).height + line_px(&pen) > area.height)
        pen.size_px--;
    area.x = 2 * (padding_px(&large) - padding_px(&pen)); /* in line with the heading */
    area.width -= area.x;
    draw_text(&pen, text, WHITE, area, START, START);
}

void overlay_draw_label(const char *label, bool is_output, struct font *font,
                        const struct bitmap *canvas, struct rect pane)
{
    struct pen pen = pen_for(font, canvas);
    draw_text(&pen, label, WHITE, pane, START, END);
    draw_text(&pen, is_output ? "OUTPUT" : "", WHITE, pane, END, END);
}
