/* The parts of the demo that stay where they are. */
#include "source/demo/art.h"

#include <math.h>
#include <sys/param.h>

static const struct position sun = {DEMO_SUN_X, 0.425f};
static const struct ink clear = {0};

static struct ink shade_sky(struct position at, float pixel, const void *unused)
{
    static const uint32_t stops[] = {0x0b1450, 0x27308f, 0x7a3fa8, 0xe8578a,
                                     0xff9558, 0xffd27a, 0xffe9a8};
    (void)unused;
    float dx = at.x - sun.x, dy = at.y - sun.y, from_sun = sqrtf(dx * dx + dy * dy);
    float place = 5.99f * clamp_unit(at.y / DEMO_HORIZON + 0.06f - 0.15f * dx * dx);
    struct ink ink =
        ink_mix(ink_of(stops[(int)place]), ink_of(stops[(int)place + 1]), place - (int)place);
    ink = ink_mix(ink, ink_of(0xffc46b), 0.9f / (1 + 70 * from_sun * from_sun));

    float band = 1 - fabsf(at.y - 0.29f) / 0.17f;
    if (band > 0) {
        float cloud = noise_at(2.6f * at.x + 3, 24 * at.y + 1.5f * at.x, 4) + 0.25f * band - 0.73f;
        struct ink lit = ink_mix(ink_of(0xffd9a0), ink_of(0xf0709a), 1.1f * from_sun);
        ink = ink_mix(ink, lit, 0.75f * clamp_unit(9 * cloud) * clamp_unit(4 * band));
    }
    return ink_mix(ink, ink_of(0xfffbe6), 0.5f + (0.062f - from_sun) / pixel);
}

static void paint_stars(struct layer *layer)
{
    for (int i = 0; i < 420; i++) {
        float depth = random_at(i, 2), size = random_at(i, 3);
        struct position at = {DEMO_WIDTH * random_at(i, 1), 0.13f * (depth + depth * depth)};
        struct ink ink = ink_of(0xffffff);
        ink.opacity = 1 - 0.8f * depth;
        layer_line(layer, at, at, 0.0012f + 0.0026f * size * size * size, ink);
    }
}

struct range {
    float foot, height, roughness, seed;
    uint32_t lit, shadow, haze;
    float snow_line;
};

static float peak_at(const struct range *range, float x)
{
    float folded = 1 - fabsf(2 * noise_at(range->roughness * x, range->seed, 1) - 1);
    float shape = 0.62f * folded + 0.38f * noise_at(4 * range->roughness * x, range->seed + 9, 4);
    float valley = clamp_unit(0.42f + 1.1f * fabsf(x - sun.x));
    return range->foot - range->height * shape * valley;
}

static struct ink shade_range(struct position at, float pixel, const void *shape)
{
    const struct range *range = shape;
    float depth = at.y - peak_at(range, at.x);
    if (depth < -pixel)
        return clear;
    /* Gullies run down and away from the sun, and their near sides catch its light. */
    float rock = noise_at(34 * (at.x - 0.55f * at.y), 15 * at.y + range->seed, 4);
    bool has_snow = at.y < range->snow_line + 0.12f * (rock - 0.5f);
    struct ink ink = ink_mix(ink_of(has_snow ? 0xa98fd6 : range->shadow),
                             ink_of(has_snow ? 0xffe3dc : range->lit), 0.5f + 22 * (rock - 0.52f));
    ink = ink_mix(ink, ink_of(range->haze), 1 - (range->foot + 0.03f - at.y) / 0.15f);
    return ink_at_edge(ink, depth, pixel);
}

static void paint_mountains(struct layer *layer)
{
    static const struct range ranges[] = {
        {0.61f, 0.33f, 3.1f, 4, 0xa85a9c, 0x5a3c8e, 0xe98a8f, 0.41f},
        {0.66f, 0.19f, 4.3f, 21, 0x5d3a86, 0x362a6e, 0x8a4a8c, 0},
    };
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
        layer_paint(layer, (struct bounds){-1, ranges[i].foot - ranges[i].height, 3, 1},
                    shade_range, &ranges[i]);
}

