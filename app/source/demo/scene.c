#include "source/demo/scene.h"

#include "source/demo/art.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The most that a ripple moves a row sideways, in the scene's units. */
#define RIPPLE 0.009f
#define WATERLINE 0.9f

/* The farthest first. */
static const struct flight {
    struct position start;
    float radius, speed; /* units a second */
    int pattern;
} flights[] = {
    {{0.80f, 0.27f}, 0.032f, 0.022f, 3},
    {{1.44f, 0.16f}, 0.052f, 0.034f, 2},
    {{0.36f, 0.15f}, 0.070f, 0.044f, 1},
    {{1.07f, 0.19f}, 0.125f, 0.064f, 0},
};

enum { BALLOONS = sizeof flights / sizeof *flights };
enum { LAND, WATER, SHORE, BOAT, FIRST_BALLOON, LAYERS = FIRST_BALLOON + BALLOONS };

struct demo_scene {
    int width, height;
    float left; /* of the part of the scene that the frame shows */
    struct position scale;
    int ripple_px;
    struct layer layers[LAYERS];
};

/* A frame in the making. */
struct sheet {
    const struct demo_scene *scene;
    double seconds;
    uint8_t *bgr;
    size_t stride;
};

static bool make_layers(struct demo_scene *scene)
{
    float left = scene->left, right = DEMO_WIDTH - left, spare = scene->ripple_px / scene->scale.x;
    struct bounds bounds[LAYERS] = {
        [LAND] = {left, 0, right, DEMO_HORIZON},
        [WATER] = {left - spare, DEMO_HORIZON, right + spare, 1},
        [SHORE] = DEMO_SHORE_BOUNDS,
        [BOAT] = DEMO_BOAT_BOUNDS,
    };
    for (int i = 0; i < BALLOONS; i++)
        bounds[FIRST_BALLOON + i] = demo_balloon_bounds(flights[i].radius);
    for (int i = 0; i < LAYERS; i++)
        if (!layer_init(&scene->layers[i], bounds[i], scene->scale))
            return false;

    demo_paint_land(&scene->layers[LAND]);
    demo_paint_water(&scene->layers[WATER], &scene->layers[LAND]);
    demo_paint_shore(&scene->layers[SHORE]);
    demo_paint_boat(&scene->layers[BOAT]);
    for (int i = 0; i < BALLOONS; i++)
        demo_paint_balloon(&scene->layers[FIRST_BALLOON + i], flights[i].radius,
                           flights[i].pattern);
    return true;
}

struct demo_scene *demo_scene_create(int width, int height)
{
    struct demo_scene *scene = calloc(1, sizeof *scene);
    if (!scene)
        return NULL;
    /* Down to 4:3 the sides are cut off. Other shapes stretch the scene. */
    float shown = MIN(MAX((float)width / height, 4.f / 3), DEMO_WIDTH);
    scene->width = width;
    scene->height = height;
    scene->left = (DEMO_WIDTH - shown) / 2;
    scene->scale = (struct position){width / shown, (float)height};
    scene->ripple_px = (int)ceilf(RIPPLE * scene->scale.x);
    if (make_layers(scene))
        return scene;
    demo_scene_destroy(scene);
    return NULL;
}

void demo_scene_destroy(struct demo_scene *scene)
{
    for (int i = 0; i < LAYERS; i++)
        layer_free(&scene->layers[i]);
    free(scene);
}

/* How far the water has moved row y of the frame, at most ripple_px either way. */
static int ripple_at(const struct sheet *sheet, int y)
{
    const struct demo_scene *scene = sheet->scene;
    double near = clamp_unit((y / scene->scale.y - DEMO_HORIZON) / (1 - DEMO_HORIZON));
    double phase = 38 / (near + 0.32), t = sheet->seconds;
    double swell = 0.65 * sin(phase + 2.6 * t) + 0.35 * sin(2.3 * phase - 1.7 * t);
    return (int)lround(scene->ripple_px * (0.15 + 0.85 * near) * swell);
}

static uint8_t *row_of(const struct sheet *sheet, int y)
{
    return sheet->bgr + (size_t)y * sheet->stride;
}

