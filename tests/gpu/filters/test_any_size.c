/* mosaic and the looks are measured by the frame: a scene comes out alike at every size. */
#include "gpu/support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const frame_size SMALL = {640, 360};

/* ---- One scene, as cameras of different sizes see it ---- */

/* Discs on a grid, each of its own size and colour, on a wall that darkens to the right. Places are
 * in units of the shorter side, and `blur` is the width of an edge. */
static void scene_colour(double x, double y, double blur, double bgr[3])
{
    const int discs_per_unit = 5;
    int column = (int)(x * discs_per_unit), row = (int)(y * discs_per_unit);
    int disc = 7 * column + 3 * row;
    double dx = x - (column + 0.5) / discs_per_unit, dy = y - (row + 0.5) / discs_per_unit;
    double depth = 0.02 + 0.012 * (disc % 6) - sqrt(dx * dx + dy * dy);
    double inside = depth > blur / 2 ? 1 : depth < -blur / 2 ? 0 : depth / blur + 0.5;
    for (int c = 0; c < 3; c++) {
        double wall = 200 - 10 * c - 50 * x;
        bgr[c] = wall + inside * (20 + disc * (37 + 22 * c) % 215 - wall);
    }
}

struct camera {
    const char *name;
    double blur; /* in units of the shorter side; an edge is at least a pixel wide */
    int noise;   /* in levels, each way */
};

static const struct camera cameras[] = {{"sharp", 0, 0}, {"soft and noisy", 1 / 120.0, 4}};

static ref_image photograph(const struct camera *camera, frame_size size)
{
    rng random = rng_named(camera->name);
    ref_image image = ref_image_new(size.width, size.height, 3);
    double pixel = 1 / fmin(size.width, size.height), blur = fmax(camera->blur, pixel);
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            double bgr[3];
            scene_colour((x + 0.5) * pixel, (y + 0.5) * pixel, blur, bgr);
            int noise = rng_between(&random, -camera->noise, camera->noise);
            for (int c = 0; c < 3; c++)
                ref_pixel(&image, x, y)[c] = (uint8_t)(bgr[c] + noise + 0.5);
        }
    }
    return image;
}

/* The chain's result, scaled down to where every size of frame can be compared. */
static ref_image thumbnail(camsieve_engine *engine, const char *chain, const ref_image *image)
{
    char text[64];
    snprintf(text, sizeof text, "%s,scale=320:180", chain);
    return filter_image(engine, text, image);
}

/* Differences of a level or two are left out: they come from rounding, and cannot be seen. */
static double mean_difference(const ref_image *a, const ref_image *b)
{
    double sum = 0;
    assert_int_equal(ref_image_bytes(a), ref_image_bytes(b));
    for (size_t i = 0; i < ref_image_bytes(a); i++)
        sum += fmax(abs(a->pixels[i] - b->pixels[i]) - 2, 0);
    return sum / (double)ref_image_bytes(a);
}

/* Each filter, and a chain that gives the picture on which it draws. */
static const struct drawing {
    const char *chain, *blank;
} drawings[] = {
    {"cartoon", "gamma=1.15,saturation=1.25"},
    {"sketch", "grey,brightness=255"},
    {"neon", "brightness=-255"},
    {"mosaic", "brightness=0"},
};

/* How far the result is from that of the small frame, as a share of all that is drawn there. */
static double unlikeness(camsieve_engine *engine, const struct drawing *drawing,
                         const ref_image *small, const ref_image *other)
{
    ref_image expected = thumbnail(engine, drawing->chain, small);
    ref_image blank = thumbnail(engine, drawing->blank, small);
    ref_image result = thumbnail(engine, drawing->chain, other);
    double share = mean_difference(&expected, &result) / mean_difference(&expected, &blank);
    ref_image_free(&result);
    ref_image_free(&blank);
    ref_image_free(&expected);
    return share;
}