static void paint_building(struct layer *layer, struct bounds walls, int number)
{
    const float pitch = 0.0085f;
    layer_box(layer, walls, ink_mix(ink_of(0x141642), ink_of(0x2c2f72), random_at(number, 13)));
    layer_box(layer, (struct bounds){walls.left, walls.top, walls.left + 0.003f, walls.bottom},
              ink_of(0xd9708a));
    for (int row = 1; walls.top + (row + 1) * pitch < walls.bottom; row++) {
        for (int column = 1; walls.left + (column + 0.7f) * pitch < walls.right; column++) {
            float x = walls.left + (column - 0.2f) * pitch, y = walls.top + row * pitch;
            float luck = random_at(64 * number + column, 100 + row);
            if (luck < 0.55f)
                layer_box(layer, (struct bounds){x, y, x + 0.0042f, y + 0.0042f},
                          ink_of(luck < 0.1f ? 0x8fe6ff : 0xffd67a));
        }
    }
}

static void paint_city(struct layer *layer)
{
    enum { BUILDINGS = 34 };
    for (int i = 0; i < BUILDINGS; i++) {
        float x = 1.2f + 0.6f * (i * 13 % BUILDINGS) / BUILDINGS;
        float width = 0.03f + 0.026f * random_at(i, 11);
        float downtown = 1 - 2.2f * fabsf(x - 1.48f), distance = 1 - (float)i / BUILDINGS;
        float top = DEMO_HORIZON - 0.035f -
                    0.24f * downtown * distance * (0.55f + 0.45f * random_at(i, 12));
        if (i < 5)
            layer_line(layer, (struct position){x + width / 2, top - 0.04f},
                       (struct position){x + width / 2, top}, 0.0018f, ink_of(0x141642));
        paint_building(layer, (struct bounds){x, top, x + width, DEMO_HORIZON + 0.01f}, i);
    }
}

/* A suspension bridge. Its towers stand on every 24th hanger, at 0 and 24. */
static void paint_bridge(struct layer *layer)
{
    const float first_tower = 0.33f, spacing = 0.026f, deck = 0.625f, rise = 0.175f;
    struct ink steel = ink_of(0xd42a24), dark = ink_of(0x5c1230), wire = ink_of(0xffd9c2);
    struct position last = {0};
    for (int i = -14; i <= 35; i++) {
        float along = i < 0 ? 1 + i / 14.f : i > 24 ? (35 - i) / 11.f : (i - 12) / 12.f;
        struct position cable = {first_tower + i * spacing, deck - 0.012f - rise * along * along};
        struct position foot = {cable.x, deck};
        layer_line(layer, cable, foot, 0.0014f, wire);
        if (i > -14)
            layer_line(layer, last, cable, 0.0036f, steel);
        layer_line(layer, foot, (struct position){foot.x + spacing / 2, deck + 0.013f}, 0.002f,
                   dark);
        layer_line(layer, foot, (struct position){foot.x - spacing / 2, deck + 0.013f}, 0.002f,
                   dark);
        last = cable;
    }
    layer_box(layer, (struct bounds){-1, deck - 0.004f, last.x, deck + 0.002f}, steel);
    layer_box(layer, (struct bounds){-1, deck + 0.012f, last.x, deck + 0.016f}, dark);

    for (int tower = 0; tower < 2; tower++) {
        float x = first_tower + 24 * tower * spacing, top = deck - rise - 0.022f;
        for (int beam = 0; beam < 4; beam++) {
            float y = top + 0.006f + 0.044f * beam;
            layer_box(layer, (struct bounds){x - 0.01f, y, x + 0.01f, y + 0.009f}, dark);
        }
        layer_box(layer, (struct bounds){x - 0.015f, top, x - 0.007f, 1}, steel);
        layer_box(layer, (struct bounds){x + 0.007f, top, x + 0.015f, 1}, steel);
    }
}

void demo_paint_land(struct layer *layer)
{
    layer_paint(layer, (struct bounds){-1, 0, 3, 1}, shade_sky, NULL);
    paint_stars(layer);
    paint_mountains(layer);
    paint_bridge(layer);
    paint_city(layer);
    layer_box(layer, (struct bounds){-1, DEMO_HORIZON - 0.005f, 3, 1}, ink_of(0x1a1446));
}