static void draw_backdrop(const struct sheet *sheet)
{
    const struct demo_scene *scene = sheet->scene;
    const struct layer *land = &scene->layers[LAND], *water = &scene->layers[WATER];
    size_t row_bytes = 3 * (size_t)scene->width;
    for (int y = 0; y < land->height; y++)
        memcpy(row_of(sheet, y), land->bgr + (size_t)y * row_bytes, row_bytes);
    for (int y = land->height; y < scene->height; y++) {
        size_t row = (size_t)MIN(y - land->height, water->height - 1) * (size_t)water->width;
        size_t column = (size_t)(scene->ripple_px + ripple_at(sheet, y));
        memcpy(row_of(sheet, y), water->bgr + 3 * (row + column), row_bytes);
    }
}

/* Single bright pixels on the water, in new places on every frame. */
static void draw_glitter(const struct sheet *sheet, int64_t index)
{
    const struct demo_scene *scene = sheet->scene;
    int horizon = scene->layers[LAND].height, rows = scene->height - horizon;
    int count = rows ? 1 + scene->width * rows / 700 : 0, seed = (int)(index % 1000000) * 3;
    for (int i = 0; i < count; i++) {
        float near = random_at(i, seed), side = random_at(i, seed + 1) - random_at(i, seed + 2);
        float spread = i % 3 ? 0.1f + 0.25f * near : 1.3f;
        int x = (int)((DEMO_SUN_X + side * spread - scene->left) * scene->scale.x);
        if (x >= 0 && x < scene->width)
            memcpy(row_of(sheet, horizon + (int)(near * (rows - 1))) + 3 * x, "\xd8\xf4\xff", 3);
    }
}

/* Lay one row of a layer over row y of the frame, from column x on, at `strength` 256ths. */
static void draw_row(const struct sheet *sheet, const struct layer *layer, int row, int x, int y,
                     int strength)
{
    if (y < 0 || y >= sheet->scene->height)
        return;
    size_t start = (size_t)row * (size_t)layer->width;
    const uint8_t *opacity = layer->opacity + start, *from = layer->bgr + 3 * start;
    uint8_t *to = row_of(sheet, y);
    int end = MIN(layer->width, sheet->scene->width - x);
    for (int i = MAX(-x, 0); i < end; i++) {
        int kept = 255 - (opacity[i] * strength >> 8);
        if (kept == 0)
            memcpy(&to[3 * (x + i)], &from[3 * i], 3);
        else if (kept < 255)
            for (int c = 0; c < 3; c++)
                to[3 * (x + i) + c] =
                    (uint8_t)((from[3 * i + c] * strength >> 8) + to[3 * (x + i) + c] * kept / 255);
    }
}

/* With its origin at that point of the scene. */
static void draw_layer(const struct sheet *sheet, int which, struct position at, bool is_afloat)
{
    const struct demo_scene *scene = sheet->scene;
    const struct layer *layer = &scene->layers[which];
    int x = (int)lroundf((at.x + layer->corner.x - scene->left) * scene->scale.x);
    int y = (int)lroundf((at.y + layer->corner.y) * scene->scale.y);
    for (int row = 0; row < layer->height; row++) {
        draw_row(sheet, layer, row, x, y + row, 256);
        int mirrored_y = y + 2 * layer->height - 1 - row;
        if (is_afloat && mirrored_y < scene->height)
            draw_row(sheet, layer, row, x + ripple_at(sheet, mirrored_y), mirrored_y, 64);
    }
}

static struct position balloon_at(const struct flight *flight, double seconds)
{
    /* It leaves on the right and comes back on the left. */
    double margin = 1.1 * flight->radius;
    double x = fmod(flight->start.x + margin + flight->speed * seconds, DEMO_WIDTH + 2 * margin);
    double y = flight->start.y + 0.3 * flight->radius * sin(0.6 * seconds + flight->pattern);
    return (struct position){(float)(x - margin), (float)y};
}

void demo_scene_draw(const struct demo_scene *scene, int64_t index, double seconds, uint8_t *bgr,
                     size_t stride)
{
    struct sheet sheet = {scene, seconds, bgr, stride};
    draw_backdrop(&sheet);
    draw_glitter(&sheet, index);
    for (int i = 0; i < BALLOONS; i++)
        draw_layer(&sheet, FIRST_BALLOON + i, balloon_at(&flights[i], seconds), false);

    /* The boat rides at anchor, so that there is always green to key out. */
    struct position boat = {(float)(1.2 - 0.12 * sin(0.3 * seconds)),
                            (float)(WATERLINE + 0.005 * sin(1.9 * seconds))};
    draw_layer(&sheet, BOAT, boat, true);
    draw_layer(&sheet, SHORE, (struct position){0, 0}, false);
}
