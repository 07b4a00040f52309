#include "ui/panel/brush.h"

#include "ui/draw/pen.h"

#include <math.h>
#include <string.h>

static const struct {
    double size;
    PangoWeight weight;
} styles[TEXT_STYLE_COUNT] = {
    [TEXT_SMALL] = {11, PANGO_WEIGHT_NORMAL},   [TEXT_LABEL] = {12, PANGO_WEIGHT_NORMAL},
    [TEXT_BODY] = {13, PANGO_WEIGHT_NORMAL},    [TEXT_STRONG] = {13, PANGO_WEIGHT_SEMIBOLD},
    [TEXT_TITLE] = {15, PANGO_WEIGHT_SEMIBOLD},
};

/* ---- The surface ---- */

static void open_fonts(struct brush *brush)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    /* Coloured fringes would be wrong on a screen that is turned, or scaled by a compositor. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    brush->layout = pango_layout_new(context);
    g_object_unref(context);
    pango_layout_set_wrap(brush->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_auto_dir(brush->layout, false);
    for (int i = 0; i < TEXT_STYLE_COUNT; i++) {
        brush->fonts[i] = pango_font_description_from_string("sans-serif");
        pango_font_description_set_weight(brush->fonts[i], styles[i].weight);
    }
}

static void free_pixels(struct brush *brush)
{
    g_clear_pointer(&brush->cairo, cairo_destroy);
    g_clear_pointer(&brush->surface, cairo_surface_destroy);
    g_clear_pointer(&brush->picture, cairo_surface_destroy);
}

bool brush_resize(struct brush *brush, struct size pixels)
{
    if (!brush->layout)
        open_fonts(brush);
    brush->scale = (double)pixels.width / PANEL_WIDTH;
    for (int i = 0; i < TEXT_STYLE_COUNT; i++)
        pango_font_description_set_absolute_size(brush->fonts[i],
                                                 styles[i].size * brush->scale * PANGO_SCALE);
    memset(brush->measured, 0, sizeof brush->measured);

    free_pixels(brush);
    brush->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, pixels.width, pixels.height);
    brush->cairo = cairo_create(brush->surface);
    return cairo_status(brush->cairo) == CAIRO_STATUS_SUCCESS;
}

void brush_free(struct brush *brush)
{
    free_pixels(brush);
    for (int i = 0; i < TEXT_STYLE_COUNT; i++)
        pango_font_description_free(brush->fonts[i]);
    g_clear_object(&brush->layout);
}

static uint32_t *row_of(cairo_surface_t *surface, int y)
{
    return (uint32_t *)(cairo_image_surface_get_data(surface) +
                        (ptrdiff_t)y * cairo_image_surface_get_stride(surface));
}

static void put_bgr(uint8_t *to, uint32_t colour)
{
    to[0] = (uint8_t)colour;
    to[1] = (uint8_t)(colour >> 8);
    to[2] = (uint8_t)(colour >> 16);
}

void brush_copy_to(const struct brush *brush, const struct bitmap *to)
{
    bool has_pixels = cairo_surface_status(brush->surface) == CAIRO_STATUS_SUCCESS;
    int height = has_pixels ? cairo_image_surface_get_height(brush->surface) : 0;
    cairo_surface_flush(brush->surface);
    for (int y = 0; y < to->height; y++) {
        int width = to->width;
        int covered = y < height ? MIN(width, cairo_image_surface_get_width(brush->surface)) : 0;
        const uint32_t *from = covered ? row_of(brush->surface, y) : NULL;
        uint8_t *row = bitmap_at(to, 0, y);
        for (int x = 0; x < covered; x++)
            put_bgr(row + 3 * x, from[x]);
        for (int x = covered; x < width; x++)
            put_bgr(row + 3 * x, COLOUR_PAGE);
    }
}

/* ---- Shapes ---- */

static int to_pixels(const struct brush *brush, int units)
{
    return (int)lround(units * brush->scale);
}

static int to_units(const struct brush *brush, int pixels)
{
    return (int)ceil(pixels / brush->scale);
}

