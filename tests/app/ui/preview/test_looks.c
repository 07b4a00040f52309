/* The looks' thumbnails, against the real result of choosing each preset. */
#include "command/chain_reader.h"
#include "command/look.h"
#include "command/presets.h"
#include "fixture.h"
#include "source/demo/scene.h"
#include "source/file/asset.h"
#include "ui/preview/looks.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360, SHRINK = 4, MAX_OWN = LOOKS_MAX_IN_VIEW + 2 };

static camsieve_engine *engine;
static camsieve_frame *source;
static struct scene scene;
static struct looks *looks;
static camsieve_preset own[MAX_OWN];
static int first_own;

static void draw_source(double seconds)
{
    camsieve_frame_release(source);
    source = plain_frame(engine, CAMSIEVE_FORMAT_BGR, WIDTH, HEIGHT, 0);
    struct demo_scene *demo = demo_scene_create(WIDTH, HEIGHT);
    assert_true(source && demo);
    demo_scene_draw(demo, 0, seconds, bitmap_of(source).pixels, bitmap_of(source).stride);
    demo_scene_destroy(demo);
}

static int enter(void **state)
{
    assert_true(asset_create_engine(&engine, &(struct fault){0}));
    draw_source(0);
    presets_set_own(NULL, 0);
    first_own = preset_count();
    return home_enter(state);
}

static int leave(void **state)
{
    looks_free(looks);
    scene_release(&scene);
    camsieve_frame_release(source);
    camsieve_engine_destroy(engine);
    looks = NULL;
    source = NULL;
    return home_leave(state);
}

/* The user's presets alone are in view. */
static void start(const char *const chains[], int count)
{
    for (int i = 0; i < count; i++)
        own[i] = (camsieve_preset){"mine", chains[i], ""};
    presets_set_own(own, count);
    looks = looks_create();
    assert_non_null(looks);
    looks_set_in_view(looks, first_own, count);
}

#define START(...)                                                                                 \
    start((const char *const[]){__VA_ARGS__}, LENGTH(((const char *const[]){__VA_ARGS__})))

static camsieve_chain *read_chain(const char *text)
{
    camsieve_chain *chain;
    if (chain_read(text, &chain) != CAMSIEVE_OK)
        fail_msg("%s: %s", text, camsieve_last_error());
    return chain;
}

static camsieve_frame *run_small(camsieve_chain *chain, int stage, struct size room, bool is_black)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.stage = stage;
    target.format = CAMSIEVE_FORMAT_BGR;
    target.width = room.width;
    target.height = room.height;
    target.fit = CAMSIEVE_FIT_INSIDE;
    target.black = is_black;
    camsieve_stream *stream;
    camsieve_frame *result;
    assert_int_equal(camsieve_stream_create(engine, &stream), CAMSIEVE_OK);
    assert_int_equal(camsieve_stream_run(stream, chain, source, 0, &target, 1, &result), 0);
    camsieve_stream_destroy(stream);
    return result;
}

/* The demo has lines too thin for a thumbnail, which a crop or an erode would bring out. */
static void soften_source(void)
{
    camsieve_chain *blur = read_chain("gauss=4");
    camsieve_frame *soft = run_small(blur, 1, (struct size){WIDTH, HEIGHT}, false);
    camsieve_chain_release(blur);
    camsieve_frame_release(source);
    source = soft;
}

/* Make the scene as the pipeline does. */
static void show(const char *text, bool is_black)
{
    scene_release(&scene);
    scene.chain = read_chain(text);
    int stage = 0;
    while (stage < camsieve_chain_length(scene.chain) &&
           camsieve_chain_stage_role(scene.chain, stage + 1) != CAMSIEVE_ROLE_LOOK)
        stage++;
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {camsieve_frame_shape(source)};
    assert_int_equal(camsieve_chain_shapes(scene.chain, shapes), CAMSIEVE_OK);
    scene.thumbnail_stage = stage;
    scene.thumbnail_stage_size = (struct size){shapes[stage].width, shapes[stage].height};
    scene.thumbnail =
        run_small(scene.chain, stage, (struct size){WIDTH / SHRINK, HEIGHT / SHRINK}, is_black);
}

/* As the main loop does in a pause: it stops once no more turns are asked for. */
static void settle(void)
{
    AWAIT((looks_update(looks, &scene), looks_timeout_ms(looks) < 0));
}