static struct ink shade_water(struct position at, float pixel, const void *shape)
{
    const struct layer *land = shape;
    (void)pixel;
    float near = at.y - DEMO_HORIZON, perspective = 1 / (MAX(near, 0) + 0.09f);
    float wave = noise_at(2.4f * (at.x - sun.x) * perspective, 15 * perspective, 2) - 0.5f;
    int x = (int)((at.x - land->corner.x) * land->scale.x);
    int y = (int)((DEMO_HORIZON - near * (1.25f + 0.3f * wave)) * land->scale.y);
    size_t row = (size_t)MAX(MIN(y, land->height - 1), 0) * (size_t)land->width;
    const uint8_t *bgr = &land->bgr[3 * (row + (size_t)MAX(MIN(x, land->width - 1), 0))];

    struct ink ink = {bgr[2] / 255.f, bgr[1] / 255.f, bgr[0] / 255.f, 1};
    ink.green *= 0.86f;
    ink.blue *= 0.78f;
    ink = ink_mix(ink, ink_of(0x1c1c78), 0.12f + 1.15f * near + 0.3f * wave);
    float sun_path = 1 - fabsf(at.x - sun.x) / (0.06f + 0.3f * near);
    return ink_mix(ink, ink_of(0xffd98c), 7 * (-wave - 0.02f) * clamp_unit(sun_path));
}

void demo_paint_water(struct layer *layer, const struct layer *land)
{
    layer_paint(layer, (struct bounds){-1, 0, 3, 2}, shade_water, land);
}

static float bank_at(float x)
{
    return 0.9f + 0.24f * x * x;
}

static struct ink shade_bank(struct position at, float pixel, const void *unused)
{
    (void)unused;
    return ink_at_edge(ink_of(0x06202a), at.y - bank_at(at.x), pixel);
}

/* Returns its tip. */
static struct position paint_stalk(struct layer *layer, int number, float height, struct ink ink)
{
    enum { JOINTS = 5 };
    float x = 0.7f * random_at(number, 31), lean = 0.9f * random_at(number, 32) - 0.35f;
    struct position root = {x, bank_at(x) + 0.09f * random_at(number, 33)}, last = root;
    for (int joint = 1; joint <= JOINTS; joint++) {
        float t = (float)joint / JOINTS;
        struct position next = {root.x + lean * height * t * t, root.y - height * t};
        layer_line(layer, last, next, 0.0042f - 0.003f * t, ink);
        last = next;
    }
    return last;
}

static void paint_flower(struct layer *layer, int number)
{
    static const uint32_t colours[] = {0xff2a3c, 0xfff4ee, 0xffc400, 0xff4fc3, 0x3fa9ff};
    struct position heart =
        paint_stalk(layer, number, 0.04f + 0.09f * random_at(number, 34), ink_of(0x1d6b52));
    float radius = 0.005f + 0.005f * random_at(number, 35);
    for (int petal = 0; petal < 6; petal++) {
        float angle = number + petal * (float)M_PI / 3;
        struct position at = {heart.x + radius * cosf(angle), heart.y + radius * sinf(angle)};
        layer_line(layer, at, at, radius, ink_of(colours[number % 5]));
    }
    layer_line(layer, heart, heart, radius, ink_of(number % 5 == 2 ? 0x5a2408 : 0xffd23f));
}

void demo_paint_shore(struct layer *layer)
{
    enum { BLADES = 520, FLOWERS = 46 };
    layer_paint(layer, DEMO_SHORE_BOUNDS, shade_bank, NULL);
    for (int i = 0; i < BLADES; i++)
        paint_stalk(layer, i, 0.03f + 0.1f * random_at(i, 36),
                    ink_mix(ink_of(0x06202a), ink_of(0x2f8562), random_at(i, 37) * i / BLADES));
    for (int i = BLADES; i < BLADES + FLOWERS; i++)
        paint_flower(layer, i);
}