struct rect brush_pixels(const struct brush *brush, struct rect box)
{
    int x = to_pixels(brush, box.x), y = to_pixels(brush, box.y);
    /* A square stays one, or circles would be eggs at some scales. */
    if (box.width == box.height)
        return (struct rect){x, y, to_pixels(brush, box.width), to_pixels(brush, box.width)};
    return (struct rect){x, y, MAX(1, to_pixels(brush, box.x + box.width) - x),
                         MAX(1, to_pixels(brush, box.y + box.height) - y)};
}

/* A radius that is too large gives a circle, or a pill. */
static void trace_box(cairo_t *cairo, double x, double y, double width, double height,
                      double radius)
{
    pen_rounded_box(cairo, x, y, width, height, fmax(0, fmin(radius, fmin(width, height) / 2)));
}

void brush_fill(struct brush *brush, struct rect box, int radius, uint32_t colour)
{
    struct rect at = brush_pixels(brush, box);
    pen_colour(brush->cairo, colour, 1);
    trace_box(brush->cairo, at.x, at.y, at.width, at.height, radius * brush->scale);
    cairo_fill(brush->cairo);
}

void brush_outline(struct brush *brush, struct rect box, int radius, int width, uint32_t colour)
{
    struct rect at = brush_pixels(brush, box);
    double line = MAX(1, to_pixels(brush, width));
    pen_colour(brush->cairo, colour, 1);
    trace_box(brush->cairo, at.x + line / 2, at.y + line / 2, at.width - line, at.height - line,
              radius * brush->scale - line / 2);
    cairo_set_line_width(brush->cairo, line);
    cairo_stroke(brush->cairo);
}

void brush_icon(struct brush *brush, struct rect box, enum icon icon, uint32_t colour)
{
    struct rect at = brush_pixels(brush, box);
    int side = to_pixels(brush, ICON_SIZE);
    int x = at.x + (at.width - side) / 2, y = at.y + (at.height - side) / 2;
    pen_colour(brush->cairo, colour, 1);
    icon_paint(brush->cairo, icon, x, y, side);
}

/* ---- Pictures ---- */

/* The surface only ever grows, so that a steady stream of thumbnails allocates nothing. */
static bool make_room_for(struct brush *brush, struct size size)
{
    int width = brush->picture ? cairo_image_surface_get_width(brush->picture) : 0;
    int height = brush->picture ? cairo_image_surface_get_height(brush->picture) : 0;
    if (width > size.width && height > size.height)
        return true;
    cairo_surface_destroy(brush->picture);
    brush->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, MAX(width, size.width + 1),
                                                MAX(height, size.height + 1));
    if (cairo_surface_status(brush->picture) != CAIRO_STATUS_SUCCESS)
        g_clear_pointer(&brush->picture, cairo_surface_destroy);
    return brush->picture != NULL;
}

static uint32_t mean_of_square(const struct bitmap *picture, int left, int top, int side)
{
    uint32_t count = (uint32_t)(side * side), blue = 0, green = 0, red = 0;
    for (int y = top; y < top + side; y++) {
        const uint8_t *from = bitmap_at(picture, left, y);
        for (int x = 0; x < side; x++, from += 3) {
            blue += from[0];
            green += from[1];
            red += from[2];
        }
    }
    return blue / count | green / count << 8 | red / count << 16;
}

/* Shrinking by a whole factor on the way costs a fraction of what Cairo's filter does. The last row
 * and column are repeated, so that further scaling blends in nothing of an earlier picture. */
static void load_picture(struct brush *brush, const struct bitmap *picture, int factor,
                         struct size size)
{
    cairo_surface_flush(brush->picture);
    for (int y = 0; y <= size.height; y++) {
        uint32_t *to = row_of(brush->picture, y);
        for (int x = 0; x < size.width; x++)
            to[x] = mean_of_square(picture, x * factor, MIN(y, size.height - 1) * factor, factor);
        to[size.width] = to[size.width - 1];
    }
    cairo_surface_mark_dirty(brush->picture);
}

