/* The room is 16 units wide and 9 high, from its top left corner, and is scaled to cover the frame.
 */
#include "reference/figure.h"

#include "reference/figure_paint.h"

#include <math.h>

#define SHADOW 0x30281e

/* From 0 to 1, and unrelated to that of the next number. */
static float scatter(uint32_t number)
{
    number = (number + 1) * 0x9e3779b1;
    number = (number ^ number >> 15) * 0x85ebca6b;
    return (float)((number ^ number >> 13) & 0xffff) / 0xffff;
}

static void draw_wall(const struct canvas *canvas)
{
    for (int row = 0; row < canvas->height; row++) {
        float down = (row - canvas->origin_y) / canvas->unit - 3;
        for (int column = 0; column < canvas->width; column++) {
            float across = (column - canvas->origin_x) / canvas->unit - 4;
            float light = 1 - 0.0013f * across * across - 0.003f * down * down;
            uint8_t *pixel = canvas->bgr + row * canvas->stride + 3 * column;
            pixel[0] = (uint8_t)(198 * light);
            pixel[1] = (uint8_t)(208 * light);
            pixel[2] = (uint8_t)(206 * light);
        }
    }
}

static void draw_window(const struct canvas *canvas)
{
    const struct shape glass = BOX(2.4, 2.9, 1.7, 2.2, 0x8fc0ea);
    PAINT_BOX(canvas, 2.47, 3, 1.9, 2.4, SHADOW, .blur = 0.25, .clear = 0.7);
    PAINT_BOX(canvas, 2.4, 2.9, 1.88, 2.38, 0xf4f2ec);
    paint_shape(canvas, &glass);
    PAINT_BOX(canvas, 2.4, 4.6, 4, 1.6, 0xe2eef5, .blur = 2.6, .within = &glass);
    PAINT_OVAL(canvas, 1.7, 1.7, 0.7, 0.2, 0xffffff, .blur = 0.15, .within = &glass);
    PAINT_OVAL(canvas, 3.4, 2.3, 0.6, 0.15, 0xffffff, .blur = 0.15, .within = &glass);
    for (int i = 0; i < 6; i++) {
        float x = 0.95f + 0.6f * i;
        float top = 3.2f + scatter(i);
        PAINT_BOX(canvas, x, top + 1, 0.28, 1, i % 2 ? 0x9aa9b8 : 0xb3bcc4, .within = &glass);
        for (int light = 0; light < 12; light++) {
            int storey = light / 3;
            PAINT_BOX(canvas, x + 0.16f * (light % 3 - 1), top + 0.18f + 0.24f * storey, 0.04, 0.06,
                      0x667a90, .within = &glass);
        }
    }
    for (int i = 0; i < 9; i++)
        PAINT_OVAL(canvas, 0.7f + 0.43f * i, 5.1f - 0.25f * scatter(20 + i), 0.36, 0.33, 0x6c9c58,
                   .bulge = 0.4, .within = &glass);
    PAINT_BOX(canvas, 2.4, 2.9, 0.06, 2.2, 0xf4f2ec);
    PAINT_BOX(canvas, 2.4, 2.7, 1.7, 0.05, 0xf4f2ec);
    PAINT_BOX(canvas, 2.45, 5.47, 2.05, 0.1, SHADOW, .blur = 0.2, .clear = 0.65);
    PAINT_BOX(canvas, 2.4, 5.3, 2.08, 0.1, 0xfbfaf6, .corner = 0.03);
}

