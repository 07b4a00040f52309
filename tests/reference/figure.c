/* A person's unit is the height of the head, and the origin is the head's centre. */
#include "reference/figure.h"

#include "reference/figure_paint.h"

#include <math.h>
#include <string.h>

struct style {
    uint32_t skin, shade, lips, iris, hair, gloss, jacket, shirt;
    bool long_hair;
};

static const struct style styles[FIGURE_STYLES] = {
    {0xe2ae8e, 0x9a5c44, 0xbc6660, 0x4c6a58, 0x47291a, 0x8a5a36, 0x27506e, 0xeee8dc, true},
    {0x9a6644, 0x4a2818, 0x7c423a, 0x3a2214, 0x1c1614, 0x463a34, 0x8e3a30, 0x2c2e36, false},
};

static void draw_limb(const struct canvas *canvas, struct shape limb, float bulge)
{
    /* Shading comes from the left, whichever way the limb points. */
    if (cosf(limb.turn) < 0) {
        limb.turn += (float)M_PI;
        limb.taper = -limb.taper;
    }
    limb.bulge = bulge;
    paint_shape(canvas, &limb);
}

static void draw_body(const struct canvas *canvas, const struct style *style)
{
    const struct shape trunk = BOX(0, 4.58, 0.8, 4, style->jacket, .corner = 0.17, .taper = -0.04,
                                   .bend = 0.27, .bulge = 0.35);
    const struct shape shirt =
        OVAL(0, 0.7, 0.27, 1.2, style->shirt, .taper = -0.2, .bulge = 0.25, .within = &trunk);
    const struct shape neck =
        BOX(0, 0.52, 0.175, 0.3, style->skin, .corner = 0.18, .taper = 0.12, .bulge = 0.4);
    for (int side = -1; side <= 1; side += 2)
        draw_limb(canvas, limb_shape(side * 0.66f, 1.1, side * 0.95f, 3, 0.21, 0.2, style->jacket),
                  0.5);
    paint_shape(canvas, &trunk);
    paint_shape(canvas, &shirt);
    for (int side = -1; side <= 1; side += 2) {
        PAINT_BOX(canvas, side * 0.66f, 2.2, 0.01, 0.9, 0, .turn = side * -0.04f, .blur = 0.1,
                  .clear = 0.55, .within = &trunk);
        PAINT_OVAL(canvas, side * 0.5f, 1.35, 0.02, 0.3, 0, .turn = side * 0.5f, .blur = 0.08,
                   .clear = 0.75, .within = &trunk);
        PAINT_OVAL(canvas, side * 0.27f, 1.08, 0.1, 0.48, 0, .turn = side * 0.14f, .taper = -0.4,
                   .blur = 0.05, .clear = 0.6, .within = &trunk);
        PAINT_OVAL(canvas, side * 0.26f, 1, 0.085, 0.5, style->jacket, .turn = side * 0.14f,
                   .taper = -0.4, .bulge = 0.3, .within = &trunk);
    }
    paint_shape(canvas, &neck);
    PAINT_OVAL(canvas, 0.03, 0.42, 0.23, 0.18, style->shade, .blur = 0.14, .clear = 0.3,
               .within = &neck);
}

static void draw_eye(const struct canvas *canvas, const struct style *style, float side)
{
    float x = side * 0.145f;
    const struct shape white = OVAL(x, 0, 0.066, 0.028, 0xeee8e2, .bend = 0.008, .bulge = 0.3);
    PAINT_OVAL(canvas, x, -0.015, 0.095, 0.055, style->shade, .blur = 0.08, .clear = 0.6);
    PAINT_OVAL(canvas, x, -0.011, 0.076, 0.028, 0x241612, .bend = 0.016);
    paint_shape(canvas, &white);
    PAINT_OVAL(canvas, x, -0.003, 0.031, 0.031, style->iris, .bulge = 0.8, .within = &white);
    PAINT_OVAL(canvas, x, -0.003, 0.014, 0.014, 0x0c0a0a);
    PAINT_OVAL(canvas, x - 0.01f, -0.012, 0.006, 0.006, 0xffffff);
    PAINT_OVAL(canvas, side * 0.155f, -0.097, 0.09, 0.014, style->hair, .turn = side * 0.06f,
               .bend = 0.022, .blur = 0.008);
}

static void draw_face(const struct canvas *canvas, const struct style *style)
{
    const struct shape face = OVAL(0, 0.02, 0.345, 0.47, style->skin, .taper = -0.1, .bulge = 0.35);
    for (int side = -1; side <= 1; side += 2)
        PAINT_OVAL(canvas, side * 0.345f, 0.06, 0.045, 0.095, style->skin, .turn = side * 0.2f,
                   .bulge = 0.6);
    paint_shape(canvas, &face);
    for (int side = -1; side <= 1; side += 2) {
        PAINT_OVAL(canvas, side * 0.19f, 0.16, 0.08, 0.06, style->lips, .blur = 0.15, .clear = 0.7,
                   .within = &face);
        draw_eye(canvas, style, side);
    }
    PAINT_OVAL(canvas, 0.042, 0.09, 0.018, 0.09, style->shade, .turn = -0.15, .blur = 0.05,
               .clear = 0.6);
    PAINT_OVAL(canvas, 0.005, 0.18, 0.065, 0.02, style->shade, .bend = -0.018, .blur = 0.03,
               .clear = 0.35);
    PAINT_OVAL(canvas, -0.006, 0.11, 0.014, 0.05, 0xffffff, .blur = 0.04, .clear = 0.82);
    for (int side = -1; side <= 1; side += 2)
        PAINT_OVAL(canvas, side * 0.032f, 0.176, 0.014, 0.007, style->shade, .blur = 0.01);
    PAINT_OVAL(canvas, 0, 0.36, 0.06, 0.012, style->shade, .blur = 0.04, .clear = 0.7);
    PAINT_OVAL(canvas, 0, 0.298, 0.112, 0.04, style->lips, .bend = -0.034, .bulge = 0.3);
    PAINT_OVAL(canvas, 0, 0.292, 0.1, 0.016, 0x50241f, .bend = -0.024);
    PAINT_OVAL(canvas, 0, 0.289, 0.078, 0.012, 0xf2ece4, .bend = -0.013);
}

