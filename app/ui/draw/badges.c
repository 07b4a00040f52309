#include "ui/draw/badges.h"

#include "ui/draw/colours.h"
#include "ui/draw/sprite.h"
#include "ui/keys/keys.h"

#include <math.h>
#include <stdio.h>

/* At 96 dpi. */
enum { TEXT_PX = 14, MARK_PX = 12, KEY_PX = 12, KEY_HEIGHT = 20, RADIUS = 8, GAP = 8 };
enum { PADDING_ACROSS = 12, PADDING_DOWN = 6 };

#define BOX_OPACITY 0.88

static cairo_t *begin_box(double width, double height, uint32_t colour, double scale)
{
    cairo_t *pen = sprite_begin(width, height);
    pen_rounded_box(pen, 0, 0, ceil(width), ceil(height), MIN(RADIUS * scale, height / 2));
    pen_colour(pen, colour, BOX_OPACITY);
    cairo_fill(pen);
    return pen;
}

static cairo_t *boxed(const char *text, struct lettering style, double scale, int room_px)
{
    const double across = PADDING_ACROSS * scale, down = PADDING_DOWN * scale;
    PangoLayout *layout = pen_lay_out(text, style, room_px ? MAX(room_px - 2 * across, 1) : 0);
    cairo_t *pen = begin_box(pen_text_width(layout) + 2 * across,
                             pen_text_height(layout) + 2 * down, COLOUR_BAR, scale);
    pen_show(pen, layout, across, down);
    g_object_unref(layout);
    return pen;
}

cairo_t *badge_text(const char *text, double scale, int room_px)
{
    return boxed(text, (struct lettering){TEXT_PX * scale, false, COLOUR_TEXT}, scale,
                 MAX(room_px, 1));
}

cairo_t *badge_mark(const char *text, uint32_t colour, double scale)
{
    return boxed(text, (struct lettering){MARK_PX * scale, true, colour}, scale, 0);
}

/* ---- Keys with their actions. Each of these returns the width that it takes from x, on a line
 * whose middle is at y. Without a pen it only measures. ---- */

static double put_key(cairo_t *pen, const char *key, double x, double y, double scale)
{
    PangoLayout *name =
        pen_lay_out(key, (struct lettering){KEY_PX * scale, true, COLOUR_ACCENT}, 0);
    const double height = round(KEY_HEIGHT * scale);
    const double width = round(MAX(pen_text_width(name) + 10 * scale, height));
    if (pen) {
        const double line = MAX(round(scale), 1);
        pen_rounded_box(pen, round(x) + line / 2, round(y - height / 2) + line / 2, width - line,
                        height - line, 4 * scale);
        pen_colour(pen, COLOUR_CARD, 1);
        cairo_fill_preserve(pen);
        pen_colour(pen, COLOUR_TRACK, 1);
        cairo_set_line_width(pen, line);
        cairo_stroke(pen);
        pen_show(pen, name, round(x) + (width - pen_text_width(name)) / 2,
                 y - pen_text_height(name) / 2);
    }
    g_object_unref(name);
    return width;
}

/* The names have spaces between them. */
static double put_keys(cairo_t *pen, const char *keys, double x, double y, double scale)
{
    char **names = g_strsplit(keys, " ", -1);
    double width = 0;
    for (char **name = names; *name; name++)
        width += put_key(pen, *name, x + width, y, scale) + (name[1] ? 3 * scale : 0);
    g_strfreev(names);
    return width;
}

static double put_words(cairo_t *pen, const char *text, double x, double y, double scale)
{
    PangoLayout *words =
        pen_lay_out(text, (struct lettering){TEXT_PX * scale, false, COLOUR_TEXT}, 0);
    const double width = pen_text_width(words);
    if (pen)
        pen_show(pen, words, x, y - pen_text_height(words) / 2);
    g_object_unref(words);
    return width;
}

static double put_offer(cairo_t *pen, const char *command, const char *action, double x, double y,
                        double scale)
{
    double width = put_key(pen, key_name_for(command), x, y, scale) + GAP * scale;
    return width + put_words(pen, action, x + width, y, scale) + PADDING_ACROSS * scale;
}

static double put_hint(cairo_t *pen, double y, double scale)
{
    double x = 4 * scale;
    x += put_offer(pen, "toggle panel", "Controls", x, y, scale);
    return x + put_offer(pen, "toggle help", "Help", x, y, scale);
}

cairo_t *badge_hint(double scale)
{
    const double height = (KEY_HEIGHT + 8) * scale;
    cairo_t *pen = begin_box(put_hint(NULL, 0, scale), height, COLOUR_BAR, scale);
    put_hint(pen, height / 2, scale);
    return pen;
}

cairo_t *badge_button(bool is_hovered, double scale)
{
    const double height = 40 * scale, y = height / 2, words_x = 30 * scale;
    const double key_x = words_x + put_words(NULL, "Controls", 0, 0, scale) + GAP * scale;
    const char *key = key_name_for("toggle panel");
    const double width = key_x + put_key(NULL, key, 0, 0, scale) + 10 * scale;
    cairo_t *pen = begin_box(width, height, is_hovered ? COLOUR_HOVER : COLOUR_BAR, scale);

    /* It points the way that the panel opens. */
    cairo_move_to(pen, 19 * scale, y - 5 * scale);
    cairo_line_to(pen, 14 * scale, y);
    cairo_line_to(pen, 19 * scale, y + 5 * scale);
    cairo_set_line_width(pen, 1.75 * scale);
    cairo_set_line_cap(pen, CAIRO_LINE_CAP_ROUND);
    pen_colour(pen, COLOUR_TEXT, 1);
    cairo_stroke(pen);
    put_words(pen, "Controls", words_x, y, scale);
    put_key(pen, key, key_x, y, scale);
    return pen;
}