/* A page of print: each letter is a stem, with a bar at some height. */
static void draw_page(const struct canvas *canvas, float x, float y)
{
    PAINT_BOX(canvas, x + 0.05f, y + 0.06f, 0.85, 1.15, SHADOW, .blur = 0.12, .clear = 0.65);
    PAINT_BOX(canvas, x, y, 0.85, 1.15, 0xfaf9f4);
    PAINT_OVAL(canvas, x, y - 1.05f, 0.05, 0.05, 0xc8402f, .bulge = 0.6);
    for (int line = 0; line < 11; line++) {
        for (int letter = 0; letter < (line % 4 == 3 ? 9 : 16); letter++) {
            float kind = scatter(100 + 16 * line + letter);
            float left = x - 0.69f + 0.088f * letter;
            float middle = y - 0.8f + 0.175f * line;
            float rise = kind > 0.7f ? 0.018f : 0;
            if (kind < 0.16f)
                continue;
            PAINT_BOX(canvas, left, middle - rise, 0.009, 0.036f + rise, 0x20242c);
            PAINT_BOX(canvas, left + 0.028f, middle + 0.028f * ((int)(kind * 100) % 3 - 1), 0.026,
                      0.008, 0x20242c);
        }
    }
}

static void draw_shelf(const struct canvas *canvas, float y, int books, int seed)
{
    static const uint32_t covers[] = {0x9c3d35, 0x2f5876, 0xd9b453, 0x3f7060, 0xe8e2d2, 0x39394a};
    float left = 12.85f;
    PAINT_BOX(canvas, 14.3, y + 0.25f, 1.6, 0.12, SHADOW, .blur = 0.3, .clear = 0.55);
    for (int i = 0; i < books; i++) {
        float wide = 0.08f + 0.07f * scatter(seed + 2 * i);
        float tall = 0.42f + 0.17f * scatter(seed + 2 * i + 1);
        PAINT_BOX(canvas, left + wide, y - tall, wide, tall, covers[(seed + i) % 6], .bulge = 0.35);
        PAINT_BOX(canvas, left + wide, y - 1.6f * tall, 0.7f * wide, 0.02, 0xf0e6c8);
        PAINT_BOX(canvas, left + wide, y - tall, 0.2f * wide, 0.35f * tall, 0xf0e6c8, .clear = 0.4);
        left += 2 * wide + 0.015f;
    }
    PAINT_BOX(canvas, 14.25, y + 0.07f, 1.6, 0.07, 0x8a6240);
}

static void draw_plant(const struct canvas *canvas, float x, float y)
{
    for (int i = 0; i < 15; i++) {
        float turn = 0.15f * (i * 4 % 15 - 7);
        float length = 0.45f + 0.35f * scatter(60 + i);
        PAINT_OVAL(canvas, x + length * sinf(turn), y - 0.7f - length * cosf(turn), 0.09, length,
                   i % 3 ? 0x4a8a48 : 0x2f6a3c, .turn = turn, .taper = -0.3, .bulge = 0.5);
    }
    PAINT_BOX(canvas, x, y - 0.38f, 0.38, 0.38, 0xeeeae2, .corner = 0.06, .taper = -0.15,
              .bulge = 0.35);
}

static void draw_sideboard(const struct canvas *canvas)
{
    PAINT_BOX(canvas, 8, 8.6, 9, 0.9, 0xe4e2da);
    PAINT_BOX(canvas, 8, 7.8, 9, 0.08, SHADOW, .blur = 0.2, .clear = 0.6);
    PAINT_BOX(canvas, 8, 7.68, 9, 0.09, 0x8a6240);
    for (int door = 0; door < 8; door++) {
        PAINT_BOX(canvas, 2 * door, 8.7, 0.015, 0.9, SHADOW, .clear = 0.5);
        PAINT_BOX(canvas, 2 * door + 1, 8.2, 0.25, 0.03, 0x606468, .corner = 0.03);
    }
}

void draw_room(int width, int height, uint8_t *bgr, size_t stride)
{
    float unit = fmaxf(width / 16.0f, height / 9.0f);
    struct canvas canvas = {.width = width,
                            .height = height,
                            .bgr = bgr,
                            .stride = stride,
                            .origin_x = width / 2.0f - 8 * unit,
                            .origin_y = height / 2.0f - 4.5f * unit,
                            .unit = unit};
    draw_wall(&canvas);
    draw_window(&canvas);
    draw_page(&canvas, 11.4, 2.3);
    draw_shelf(&canvas, 2, 11, 30);
    draw_shelf(&canvas, 3.9, 8, 71);
    draw_sideboard(&canvas);
    draw_plant(&canvas, 14.2, 7.6);
}
