/* autolight: it lifts what is too dark, smoothly, and nothing else. */
#include "gpu/support/call.h"

#include <math.h>

enum { WIDTH = 192, HEIGHT = 108, FPS = 15 };

#define DIM 0.3

/* Of SEATED_FIGURE, and a corner that no hand reaches. */
static const ref_area face = {88, 38, 16, 20};
static const ref_area corner = {150, 0, 40, 60};

static double lift_of(const test_call *call, ref_area area)
{
    return mean_level(&call->result, area) / mean_level(&call->picture, area);
}

static void a_dark_picture_is_lifted_at_once_and_more_with_more_strength(void **state)
{
    static const char *const chains[] = {"autolight=10", "autolight", "autolight=100"};
    test_call call = call_open("none", WIDTH, HEIGHT);
    call.light = DIM;
    call_film(&call, "still", 0);
    double lifts[LENGTH(chains)];
    for (int i = 0; i < LENGTH(chains); i++) {
        call_set_chain(&call, chains[i]);
        call_filter(&call, 0);
        lifts[i] = lift_of(&call, face);
    }
    assert_within(lifts[0], 1.02, lifts[1] - 0.1, "a weak lift");
    assert_within(lifts[1], 1.5, lifts[2] - 0.1, "the usual lift");
    assert_at_most(mean_level(&call.result, face), 200, "the face at the strongest");
    call_close(&call);
}

/* The room is as bright as ever. */
static void darken_people(const test_call *call)
{
    for (size_t i = 0; i < ref_image_bytes(&call->picture); i++) {
        size_t pixel = i / 3;
        double covered = call->truth.pixels[pixel] / 255.0;
        call->picture.pixels[i] = (uint8_t)(call->picture.pixels[i] * (1 - covered * (1 - DIM)));
    }
}

static void check_backlit(const char *chain)
{
    const ref_area lamp = {0, 0, 8, 8};
    test_call call = call_open(chain, WIDTH, HEIGHT);
    fill_area(&call.room, whole_area(&call.room), 0xe8e8e8);
    fill_area(&call.room, lamp, 0xffffff);
    call_film(&call, "still", 0);
    darken_people(&call);
    call_filter(&call, 0);
    assert_at_least(lift_of(&call, face), 1.4, "%s: the face's lift", chain);
    assert_within(mean_level(&call.result, corner), 0xe8, 254, "%s: the bright wall", chain);
    assert_at_least(mean_level(&call.result, lamp), 255, "%s: the lamp", chain);
    call_close(&call);
}

static void a_backlit_face_is_lifted_and_the_wall_is_not_clipped(void **state)
{
    check_backlit("autolight");
}

static void so_it_is_when_the_chain_finds_the_people(void **state)
{
    need_model();
    check_backlit("autolight,follow=1");
}

static void check_well_lit(const char *chain)
{
    static const char *const scenes[] = {"empty", "still", "far", "waving", "entering"};
    test_call call = call_open(chain, WIDTH, HEIGHT);
    call.noise = 3;
    for (int i = 0; i < LENGTH(scenes); i++) {
        camsieve_stream_reset(call.stream);
        call_play(&call, scenes[i], 4);
        assert_at_most(largest_difference(&call.result, &call.picture), 0, "%s on %s", chain,
                       scenes[i]);
    }
    call_close(&call);
}

static void a_well_lit_picture_is_left_byte_for_byte(void **state)
{
    check_well_lit("autolight=100");
}

static void also_when_the_chain_finds_the_people(void **state)
{
    need_model();
    check_well_lit("autolight=100,follow=1");
}