cairo_t *badge_countdown(int seconds, int diameter_px)
{
    const double radius = diameter_px / 2.0, ring = radius / 24;
    cairo_t *pen = sprite_begin(diameter_px, diameter_px);
    cairo_arc(pen, radius, radius, radius - ring, 0, 2 * G_PI);
    pen_colour(pen, COLOUR_BAR, 0.6);
    cairo_fill_preserve(pen);
    pen_colour(pen, COLOUR_ACCENT, 1);
    cairo_set_line_width(pen, ring);
    cairo_stroke(pen);

    char number[16];
    snprintf(number, sizeof number, "%d", seconds);
    PangoLayout *text = pen_lay_out(number, (struct lettering){radius, true, COLOUR_TEXT}, 0);
    pen_show(pen, text, radius - pen_text_width(text) / 2, radius - pen_text_height(text) / 2);
    g_object_unref(text);
    return pen;
}

/* ---- The help ---- */

enum { MAX_HELP_LINES = 32, MAX_HELP_COLUMNS = 3, HELP_LINE = 26, HELP_PADDING = 14 };

/* Its measures are those at 96 dpi. */
struct help_table {
    struct help_line {
        struct key_help help;
        double keys_width, action_width;
    } lines[MAX_HELP_LINES];
    int count, rows;
    double keys_x[MAX_HELP_COLUMNS], action_x[MAX_HELP_COLUMNS];
    double width, height;
};

static void collect_help(struct help_table *table, unsigned lacking)
{
    table->count = 0;
    for (int i = 0; i < key_help_count() && table->count < MAX_HELP_LINES; i++) {
        const struct key_help help = key_help_at(i);
        if (!(help.needs & lacking))
            table->lines[table->count++] = (struct help_line){
                help, put_keys(NULL, help.keys, 0, 0, 1), put_words(NULL, help.action, 0, 0, 1)};
    }
}

/* Returns the largest scale at which the table then fits the room. */
static double arrange_help(struct help_table *table, int columns, struct size room)
{
    table->rows = MAX((table->count + columns - 1) / columns, 1);
    table->height = table->rows * HELP_LINE + 2 * HELP_PADDING;
    double x = HELP_PADDING;
    for (int column = 0; column < columns; column++) {
        double keys_width = 0, action_width = 0;
        for (int i = column * table->rows; i < MIN((column + 1) * table->rows, table->count); i++) {
            keys_width = MAX(keys_width, table->lines[i].keys_width);
            action_width = MAX(action_width, table->lines[i].action_width);
        }
        table->keys_x[column] = x;
        table->action_x[column] = x + keys_width + PADDING_ACROSS;
        table->width = table->action_x[column] + action_width + HELP_PADDING + GAP;
        x = table->width + GAP;
    }
    return MIN(room.width / table->width, room.height / table->height);
}

cairo_t *badge_help(unsigned lacking, double scale, struct size room)
{
    static const int choices[] = {2, 1, MAX_HELP_COLUMNS}; /* of columns, the best-looking first */
    struct help_table table = {0};
    collect_help(&table, lacking);
    int columns = choices[0];
    double best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && best < scale; i++) {
        double fitting = arrange_help(&table, choices[i], room);
        if (fitting > best) {
            best = fitting;
            columns = choices[i];
        }
    }
    arrange_help(&table, columns, room);
    scale = CLAMP(best, 0.1, scale);

    cairo_t *pen =
        begin_box(floor(table.width * scale), floor(table.height * scale), COLOUR_BAR, scale);
    for (int i = 0; i < table.count; i++) {
        const int column = i / table.rows, row = i % table.rows;
        const double y = (HELP_PADDING + (row + 0.5) * HELP_LINE) * scale;
        put_keys(pen, table.lines[i].help.keys, table.keys_x[column] * scale, y, scale);
        put_words(pen, table.lines[i].help.action, table.action_x[column] * scale, y, scale);
    }
    return pen;
}

/* ---- A page ---- */

cairo_t *badge_page(const char *heading, const char *text, double scale, struct size size)
{
    enum { MARGIN = 28, HEADING_PX = 22, LARGEST_PX = 16, SMALLEST_PX = 7 };
    const double margin = MARGIN * scale, room_px = MAX(size.width - 2 * margin, 1);
    cairo_t *pen = sprite_begin(size.width, size.height);
    pen_colour(pen, COLOUR_BAR, 1);
    cairo_paint(pen);

    PangoLayout *layout =
        pen_lay_out(heading, (struct lettering){HEADING_PX * scale, true, COLOUR_LIVE}, room_px);
    pen_show(pen, layout, margin, margin);
    const double top = margin + pen_text_height(layout) + 2 * GAP * scale;
    const double footer_y = size.height - margin;
    for (int size_px = LARGEST_PX; size_px >= SMALLEST_PX; size_px--) {
        g_object_unref(layout);
        layout =
            pen_lay_out(text, (struct lettering){size_px * scale, false, COLOUR_TEXT}, room_px);
        if (top + pen_text_height(layout) <= footer_y - KEY_HEIGHT * scale)
            break;
    }
    pen_show(pen, layout, margin, top);
    g_object_unref(layout);
    put_offer(pen, "back", "Close this window", margin, footer_y, scale);
    return pen;
}