/* The mean difference in levels from the real result, scaled down. */
static double error_of(int index)
{
    const struct bitmap *got = looks_picture(looks, index);
    if (!got) {
        fail_msg("look %d has no picture: %s", index, looks_problem(looks, index));
        return 0;
    }
    assert_null(looks_problem(looks, index));
    camsieve_chain *preset = index < 0 ? NULL : read_chain(preset_at(index)->chain), *merged;
    assert_int_equal(look_merge(scene.chain, preset, false, &merged), CAMSIEVE_OK);
    const struct bitmap room = bitmap_of(scene.thumbnail);
    camsieve_frame *real =
        run_small(merged, CAMSIEVE_STAGE_LAST, (struct size){room.width, room.height}, false);
    const struct bitmap wanted = bitmap_of(real);
    assert_int_equal(got->channels, 3);
    assert_int_equal(got->width, wanted.width);
    assert_int_equal(got->height, wanted.height);
    double sum = 0;
    for (int y = 0; y < got->height; y++)
        for (int x = 0; x < 3 * got->width; x++)
            sum += abs(bitmap_at(got, 0, y)[x] - bitmap_at(&wanted, 0, y)[x]);
    camsieve_frame_release(real);
    camsieve_chain_release(merged);
    camsieve_chain_release(preset);
    return sum / (3 * got->width * got->height);
}

static void expect_real(int index, double max_error)
{
    const double error = error_of(index);
    if (error > max_error)
        fail_msg("%s after %s is %.1f levels from the real result",
                 index < 0 ? "no look" : preset_at(index)->chain, camsieve_chain_text(scene.chain),
                 error);
}

static void expect_own_real(double max_error)
{
    settle();
    expect_real(-1, max_error);
    for (int index = first_own; index < preset_count(); index++)
        expect_real(index, max_error);
}

static void expect_no_pictures(void)
{
    for (int index = -1; index < preset_count(); index++)
        assert_null(looks_picture(looks, index));
}

/* ---- What they show ---- */

/* Lines cannot be thinner than a pixel, so looks that draw them come out bolder. */
static bool draws_lines(const char *chain)
{
    return av_match_list(chain, "sobel,cartoon=4,sketch=6,neon=5", ',');
}

static void every_built_in_preset_is_near_its_real_result(void **state)
{
    looks = looks_create();
    show("sepia", false);
    settle();
    expect_real(-1, 0);
    bool lacks_model = false;
    for (int index = 0; index < preset_count(); index++) {
        const char *problem = looks_problem(looks, index);
        if (problem && strstr(problem, "model") && !getenv("CI"))
            lacks_model = true;
        else
            expect_real(index, draws_lines(preset_at(index)->chain) ? 50 : 5);
    }
    assert_null(looks_picture(looks, preset_count()));
    assert_null(looks_problem(looks, -2));
    if (lacks_model) {
        print_message("there is no person model\n");
        skip();
    }
}

static void lengths_in_pixels_shrink_with_the_picture(void **state)
{
    START("box=61:13", "box=29", "gauss=10", "smooth=72:12", "erode=21", "dilate=21", "pixelate=40",
          "sharpen=24", "median=5", "box=2", "crop=400:200:240:160", "crop=320:360",
          "scale=32,pixelate=2", "scale=1280,gauss=20", "scale=360:360,crop=180:180:0:0",
          "rotate=90,crop=360:200:0:440");
    soften_source();
    show("none", false);
    expect_own_real(6);
}

static void the_set_up_is_applied_once_wherever_it_stands(void **state)
{
    static const char *const chains[] = {"mirror,invert",
                                         "invert,mirror",
                                         "flip,invert,mirror",
                                         "invert,zoom=2:20:30",
                                         "rotate=90,grey,mirror",
                                         "grey,crop=400:200",
                                         "none"};
    START("sepia", "mirror,sepia", "flip,gauss=8");
    soften_source();
    for (int i = 0; i < LENGTH(chains); i++) {
        show(chains[i], false);
        expect_own_real(3);
    }
}

static void a_presets_own_crop_is_aimed_as_it_will_be(void **state)
{
    START("crop=320:360:0:0,sepia");
    show("grey,mirror", false);
    expect_own_real(3);
}

static void pictures_that_chains_name_are_drawn(void **state)
{
    write_picture("logo.png", 1200, 600, 0xff00ff);
    write_picture("blue.png", 90, 90, 0x0000ff);
    START("invert", "overlay=blue.png:0:0:30");
    static const char *const chains[] = {"none", "grey,overlay=logo.png:100:100:50"};
    for (int i = 0; i < LENGTH(chains); i++) {
        show(chains[i], false);
        expect_own_real(3);
    }
    assert_int_equal(colour_at(looks_picture(looks, -1), 150, 80), 0xff00ff);
}

