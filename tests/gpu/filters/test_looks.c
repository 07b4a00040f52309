/* The looks, which have no reference: each has properties that hold at every strength. */
#include "gpu/support/check.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 48, HEIGHT = 32, EDGE_X = WIDTH / 2, MIDDLE_Y = HEIGHT / 2 };

typedef struct stage_under_test {
    camsieve_engine *engine;
    rng random;
    char text[32];
} stage_under_test;

static void expect(const stage_under_test *look, bool holds, const char *property)
{
    if (!holds)
        fail_test("%s: not true that %s", look->text, property);
}

/* One colour left of EDGE_X, and another from there on. Colours are 0xRRGGBB. */
static ref_image draw_edge(int channels, int left, int right)
{
    ref_image image = ref_image_new(WIDTH, HEIGHT, channels);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < channels; c++)
                ref_pixel(&image, x, y)[c] = (uint8_t)((x < EDGE_X ? left : right) >> 8 * c);
    return image;
}

static ref_image filter_edge(const stage_under_test *look, int channels, int left, int right)
{
    ref_image image = draw_edge(channels, left, right);
    ref_image result = filter_image(look->engine, look->text, &image);
    ref_image_free(&image);
    return result;
}

static int brightest_channel(const ref_image *image, int x)
{
    int most = 0;
    for (int c = 0; c < image->channels; c++)
        most = (int)fmax(most, ref_pixel(image, x, MIDDLE_Y)[c]);
    return most;
}

#define ANY_LEVEL (-1)

static void flat_pictures_become(stage_under_test *look, int level)
{
    static const int colours[] = {0x000000, 0x010101, 0xffffff, 0x0000ff, 0xff0000};
    for (int i = 0; i < 2 * (LENGTH(colours) + 8); i++) {
        int colour =
            i / 2 < LENGTH(colours) ? colours[i / 2] : rng_between(&look->random, 0, 0xffffff);
        ref_image result = filter_edge(look, i % 2 ? 1 : 3, colour, colour);
        for (size_t k = 0; k < ref_image_bytes(&result); k++) {
            int expected = level == ANY_LEVEL ? result.pixels[k % result.channels] : level;
            if (result.pixels[k] != expected)
                fail_test("%s: flat %06x gives %d, not %d", look->text, colour, result.pixels[k],
                          expected);
        }
        ref_image_free(&result);
    }
}

static double variance(const ref_image *image)
{
    double count = (double)ref_image_bytes(image), sum = 0, squares = 0;
    for (size_t i = 0; i < ref_image_bytes(image); i++) {
        sum += image->pixels[i];
        squares += image->pixels[i] * image->pixels[i];
    }
    return squares / count - sum / count * (sum / count);
}

/* ---- The properties ---- */

static void cartoon(stage_under_test *look)
{
    flat_pictures_become(look, ANY_LEVEL);
    for (int level = 40; level < 250; level += 10) {
        ref_image noisy = ref_image_new(WIDTH, HEIGHT, level % 20 ? 1 : 3);
        for (size_t i = 0; i < ref_image_bytes(&noisy); i++)
            noisy.pixels[i] = (uint8_t)(level + rng_between(&look->random, -3, 3));
        ref_image result = filter_image(look->engine, look->text, &noisy);
        if (variance(&result) >= variance(&noisy))
            fail_test("%s: noise around %d grows from %g to %g", look->text, level,
                      variance(&noisy), variance(&result));
        ref_image_free(&result);
        ref_image_free(&noisy);
    }
    for (int channels = 1; channels <= 3; channels += 2) {
        ref_image edge = filter_edge(look, channels, 0x605058, 0xf0e0e8);
        expect(look, brightest_channel(&edge, EDGE_X - 1) < 24, "an edge gets a near-black line");
        expect(look, brightest_channel(&edge, 4) > 64, "the ink stays near the edge");
        ref_image_free(&edge);
    }
}

static void sketch(stage_under_test *look)
{
    flat_pictures_become(look, 255);
    ref_image edge = filter_edge(look, 3, 0x405060, 0xf0e0d0);
    expect(look, edge.channels == 1, "the result is grey");
    expect(look, brightest_channel(&edge, EDGE_X - 1) < 160, "an edge's darker side is drawn");
    expect(look, brightest_channel(&edge, EDGE_X) == 255, "its lighter side is not");
    ref_image_free(&edge);
}

static double hue_degrees(const uint8_t bgr[3])
{
    return atan2(sqrt(3) * (bgr[1] - bgr[0]), 2 * bgr[2] - bgr[1] - bgr[0]) * 180 / M_PI;
}

/* Strong colours clip, so a hue is held only to within a twelfth of the colour wheel. */
static void neon(stage_under_test *look)
{
    static const int colours[] = {0xff4040, 0x30e030, 0x6060ff, 0xe0e020,
                                  0x20d0d0, 0xe050e0, 0xe0a080};
    flat_pictures_become(look, 0);
    for (int i = 0; i < LENGTH(colours); i++) {
        ref_image source = draw_edge(3, colours[i], 0);
        ref_image edge = filter_image(look->engine, look->text, &source);
        double turn =
            hue_degrees(ref_pixel(&edge, EDGE_X - 1, MIDDLE_Y)) - hue_degrees(source.pixels);
        expect(look, brightest_channel(&edge, EDGE_X - 1) > 128, "a strong edge lights up");
        expect(look, fabs(remainder(turn, 360)) <= 30, "it has the source's hue");
        expect(look, brightest_channel(&edge, 4) == 0, "the glow stays near the edge");
        ref_image_free(&edge);
        ref_image_free(&source);
    }
}

