/* Random walks through looks, judged by which part of the frame each chain really shows. */
#include "app/support/outputs.h"
#include "command/look.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <sys/param.h>

enum { SIDE = 128, WALKS = 1500, STEPS = 6 };

/* Resampling blends in the pixels just beyond an edge. */
enum { SLACK = 6 };

static const char *const stages[] = {"mirror",    "flip",       "rotate=90",      "scale=96",
                                     "scale=192", "crop=80:80", "crop=48:48:0:0", "crop=40:40:40:8",
                                     "zoom=1.5",  "zoom=2:0:0", "zoom=2:50:25"};

static camsieve_engine *engine;
static camsieve_frame *map; /* each pixel holds its own x and y */

struct region {
    bool fits;
    int low[2], high[2];
};

static struct region region_of(camsieve_chain *chain)
{
    const camsieve_output last = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_BGR};
    camsieve_frame *result;
    struct region region = {.fits =
                                camsieve_run(engine, chain, map, &last, 1, &result) == CAMSIEVE_OK};
    for (int axis = 0; region.fits && axis < 2; axis++) {
        const uint8_t *pixels = camsieve_frame_plane(result, 0) + axis;
        size_t opposite =
            camsieve_frame_stride(result, 0) * (size_t)(camsieve_frame_height(result) - 1) +
            3 * (size_t)(camsieve_frame_width(result) - 1);
        region.low[axis] = MIN(pixels[0], pixels[opposite]);
        region.high[axis] = MAX(pixels[0], pixels[opposite]);
    }
    camsieve_frame_release(result);
    return region;
}

static bool is_within(struct region inner, struct region outer)
{
    for (int axis = 0; axis < 2; axis++)
        if (inner.low[axis] < outer.low[axis] - SLACK ||
            inner.high[axis] > outer.high[axis] + SLACK)
            return false;
    return true;
}

/* Of the first `kinds` stages. It fits the frame. */
static camsieve_chain *random_chain(int kinds)
{
    for (;;) {
        char text[128] = "none";
        for (long count = 1 + random() % 3; count > 0; count--)
            av_strlcatf(text, sizeof text, ",%s", stages[random() % kinds]);
        camsieve_chain *chain;
        assert_int_equal(camsieve_chain_parse(text, &chain, NULL), CAMSIEVE_OK);
        if (region_of(chain).fits)
            return chain;
        camsieve_chain_release(chain);
    }
}

/* Returns the chain that is current afterwards. `limit` holds all that it may show. */
static camsieve_chain *step(camsieve_chain *current, camsieve_chain *chosen, bool is_return,
                            const struct region *limit)
{
    camsieve_chain *merged;
    assert_int_equal(look_merge(current, chosen, is_return, &merged), CAMSIEVE_OK);
    struct region shown = region_of(merged);
    if (!shown.fits) {
        camsieve_chain_release(merged);
        return current;
    }
    if (limit && !is_within(shown, *limit))
        fail_msg("%s, then %s: %s shows too much", camsieve_chain_text(current),
                 camsieve_chain_text(chosen), camsieve_chain_text(merged));
    camsieve_chain_release(current);
    return merged;
}

static void only_a_preset_with_its_own_crop_or_zoom_shows_anything_new(void **state)
{
    enum { PLAIN_KINDS = 5, ALL_KINDS = sizeof stages / sizeof *stages };
    for (int walk = 0; walk < WALKS; walk++) {
        camsieve_chain *first = random_chain(ALL_KINDS), *current = camsieve_chain_retain(first);
        struct region at_first = region_of(first);
        for (int i = 0; i < STEPS; i++) {
            struct region before = region_of(current);
            bool is_plain = random() % 2;
            camsieve_chain *preset = random_chain(is_plain ? PLAIN_KINDS : ALL_KINDS);
            current = step(current, preset, false, is_plain ? &before : NULL);
            camsieve_chain_release(preset);
        }
        camsieve_chain_release(step(current, first, true, &at_first));
        camsieve_chain_release(first);
    }
}

static int draw_map(void **state)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    if (camsieve_engine_create(&options, &engine) != CAMSIEVE_OK)
        return -1;
    map = plain_frame(engine, CAMSIEVE_FORMAT_BGR, SIDE, SIDE, 0);
    for (size_t y = 0; y < SIDE; y++) {
        uint8_t *row = camsieve_frame_plane(map, 0) + y * camsieve_frame_stride(map, 0);
        for (size_t x = 0; x < SIDE; x++) {
            row[3 * x] = (uint8_t)x;
            row[3 * x + 1] = (uint8_t)y;
        }
    }
    return 0;
}

static int free_map(void **state)
{
    camsieve_frame_release(map);
    camsieve_engine_destroy(engine);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_preset_with_its_own_crop_or_zoom_shows_anything_new),
    };
    return cmocka_run_group_tests(tests, draw_map, free_map);
}
