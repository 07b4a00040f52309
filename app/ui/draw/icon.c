#include "ui/draw/icon.h"

#include "ui/draw/pen.h"

#include <string.h>

enum { SVG_SIDE = 128, STAND = 0x3b4a63, BODY = 0x566a8c };

static const struct disc {
    double x, y, radius;
    uint32_t colour;
} discs[] = {
    {64, 55, 50, BODY},      {64, 55, 42, 0xf4f6fa},  {64, 55, 37, 0x16202f},
    {53, 36, 7.5, 0xffd166}, {42, 55, 7.5, 0xffd166}, {53, 74, 7.5, 0xffd166},
    {64, 55, 7.5, 0xff7a59}, {75, 36, 7.5, 0x5ad1e6}, {86, 55, 7.5, 0x5ad1e6},
    {75, 74, 7.5, 0x5ad1e6},
};

static void draw_shapes(cairo_t *pen)
{
    pen_colour(pen, STAND, 1);
    cairo_move_to(pen, 52, 96);
    cairo_line_to(pen, 76, 96);
    cairo_line_to(pen, 82, 112);
    cairo_line_to(pen, 46, 112);
    cairo_fill(pen);

    pen_colour(pen, BODY, 1);
    pen_rounded_box(pen, 30, 110, 68, 12, 6);
    cairo_fill(pen);

    for (const struct disc *disc = discs; disc < discs + G_N_ELEMENTS(discs); disc++) {
        pen_colour(pen, disc->colour, 1);
        cairo_arc(pen, disc->x, disc->y, disc->radius, 0, 2 * G_PI);
        cairo_fill(pen);
    }
}

static uint32_t unpremultiplied(uint32_t pixel)
{
    uint32_t alpha = pixel >> 24, plain = alpha << 24;
    for (int shift = 0; alpha && shift < 24; shift += 8)
        plain |= (pixel >> shift & 255) * 255 / alpha << shift;
    return plain;
}

void icon_draw(int side, uint32_t pixels[])
{
    memset(pixels, 0, sizeof *pixels * (size_t)side * (size_t)side);
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, side, side, side * (int)sizeof *pixels);
    cairo_t *pen = cairo_create(surface);
    cairo_scale(pen, (double)side / SVG_SIDE, (double)side / SVG_SIDE);
    draw_shapes(pen);
    cairo_destroy(pen);
    cairo_surface_destroy(surface);
    for (int i = 0; i < side * side; i++)
        pixels[i] = unpremultiplied(pixels[i]);
}