void brush_picture(struct brush *brush, struct rect box, int radius, const struct bitmap *picture)
{
    cairo_t *cairo = brush->cairo;
    struct rect at = brush_pixels(brush, box);
    int factor =
        MAX(1, MIN(picture->width / MAX(1, at.width - 1), picture->height / MAX(1, at.height - 1)));
    struct size size = {picture->width / factor, picture->height / factor};
    if (!make_room_for(brush, size))
        return;
    load_picture(brush, picture, factor, size);

    /* One pixel short, from rounding, is padded: that is sharper and cheaper than scaling. */
    bool fits = size.width + 1 >= at.width && size.height + 1 >= at.height &&
                (size.width <= at.width + 1 || size.height <= at.height + 1);
    double zoom = fits ? 1 : fmax((double)at.width / size.width, (double)at.height / size.height);
    cairo_save(cairo);
    trace_box(cairo, at.x, at.y, at.width, at.height, radius * brush->scale);
    cairo_translate(cairo, at.x + floor((at.width - size.width * zoom) / 2),
                    at.y + floor((at.height - size.height * zoom) / 2));
    cairo_scale(cairo, zoom, zoom);
    cairo_set_source_surface(cairo, brush->picture, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_PAD);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

/* ---- Text ---- */

/* A negative width is no limit. */
static struct size lay_out(struct brush *brush, const char *text, enum text_style style,
                           int width_px, bool wraps)
{
    PangoLayout *layout = brush->layout;
    char *valid = g_utf8_make_valid(text, -1);
    pango_layout_set_text(layout, g_strdelimit(valid, "\t\n\r", ' '), -1);
    g_free(valid);
    pango_layout_set_font_description(layout, brush->fonts[style]);
    pango_layout_set_width(layout, width_px < 0 ? -1 : width_px * PANGO_SCALE);
    pango_layout_set_single_paragraph_mode(layout, true);
    /* Names of files and cameras often differ only at their ends. */
    pango_layout_set_ellipsize(layout, wraps ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_MIDDLE);
    pango_layout_set_spacing(layout, wraps ? to_pixels(brush, 2) * PANGO_SCALE : 0);
    struct size size;
    pango_layout_get_pixel_size(layout, &size.width, &size.height);
    return size;
}

static void show_layout(struct brush *brush, int x, int y, uint32_t colour)
{
    pen_colour(brush->cairo, colour, 1);
    cairo_move_to(brush->cairo, x, y);
    pango_cairo_show_layout(brush->cairo, brush->layout);
    cairo_new_path(brush->cairo);
}

int brush_line(struct brush *brush, struct rect box, const char *text, enum text_style style,
               PangoAlignment alignment, uint32_t colour)
{
    if (!*text || box.width <= 0)
        return 0;
    struct rect at = brush_pixels(brush, box);
    int width = lay_out(brush, text, style, at.width, false).width, spare = at.width - width;
    int indent = alignment == PANGO_ALIGN_LEFT    ? 0
                 : alignment == PANGO_ALIGN_RIGHT ? spare
                                                  : spare / 2;
    /* Fonts differ in the room that they leave above and below, but their capitals are all about
     * 0.72 of their size. So it is those that are centred. */
    int baseline = (int)lround((at.height + 0.72 * styles[style].size * brush->scale) / 2);
    show_layout(brush, at.x + indent,
                at.y + baseline - PANGO_PIXELS(pango_layout_get_baseline(brush->layout)), colour);
    return to_units(brush, width);
}

int brush_line_width(struct brush *brush, const char *text, enum text_style style)
{
    return to_units(brush, lay_out(brush, text, style, -1, false).width) + 1;
}

void brush_paragraph(struct brush *brush, struct rect box, const char *text, uint32_t colour)
{
    lay_out(brush, text, TEXT_LABEL, to_pixels(brush, box.width), true);
    show_layout(brush, to_pixels(brush, box.x), to_pixels(brush, box.y), colour);
}

int brush_paragraph_height(struct brush *brush, const char *text, int width)
{
    unsigned hash = g_str_hash(text) * 31 + (unsigned)width;
    struct measured_text *known = &brush->measured[hash % MEASURED_TEXTS];
    if (known->hash != hash || !known->height) {
        struct size size = lay_out(brush, text, TEXT_LABEL, to_pixels(brush, width), true);
        *known = (struct measured_text){hash, to_units(brush, size.height)};
    }
    return known->height;
}
