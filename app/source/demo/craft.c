/* The parts of the demo that travel: balloons and a boat. */
#include "source/demo/art.h"

#include <math.h>
#include <sys/param.h>

/* In radii below the centre of a balloon's envelope. */
#define MOUTH 1.32f
#define BASKET 1.56f

struct balloon {
    float radius;
    int pattern;
};

/* A sphere that runs out into a cone. */
static float envelope_half_width(float y)
{
    if (y < 0.55f)
        return sqrtf(MAX(1 - y * y, 1e-6f));
    return 0.835f - 0.66f * (y - 0.55f) - 0.2f * (y - 0.55f) * (y - 0.55f);
}

static uint32_t cloth_colour(int pattern, float gore, float y)
{
    static const uint32_t rainbow[] = {0xff1e28, 0xff8a00, 0xffe600, 0x00c9b0, 0x0a6cff, 0xb02cff};
    float zigzag = fabsf(gore - (int)gore - 0.5f);
    switch (pattern % 4) {
    case 0:
        return rainbow[(int)(3.4f * (y + 1.1f) + 1.1f * zigzag) % 6];
    case 1:
        return (int)gore % 2 ? 0xfff6e8 : 0xf01432;
    case 2:
        return ((int)gore + (int)(3.5f * (y + 1.1f))) % 2 ? 0xffdc00 : 0x0a3cdc;
    default:
        return (int)(2.6f * (y + 1.1f)) % 2 ? 0xffffff : 0x00c3f0;
    }
}

static struct ink shade_envelope(struct position at, float pixel, const void *shape)
{
    enum { GORES = 10 };
    const struct balloon *balloon = shape;
    float x = at.x / balloon->radius, y = MIN(MAX(at.y / balloon->radius, -1.05f), MOUTH + 0.1f);
    float half_width = envelope_half_width(y);
    float depth = y < 0.55f ? 1 - sqrtf(x * x + y * y) : 0.8f * (half_width - fabsf(x));
    float across = MIN(MAX(x / half_width, -1), 1);
    float gore = GORES * (asinf(across) / (float)M_PI + 0.5f) + 1;

    struct ink ink = ink_of(cloth_colour(balloon->pattern, gore, y));
    float seam = 2 * fabsf(gore - (int)gore - 0.5f), turned_away = clamp_unit(0.6f * across + 0.3f);
    ink = ink_mix(ink, ink_of(0x1c1048),
                  0.75f * turned_away * turned_away + 0.3f * clamp_unit(4 * seam - 3));
    ink = ink_mix(ink, ink_of(0xfff0c8), 0.45f * (-across - 0.55f));
    return ink_at_edge(ink, MIN(depth, MOUTH - y) * balloon->radius, pixel);
}

struct bounds demo_balloon_bounds(float radius)
{
    return (struct bounds){-1.04f * radius, -1.04f * radius, 1.04f * radius, 1.8f * radius};
}

void demo_paint_balloon(struct layer *layer, float radius, int pattern)
{
    float r = radius;
    for (int rope = -3; rope <= 3; rope += 2)
        layer_line(layer, (struct position){0.065f * rope * r, MOUTH * r},
                   (struct position){0.038f * rope * r, BASKET * r}, 0.0014f, ink_of(0x2a1420));
    layer_line(layer, (struct position){0, MOUTH * r}, (struct position){0, 1.44f * r}, 0.07f * r,
               ink_of(0xfff2a0));
    layer_box(layer, (struct bounds){-0.13f * r, BASKET * r, 0.13f * r, 1.75f * r},
              ink_of(0x6b3418));
    layer_box(layer, (struct bounds){-0.15f * r, BASKET * r, 0.15f * r, 1.6f * r},
              ink_of(0x2a1420));
    layer_paint(layer, demo_balloon_bounds(r), shade_envelope, &(struct balloon){r, pattern});
}

/* Between a straight edge, from the head to the tack, and a curved one to the clew. */
struct sail {
    struct position head, tack, clew;
    float belly;
};

static struct ink shade_sail(struct position at, float pixel, const void *shape)
{
    const struct sail *sail = shape;
    float t = (at.y - sail->head.y) / (sail->tack.y - sail->head.y);
    float luff = sail->head.x + t * (sail->tack.x - sail->head.x);
    float leech = sail->head.x + t * (sail->clew.x - sail->head.x) + sail->belly * t * (1 - t);
    float side = sail->clew.x > sail->tack.x ? 1 : -1;
    float depth = MIN(side * (at.x - luff), side * (leech - at.x));
    return ink_at_edge(ink_of(0x00ff00), MIN(depth, sail->tack.y - at.y), pixel);
}

static struct ink shade_hull(struct position at, float pixel, const void *unused)
{
    (void)unused;
    float below_deck = at.y + 0.03f + 0.35f * at.x * at.x - 0.02f * at.x;
    float bow = 0.6f * (at.x + 0.11f - 1.1f * at.y), stern = 0.145f - 0.4f * at.y - at.x;
    struct ink ink = ink_mix(ink_of(0xfff4ea), ink_of(0x9d8fc0), below_deck / 0.035f);
    ink = ink_mix(ink, ink_of(0xd42a24), 0.5f + (0.002f - fabsf(below_deck - 0.009f)) / pixel);
    return ink_at_edge(ink, MIN(below_deck, MIN(bow, stern)), pixel);
}

void demo_paint_boat(struct layer *layer)
{
    static const struct sail sails[] = {
        {{0.004f, -0.32f}, {0.004f, -0.055f}, {0.14f, -0.055f}, 0.1f},
        {{-0.006f, -0.29f}, {-0.012f, -0.048f}, {-0.135f, -0.048f}, -0.06f},
    };
    struct position top = {0, -0.335f};
    struct ink wood = ink_of(0x2a1420), wire = ink_of(0xffe9d6);
    layer_line(layer, top, (struct position){-0.15f, -0.04f}, 0.0013f, wire);
    layer_line(layer, top, (struct position){0.155f, -0.036f}, 0.0013f, wire);
    for (size_t i = 0; i < sizeof sails / sizeof *sails; i++)
        layer_paint(layer, DEMO_BOAT_BOUNDS, shade_sail, &sails[i]);
    layer_line(layer, top, (struct position){0, -0.02f}, 0.0045f, wood);
    layer_line(layer, (struct position){0, -0.053f}, (struct position){0.143f, -0.053f}, 0.004f,
               wood);
    layer_line(layer, (struct position){0.004f, -0.338f}, (struct position){0.026f, -0.334f},
               0.007f, ink_of(0xff1e28));
    layer_line(layer, (struct position){0.025f, -0.033f}, (struct position){0.085f, -0.033f},
               0.016f, ink_of(0x8a4a26));
    layer_paint(layer, DEMO_BOAT_BOUNDS, shade_hull, NULL);
}