/* Were the running chain's clip asked for a thumbnail's size and time, it would start over. */
static void a_video_is_a_still_and_the_running_chains_is_left_alone(void **state)
{
    write_video("clip.y4m", 32, 18, 0x99);
    camsieve_frame_release(source);
    source = plain_frame(engine, CAMSIEVE_FORMAT_BGR, WIDTH, HEIGHT, 0x00ff00);
    START("invert");
    show("vignette=1,chromakey=00ff00:80:10:100:clip.y4m", false);
    write_video("other.y4m", 32, 18, 0x33);
    assert_int_equal(rename("other.y4m", "clip.y4m"), 0);
    for (int round = 0; round < 3; round++) {
        camsieve_frame_plane(scene.thumbnail, 0)[0]++;
        settle();
        assert_int_equal(colour_at(looks_picture(looks, -1), 80, 45), 0x333333);
    }
}

static void they_follow_the_picture_and_rest_while_it_does(void **state)
{
    START("invert");
    show("none", false);
    settle();
    assert_false(looks_update(looks, &scene));
    draw_source(3);
    show("none", false);
    assert_true(error_of(first_own) > 1);
    AWAIT(looks_update(looks, &scene));
    expect_own_real(1);
}

/* ---- When there is no picture ---- */

static void no_picture_outlasts_a_black_or_missing_thumbnail(void **state)
{
    START("invert", "denoise=100");
    for (int way = 0; way < 3; way++) {
        draw_source(way);
        show("none", false);
        expect_own_real(1);
        show("none", true);
        const struct scene *gone[] = {&scene, &(struct scene){0}, NULL};
        assert_true(looks_update(looks, gone[way]));
        expect_no_pictures();
        assert_false(looks_update(looks, gone[way]));
        assert_int_equal(looks_timeout_ms(looks), -1);
    }
}

static void a_preset_that_cannot_run_says_why_and_stops_no_other(void **state)
{
    START("overlay=late.png", "lut=gone.cube", "crop=2000:2000", "invert");
    show("none", false);
    settle();
    static const char *const causes[] = {"late.png", "gone.cube", "crop"};
    for (int i = 0; i < LENGTH(causes); i++) {
        assert_null(looks_picture(looks, first_own + i));
        assert_non_null(looks_problem(looks, first_own + i));
        assert_non_null(strstr(looks_problem(looks, first_own + i), causes[i]));
    }
    expect_real(first_own + 3, 1);

    write_picture("late.png", 8, 8, 0);
    looks_update(looks, NULL);
    settle();
    expect_real(first_own, 1);
}

static void slow_presets_hold_up_no_call_and_no_other_preset(void **state)
{
    const char *slow = "chromakey=green:80:10:100:slow.png";
    write_picture("slow.png", 8, 8, 0);
    disk.is_slow = true;
    START(slow, slow, slow, slow, slow, "invert");
    show("none", false);
    AWAIT((looks_update(looks, &scene), looks_picture(looks, first_own + 5) && disk.waiting == 5));
    assert_null(looks_picture(looks, first_own));
    assert_null(looks_problem(looks, first_own));
    looks_free(looks);
    looks = NULL;
}

static void only_those_in_view_have_pictures_and_only_so_many(void **state)
{
    const char *chains[MAX_OWN];
    for (int i = 0; i < MAX_OWN; i++)
        chains[i] = "invert";
    start(chains, MAX_OWN);
    show("none", false);
    for (int first = first_own; first <= first_own + 2; first += 2) {
        looks_set_in_view(looks, first, MAX_OWN);
        settle();
        for (int index = 0; index < preset_count(); index++)
            assert_int_equal(looks_picture(looks, index) != NULL,
                             index >= first && index < first + LOOKS_MAX_IN_VIEW);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter, leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_built_in_preset_is_near_its_real_result),
        TEST(lengths_in_pixels_shrink_with_the_picture),
        TEST(the_set_up_is_applied_once_wherever_it_stands),
        TEST(a_presets_own_crop_is_aimed_as_it_will_be),
        TEST(pictures_that_chains_name_are_drawn),
        TEST(a_video_is_a_still_and_the_running_chains_is_left_alone),
        TEST(they_follow_the_picture_and_rest_while_it_does),
        TEST(no_picture_outlasts_a_black_or_missing_thumbnail),
        TEST(a_preset_that_cannot_run_says_why_and_stops_no_other),
        TEST(slow_presets_hold_up_no_call_and_no_other_preset),
        TEST(only_those_in_view_have_pictures_and_only_so_many),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
