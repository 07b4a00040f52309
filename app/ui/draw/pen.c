#include "ui/draw/pen.h"

#include <math.h>
#include <string.h>

#define FONT "sans-serif"

void pen_colour(cairo_t *pen, uint32_t colour, double opacity)
{
    cairo_set_source_rgba(pen, (colour >> 16 & 255) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, opacity);
}

void pen_rounded_box(cairo_t *pen, double x, double y, double width, double height, double radius)
{
    cairo_new_sub_path(pen);
    cairo_arc(pen, x + width - radius, y + radius, radius, -G_PI_2, 0);
    cairo_arc(pen, x + width - radius, y + height - radius, radius, 0, G_PI_2);
    cairo_arc(pen, x + radius, y + height - radius, radius, G_PI_2, G_PI);
    cairo_arc(pen, x + radius, y + radius, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(pen);
}

bool pen_has_font(void)
{
    PangoFontMap *fonts = pango_cairo_font_map_get_default();
    PangoContext *context = pango_font_map_create_context(fonts);
    PangoFontDescription *wanted = pango_font_description_from_string(FONT " 10");
    PangoFont *font = pango_font_map_load_font(fonts, context, wanted);
    pango_font_description_free(wanted);
    g_object_unref(context);
    if (font)
        g_object_unref(font);
    return font != NULL;
}

/* ---- Breaking lines. Pango's own rules would break --model-dir at a hyphen, and a path that fits
 * the next line at a slash; they would not break a chain at its commas. ---- */

struct lines {
    PangoLayout *ruler;
    double room_px;
    GString *text;
    size_t last_start; /* of the last line */
};

static bool fits(const struct lines *lines, const char *text, size_t length)
{
    pango_layout_set_text(lines->ruler, text, (int)length);
    return pen_text_width(lines->ruler) <= lines->room_px;
}

/* Put a piece on the last line if it fits there, and else on a new one. */
static void add_piece(struct lines *lines, const char *piece, size_t length)
{
    GString *text = lines->text;
    size_t start = text->len;
    g_string_append_len(text, piece, (gssize)length);
    if (start == lines->last_start || length == 0 ||
        fits(lines, text->str + lines->last_start, text->len - lines->last_start))
        return;
    if (text->str[start - 1] == ' ')
        g_string_erase(text, (gssize)--start, 1);
    g_string_insert_c(text, (gssize)start, '\n');
    lines->last_start = start + 1;
}

static void add_word(struct lines *lines, const char *word, size_t length)
{
    if (fits(lines, word, length)) {
        add_piece(lines, word, length);
        return;
    }
    for (const char *end = word + length; word < end;) {
        /* The first slash of a path stays with the name after it. */
        size_t piece_length = MIN(2 + strcspn(word + 1, ",/"), (size_t)(end - word));
        add_piece(lines, word, piece_length);
        word += piece_length;
    }
}

static char *with_line_breaks(PangoLayout *ruler, const char *text, double room_px)
{
    struct lines lines = {ruler, room_px, g_string_new(NULL), 0};
    while (*text) {
        size_t length = strcspn(text, " \n");
        add_word(&lines, text, length);
        text += length;
        if (*text == '\n')
            lines.last_start = lines.text->len + 1;
        if (*text)
            g_string_append_c(lines.text, *text++);
    }
    return g_string_free(lines.text, FALSE);
}

/* ---- Text ---- */

/* Widths are not rounded to pixels, so that a text takes the same room at any enlargement. */
static PangoLayout *new_layout(struct lettering style)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    PangoLayout *layout = pango_layout_new(context);
    g_object_unref(context);

    PangoFontDescription *font = pango_font_description_from_string(FONT);
    pango_font_description_set_absolute_size(font, style.size_px * PANGO_SCALE);
    pango_font_description_set_weight(font,
                                      style.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_font_description_free(font);

    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_attr_list_insert(attributes, pango_attr_foreground_new((style.colour >> 16 & 255) * 257,
                                                                 (style.colour >> 8 & 255) * 257,
                                                                 (style.colour & 255) * 257));
    pango_layout_set_attributes(layout, attributes);
    pango_attr_list_unref(attributes);
    pango_layout_set_spacing(layout, pango_units_from_double(style.size_px / 5));
    return layout;
}

PangoLayout *pen_lay_out(const char *text, struct lettering style, double room_px)
{
    PangoLayout *layout = new_layout(style);
    char *valid = g_utf8_make_valid(text, -1);
    char *broken = room_px > 0 ? with_line_breaks(layout, valid, room_px) : NULL;
    pango_layout_set_text(layout, broken ? broken : valid, -1);
    if (broken) {
        pango_layout_set_width(layout, pango_units_from_double(ceil(room_px)));
        pango_layout_set_wrap(layout, PANGO_WRAP_CHAR); /* for a piece that fits no line */
        pango_layout_set_auto_dir(layout, FALSE);       /* else it may align at the room's right */
    }
    g_free(broken);
    g_free(valid);
    return layout;
}

double pen_text_width(PangoLayout *text)
{
    int width;
    pango_layout_get_size(text, &width, NULL);
    return pango_units_to_double(width);
}

double pen_text_height(PangoLayout *text)
{
    int height;
    pango_layout_get_size(text, NULL, &height);
    return pango_units_to_double(height);
}

void pen_show(cairo_t *pen, PangoLayout *text, double x, double y)
{
    double baseline = pango_units_to_double(pango_layout_get_baseline(text));
    cairo_move_to(pen, round(x), round(y + baseline) - baseline);
    pango_cairo_show_layout(pen, text);
    cairo_new_path(pen);
}