static const struct look {
    const char *name;
    void (*check)(stage_under_test *look);
    int direction; /* the only way in which more strength may move a pixel */
} looks[] = {{"cartoon", cartoon, -1}, {"sketch", sketch, -1}, {"neon", neon, 1}};

/* ---- The tests ---- */

static const struct look *look_named(const char *name)
{
    for (int i = 0; i < LENGTH(looks); i++)
        if (strcmp(looks[i].name, name) == 0)
            return &looks[i];
    return NULL;
}

/* Their properties are in tests/gpu/calls/. */
static bool is_tested_in_calls(const camsieve_filter *filter)
{
    return filter_finds_people(filter) || strcmp(filter->name, "denoise") == 0 ||
           strcmp(filter->name, "autolight") == 0;
}

static void every_filter_has_a_reference_or_properties(void **state)
{
    const camsieve_filter *filter;
    for (int i = 0; (filter = camsieve_filter_at(i)); i++)
        if (!ref_filter_named(filter->name) && !look_named(filter->name) &&
            !is_tested_in_calls(filter))
            fail_test("'%s' needs a row in tests/reference/filters.c or in %s", filter->name,
                      __FILE__);
}

static int greatest_strength(const struct look *look)
{
    int most = 0;
    const camsieve_argument *strength = camsieve_filter_argument(filter_named(look->name), 0);
    assert_int_equal(sscanf(strength->range, "1 to %d", &most), 1);
    return most;
}

static void properties_hold_at_every_strength(void **state)
{
    stage_under_test stage = {cpu_engine(DEFAULT_OPTIONS), rng_named(__func__), ""};
    for (const struct look *look = looks; look < looks + LENGTH(looks); look++) {
        for (int strength = 1; strength <= greatest_strength(look); strength++) {
            snprintf(stage.text, sizeof stage.text, "%s=%d", look->name, strength);
            look->check(&stage);
        }
    }
    camsieve_engine_destroy(stage.engine);
}

/* Returns whether any pixel moved. */
static bool check_strengths(camsieve_engine *engine, const struct look *look,
                            const ref_image *image)
{
    bool moved = false;
    ref_image weaker = {0};
    for (int strength = 1; strength <= greatest_strength(look); strength++) {
        char text[32];
        snprintf(text, sizeof text, "%s=%d", look->name, strength);
        ref_image result = filter_image(engine, text, image);
        for (size_t i = 0; weaker.pixels && i < ref_image_bytes(&result); i++) {
            int change = result.pixels[i] - weaker.pixels[i];
            if (change * look->direction < 0)
                fail_test("%s changes byte %zu by %d", text, i, change);
            moved = moved || change;
        }
        ref_image_free(&weaker);
        weaker = result;
    }
    ref_image_free(&weaker);
    return moved;
}

static void more_strength_moves_pixels_only_one_way(void **state)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    for (const struct look *look = looks; look < looks + LENGTH(looks); look++) {
        bool moved = false;
        for (int i = 0; i < 2 * (PATTERN_COMB + 1); i++) {
            picture_spec spec = {.format = i % 2 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR,
                                 .range = CAMSIEVE_RANGE_FULL,
                                 .width = WIDTH,
                                 .height = HEIGHT,
                                 .pattern = i / 2,
                                 .seed = rng_next(&random)};
            test_picture picture = picture_draw(&spec);
            ref_image image = ref_source_image(&picture.source);
            moved |= check_strengths(engine, look, &image);
            ref_image_free(&image);
            picture_free(&picture);
        }
        assert_true(moved);
    }
    camsieve_engine_destroy(engine);
}

/* No chain takes more passes or pictures than these: each look alone, and then mixtures. */
static void longest_chains_with_every_stage_watched(void **state)
{
    static const camsieve_format formats[] = {CAMSIEVE_FORMAT_GREY, CAMSIEVE_FORMAT_BGR,
                                              CAMSIEVE_FORMAT_AUTO};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < LENGTH(looks) + scaled(3); i++) {
        frame_size size = random_size(&random);
        chain_text chain = {""};
        for (int stage = 0; stage < CAMSIEVE_MAX_STAGES; stage++) {
            const char *name = i < LENGTH(looks) ? looks[i].name : rng_pick(&random, looks).name;
            append_stage(&random, filter_named(name), ANYWHERE, &size, &chain);
        }
        test_job job = random_sized_job(&random, chain.text, size.width, size.height);
        job.picture.format = i < LENGTH(looks) ? CAMSIEVE_FORMAT_NV12 : job.picture.format;
        watch_stages(&job, UINT64_MAX, formats[i % LENGTH(formats)]);
        check_job(suite, &job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_filter_has_a_reference_or_properties),
        cmocka_unit_test(properties_hold_at_every_strength),
        cmocka_unit_test(more_strength_moves_pixels_only_one_way),
        IN_EVERY_SUITE(longest_chains_with_every_stage_watched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