static void colours_keep_their_hue(void **state)
{
    test_call call = call_open("autolight=100", WIDTH, HEIGHT);
    fill_area(&call.room, whole_area(&call.room), 0x3c2814);
    call_play(&call, "empty", 0);
    const uint8_t *bgr = call.result.pixels;
    assert_at_least(bgr[2], 2 * 0x3c, "red");
    assert_within(bgr[1], bgr[2] * 2 / 3.0 - 2, bgr[2] * 2 / 3.0 + 2, "green");
    assert_within(bgr[0], bgr[2] / 3.0 - 2, bgr[2] / 3.0 + 2, "blue");
    call_close(&call);
}

/* A flash lasts two frames, and is not measured itself. */
static void check_steady(const char *what, const char *scene, double noise, double flash_light)
{
    test_call call = call_open("autolight", WIDTH, HEIGHT);
    call.noise = noise;
    double least = INFINITY, most = 0;
    for (int frame = 0; frame < 3 * FPS; frame++) {
        bool flashes = frame == FPS || frame == FPS + 1;
        call.light = flashes ? flash_light : DIM;
        call_play(&call, scene, (double)frame / FPS);
        if (flashes)
            continue;
        least = fmin(least, lift_of(&call, corner));
        most = fmax(most, lift_of(&call, corner));
    }
    assert_at_least(least, 1.3, "the lift with %s", what);
    assert_at_most(most / least, 1.015, "pumping with %s", what);
    call_close(&call);
}

static void it_does_not_pump(void **state)
{
    check_steady("noise", "still", 6, DIM);
    check_steady("a waving hand", "waving", 2, DIM);
    check_steady("a flash", "still", 2, 1);
    check_steady("a passing shadow", "still", 2, DIM / 3);
}

/* The lift, frame by frame, after the light has changed for good. */
static void check_change(double from, double to)
{
    test_call call = call_open("autolight", WIDTH, HEIGHT);
    call.light = from;
    call_play(&call, "still", 0);
    call.light = to;
    call_film(&call, "still", 0);
    ref_image goal = call_afresh(&call);
    call_filter(&call, 1.0 / FPS);
    double level = mean_level(&call.result, face);
    const double way = mean_level(&goal, face) - level;
    double longest = 0, most_back = 0;
    for (int frame = 2; frame < 10 * FPS; frame++) {
        call_filter(&call, (double)frame / FPS);
        double step = (mean_level(&call.result, face) - level) / way;
        level += step * way;
        longest = fmax(longest, step);
        most_back = fmax(most_back, -step);
    }
    assert_at_least(fabs(way), 15, "the way to go, in levels");
    /* A picture that glares may not wait as long. */
    assert_at_most(longest, to < from ? 0.2 : 0.4, "the longest step's share");
    assert_at_most(most_back, 0.001, "the longest step back");
    assert_at_most(largest_difference(&call.result, &goal), to < 1 ? 2 : 0, "the end");
    ref_image_free(&goal);
    call_close(&call);
}

static void it_eases_to_a_lasting_change_of_light(void **state)
{
    check_change(1, DIM);
    check_change(DIM, 1);
}

static void a_camera_that_starts_black_causes_no_flash(void **state)
{
    test_call call = call_open("autolight", WIDTH, HEIGHT);
    for (int frame = 0; frame <= 4; frame++) {
        call.light = frame < 4 ? 0.02 : 1;
        call_play(&call, "still", (double)frame / FPS);
    }
    assert_int_equal(largest_difference(&call.result, &call.picture), 0);
    call_close(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dark_picture_is_lifted_at_once_and_more_with_more_strength),
        cmocka_unit_test(a_backlit_face_is_lifted_and_the_wall_is_not_clipped),
        cmocka_unit_test(so_it_is_when_the_chain_finds_the_people),
        cmocka_unit_test(a_well_lit_picture_is_left_byte_for_byte),
        cmocka_unit_test(also_when_the_chain_finds_the_people),
        cmocka_unit_test(colours_keep_their_hue),
        cmocka_unit_test(it_does_not_pump),
        cmocka_unit_test(it_eases_to_a_lasting_change_of_light),
        cmocka_unit_test(a_camera_that_starts_black_causes_no_flash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