static void a_scene_comes_out_alike_at_every_size(void **state)
{
    /* Frames with few pixels cannot hold the lines as well. */
    static const struct {
        frame_size size;
        double most_unlikeness;
    } frames[] = {{{1920, 1080}, 0.2},
                  {{854, 480}, 0.3},
                  {{1280, 720}, 0.2},
                  {{426, 240}, 0.6},
                  {{3840, 2160}, 0.2}};
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    for (const struct camera *camera = cameras; camera < cameras + LENGTH(cameras); camera++) {
        struct camera noiseless = {camera->name, camera->blur, 0};
        ref_image small = photograph(&noiseless, SMALL);
        for (int i = 0; i < scaled(LENGTH(frames)) && i < LENGTH(frames); i++) {
            ref_image other = photograph(camera, frames[i].size);
            for (int k = 0; k < LENGTH(drawings); k++) {
                double share = unlikeness(engine, &drawings[k], &small, &other);
                if (!(share <= frames[i].most_unlikeness))
                    fail_test("%s of the %s scene at %dx%d differs by %.0f%%", drawings[k].chain,
                              camera->name, other.width, other.height, 100 * share);
            }
            ref_image_free(&other);
        }
        ref_image_free(&small);
    }
    camsieve_engine_destroy(engine);
}

/* ---- The grid of mosaic ---- */

/* Brightness rises along one axis, so that each block along it gets a level of its own. */
static ref_image draw_ramp(frame_size size, bool down)
{
    ref_image image = ref_image_new(size.width, size.height, 1);
    for (int y = 0; y < size.height; y++)
        for (int x = 0; x < size.width; x++)
            *ref_pixel(&image, x, y) =
                (uint8_t)(256 * (down ? y : x) / (down ? size.height : size.width));
    return image;
}

/* Returns the number of blocks along the axis. */
static int check_blocks(camsieve_engine *engine, frame_size size, int cells, bool down)
{
    char text[32];
    snprintf(text, sizeof text, "mosaic=%d", cells);
    ref_image ramp = draw_ramp(size, down);
    ref_image result = filter_image(engine, text, &ramp);
    double side = fmax(fmin(size.width, size.height) / cells, 1);
    int length = down ? size.height : size.width;
    ptrdiff_t step = down ? size.width : 1;
    int blocks = 0;
    for (int start = 0, end = 1; end <= length; end++) {
        if (end < length && result.pixels[end * step] == result.pixels[start * step])
            continue;
        double leeway = start == 0 || end == length ? side / 4 : 0;
        if (fabs(end - start - side) >= leeway + 1)
            fail_test("%s at %dx%d has a block from %d to %d", text, size.width, size.height, start,
                      end);
        blocks++;
        start = end;
    }
    ref_image_free(&result);
    ref_image_free(&ramp);
    return blocks;
}

static void check_grid(camsieve_engine *engine, frame_size size, int cells)
{
    int across = check_blocks(engine, size, cells, false);
    int down = check_blocks(engine, size, cells, true);
    assert_int_equal(size.width < size.height ? across : down,
                     (int)fmin(cells, fmin(size.width, size.height)));
}

static void mosaic_has_cells_square_blocks_and_no_slivers(void **state)
{
    static const frame_size sizes[] = {{1, 1},       {13, 14},     {640, 480},  {1366, 768},
                                       {1920, 1080}, {1080, 1920}, {1081, 1080}};
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    for (int i = 0; i < LENGTH(sizes); i++)
        check_grid(engine, sizes[i], 12);
    for (int i = 0; i < scaled(300); i++) {
        frame_size size = {rng_between(&random, 1, 250), rng_between(&random, 1, 250)};
        check_grid(engine, size, rng_between(&random, 1, 40));
    }
    camsieve_engine_destroy(engine);
}

/* ---- Frames at the limits ---- */

/* Blocks of a million pixels, drafts smaller than the frame, and drafts that cannot be larger. */
static void large_and_narrow_frames_on_every_variant(void **state)
{
    static const struct {
        const char *chain;
        frame_size size;
    } cases[] = {
        {"cartoon,neon,sketch,mosaic", {731, 725}},
        {"cartoon,neon,sketch,mosaic=2", {CAMSIEVE_MAX_SIDE, 3}},
        {"cartoon,neon,sketch,mosaic=2", {3, CAMSIEVE_MAX_SIDE}},
        {"cartoon,neon,sketch,mosaic=1", {9001, 2}},
        {"mosaic=256", {300, 1001}},
        {"mosaic=1", {1100, 1001}},
    };
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(cases)); i++) {
        int k = i % LENGTH(cases);
        test_job job = plain_job(&random, cases[k].chain, cases[k].size, k % 2 == 0, PATTERN_STEP);
        check_job(suite, &job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_comes_out_alike_at_every_size),
        cmocka_unit_test(mosaic_has_cells_square_blocks_and_no_slivers),
        IN_EVERY_SUITE(large_and_narrow_frames_on_every_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