/* A lock of hair, with strands along it. */
static void draw_lock(const struct canvas *canvas, const struct style *style, struct shape lock)
{
    lock.bulge = 0.3;
    paint_shape(canvas, &lock);
    for (int i = -2; i <= 2; i++) {
        float aside = 0.33f * i * lock.half_height;
        PAINT_OVAL(canvas, lock.x - aside * sinf(lock.turn), lock.y + aside * cosf(lock.turn),
                   lock.half_width * (i % 2 ? 0.9f : 0.7f), 0.005, style->gloss, .turn = lock.turn,
                   .bend = lock.bend * 0.8f, .blur = 0.012, .clear = 0.5, .within = &lock);
    }
}

static void draw_front_hair(const struct canvas *canvas, const struct style *style)
{
    if (!style->long_hair) {
        draw_lock(canvas, style, OVAL(0, -0.42, 0.345, 0.125, style->hair, .bend = 0.16));
        return;
    }
    draw_lock(canvas, style, OVAL(-0.37, 0.2, 0.52, 0.07, style->hair, .turn = -1.6, .bend = 0.07));
    draw_lock(canvas, style, OVAL(0.37, 0.2, 0.52, 0.07, style->hair, .turn = 1.6, .bend = 0.07));
    draw_lock(canvas, style,
              OVAL(-0.17, -0.33, 0.35, 0.115, style->hair, .turn = -0.72, .bend = 0.07));
    draw_lock(canvas, style, OVAL(0.27, -0.29, 0.26, 0.085, style->hair, .turn = 1, .bend = 0.05));
}

static void draw_raised_hand(const struct canvas *canvas, const struct style *style, float swing)
{
    static const float fingers[] = {0.23, 0.31, 0.34, 0.31};
    float turn = 0.25f * swing - 0.05f;
    float x = -1.05f + 1.35f * sinf(turn);
    float y = 1.85f - 1.35f * cosf(turn);
    float along_x = sinf(turn);
    float along_y = -cosf(turn);
    draw_limb(canvas,
              limb_shape(x, y, x - 0.5f * along_x, y - 0.5f * along_y, 0.1, 0.11, style->skin),
              0.4);
    for (int i = 0; i < 4; i++) {
        float spread = turn + 0.05f * (i - 1.5f);
        float root_x = x + 0.1f * along_x - 0.082f * (i - 1.5f) * along_y;
        float root_y = y + 0.1f * along_y + 0.082f * (i - 1.5f) * along_x;
        draw_limb(canvas,
                  limb_shape(root_x, root_y, root_x + fingers[i] * sinf(spread),
                             root_y - fingers[i] * cosf(spread), 0.046, 0.038, style->skin),
                  0.4);
    }
    draw_limb(canvas,
              limb_shape(x - 0.1f * along_x, y - 0.1f * along_y, x + 0.28f * sinf(turn + 1.2f),
                         y - 0.28f * cosf(turn + 1.2f), 0.075, 0.04, style->skin),
              0.4);
    PAINT_BOX(canvas, x, y, 0.155, 0.19, style->skin, .corner = 0.13, .turn = turn, .taper = -0.1,
              .bulge = 0.3);
    PAINT_OVAL(canvas, x, y, 0.05, 0.07, style->shade, .blur = 0.12, .clear = 0.75);
    draw_limb(
        canvas,
        limb_shape(x - 0.44f * along_x, y - 0.44f * along_y, -1.05, 1.85, 0.14, 0.2, style->jacket),
        0.5);
}

static void draw_person(const struct canvas *canvas, const struct figure *person)
{
    const struct style *style = &styles[person->style % FIGURE_STYLES];
    if (style->long_hair)
        PAINT_BOX(canvas, 0, 0.13, 0.44, 0.67, style->hair, .corner = 0.4, .taper = 0.08,
                  .bulge = 0.3);
    else
        PAINT_OVAL(canvas, 0, -0.17, 0.38, 0.37, style->hair, .bulge = 0.3);
    draw_body(canvas, style);
    draw_face(canvas, style);
    draw_front_hair(canvas, style);
    if (person->waving)
        draw_raised_hand(canvas, style, person->hand);
}

void add_people(const struct figure people[], int count, int width, int height, uint8_t *bgr,
                size_t stride, uint8_t *mask, size_t mask_stride)
{
    for (int row = 0; mask && row < height; row++)
        memset(mask + row * mask_stride, 0, width);
    for (const struct figure *person = people; count > 0; person++, count--) {
        struct canvas canvas = {.width = width,
                                .height = height,
                                .bgr = bgr,
                                .mask = mask,
                                .stride = stride,
                                .mask_stride = mask_stride,
                                .origin_x = person->x * width,
                                .origin_y = person->y * height,
                                .unit = person->size * height};
        draw_person(&canvas, person);
    }
}

void draw_people(const struct figure people[], int count, int width, int height, uint8_t *bgr,
                 size_t stride, uint8_t *mask, size_t mask_stride)
{
    draw_room(width, height, bgr, stride);
    add_people(people, count, width, height, bgr, stride, mask, mask_stride);
}
