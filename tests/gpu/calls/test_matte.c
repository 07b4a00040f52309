/* The people's mask, against the true one of the drawn people. */
#include "gpu/support/call.h"

enum { WIDTH = 320, HEIGHT = 180, FPS = 30 };

static const struct conditions {
    frame_size size;
    double light, noise;
} conditions[] = {{{WIDTH, HEIGHT}, 1, 0}, {{161, 91}, 1, 2},          {{640, 480}, 1, 0},
                  {{1280, 720}, 1, 0},     {{WIDTH, HEIGHT}, 0.25, 3}, {{640, 360}, 0.3, 6}};

static test_call open_under(const struct conditions *under)
{
    test_call call = call_open("matte", under->size.width, under->size.height);
    call.light = under->light;
    call.noise = under->noise;
    return call;
}

static void people_are_found_in_the_first_frame(void **state)
{
    static const char *const scenes[] = {"still", "far", "waving", "entering"};
    need_model();
    for (int i = 0; i < LENGTH(conditions); i++) {
        test_call call = open_under(&conditions[i]);
        for (int k = 0; k < LENGTH(scenes); k++) {
            camsieve_stream_reset(call.stream);
            call_play(&call, scenes[k], 4);
            assert_at_least(overlap(&call.result, &call.truth), 0.96,
                            "%s in conditions %d: overlap", scenes[k], i);
            assert_at_most(excess(&call.result, &call.truth), 0.007,
                           "%s in conditions %d: room shown", scenes[k], i);
        }
        call_close(&call);
    }
}

static void an_empty_room_has_nobody(void **state)
{
    need_model();
    for (int i = 0; i < LENGTH(conditions); i++) {
        test_call call = open_under(&conditions[i]);
        call_play(&call, "empty", 0);
        assert_at_most(mean_level(&call.result, whole_area(&call.result)) / 255, 0.01,
                       "conditions %d: room shown", i);
        call_close(&call);
    }
}

static void no_look_blinds_it(void **state)
{
    static const char *const chains[] = {"mosaic=2,matte", "sobel,invert,matte",
                                         "brightness=-255,matte", "backdrop=white,portrait,matte"};
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call_play(&call, "waving", 0);
    for (int i = 0; i < LENGTH(chains); i++) {
        ref_image mask = filter_image(call.engine, chains[i], &call.picture);
        assert_at_most(largest_difference(&mask, &call.result), 0, "%s", chains[i]);
        ref_image_free(&mask);
    }
    call_close(&call);
}

static ref_image filter_around(const test_call *call, const char *before, const char *after,
                               const ref_image *picture)
{
    chain_text chain = {""};
    append_text(&chain, "%s,%s", before, after);
    return filter_image(call->engine, chain.text, picture);
}

/* The person is off the middle, so that a mask that stayed behind would miss. */
static void it_follows_the_picture_through_geometry(void **state)
{
    static const char *const moves[] = {
        "mirror",
        "flip",
        "rotate=90",
        "rotate=180",
        "rotate=270",
        "crop=150:120:40:50",
        "scale=100:200",
        "zoom=2:30:60",
        "follow",
        "mirror,follow,zoom=1.2",
        "zoom=1.2,rotate=90,crop=150:200,flip,scale=333",
    };
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call_film(&call, "far", 0);
    for (int i = 0; i < LENGTH(moves); i++) {
        ref_image mask = filter_around(&call, moves[i], "matte", &call.picture);
        /* An overlay of the true mask goes wherever the picture does. */
        offer_overlay(&call.truth, NULL);
        chain_text then_grey = {""};
        append_text(&then_grey, "%s,grey", moves[i]);
        ref_image truth =
            filter_around(&call, "overlay=truth:0:0:100", then_grey.text, &call.picture);
        assert_at_least(overlap(&mask, &truth), 0.96, "%s: overlap", moves[i]);
        ref_image_free(&truth);
        ref_image_free(&mask);
    }
    call_close(&call);
}

static void a_camera_may_hang_any_way_up_if_the_chain_rights_it(void **state)
{
    static const struct {
        const char *hung, *righted;
    } cases[] = {{"rotate=180", "rotate=180"},
                 {"flip", "flip"},
                 {"rotate=90", "rotate=270"},
                 {"rotate=270", "rotate=90"},
                 {"mirror,rotate=90", "rotate=270,mirror"},
                 {"flip,rotate=90", "flip,rotate=90"},
                 {"rotate=180", "rotate=90,rotate=90"}};
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call_film(&call, "entering", 4);
    for (int i = 0; i < LENGTH(cases); i++) {
        ref_image hung = filter_image(call.engine, cases[i].hung, &call.picture);
        ref_image before = filter_around(&call, cases[i].righted, "matte", &hung);
        ref_image after = filter_around(&call, "matte", cases[i].righted, &hung);
        assert_at_least(overlap(&before, &call.truth), 0.96, "%s first: overlap", cases[i].righted);
        assert_at_least(overlap(&after, &call.truth), 0.96, "%s last: overlap", cases[i].righted);
        ref_image_free(&after);
        ref_image_free(&before);
        ref_image_free(&hung);
    }
    call_close(&call);
}

/* Takes over `now`, and returns how much it differs from the one before. */
static double change_since(ref_image *last, ref_image now)
{
    double change = last->pixels ? mean_difference(last, &now, whole_area(&now)) : 0;
    ref_image_free(last);
    *last = now;
    return change;
}

static void a_still_and_noisy_picture_does_not_flicker(void **state)
{
    enum { SETTLED = 6, FRAMES = 14 };
    need_model();
    test_call call = call_open("matte", 2 * WIDTH, 2 * HEIGHT);
    call.light = 0.6;
    call.noise = 6;
    ref_image last = {0}, last_alone = {0};
    double flicker = 0, flicker_alone = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        call_play(&call, "still", (double)frame / FPS);
        if (frame < SETTLED)
            continue;
        flicker += change_since(&last, ref_image_convert(&call.result, 1));
        flicker_alone += change_since(&last_alone, call_afresh(&call));
    }
    assert_at_most(flicker / flicker_alone, 0.4, "flicker, as a share of that without a memory");
    ref_image_free(&last_alone);
    ref_image_free(&last);
    call_close(&call);
}

/* A stream's memory must neither show the room where the hand was, nor cut off where it is. */
static void a_waving_hand_leaves_no_trail(void **state)
{
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call.noise = 2;
    for (int frame = 0; frame <= 16; frame++) {
        call_play(&call, "waving", 0.25 + (double)frame / FPS);
        if (frame % 4 || !frame)
            continue;
        ref_image alone = call_afresh(&call);
        assert_at_most(excess(&call.result, &alone), 0.001, "frame %d: the trail", frame);
        assert_at_most(excess(&alone, &call.result), 0.001, "frame %d: what is cut off", frame);
        ref_image_free(&alone);
    }
    call_close(&call);
}

static void somebody_who_is_gone_leaves_no_hole(void **state)
{
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call_play(&call, "still", 0);
    call_play(&call, "still", 1.0 / FPS);
    call_play(&call, "empty", 2.0 / FPS);
    assert_at_most(mean_level(&call.result, whole_area(&call.result)) / 255, 0.005, "room shown");
    call_close(&call);
}

/* As from an upright phone, or at night before a screen. */
static void black_around_a_bright_person_does_not_dazzle_it(void **state)
{
    const int bar = WIDTH * 3 / 8;
    need_model();
    test_call call = call_open("matte", WIDTH, HEIGHT);
    call_film(&call, "still", 0);
    for (int side = 0; side < 2; side++) {
        fill_area(&call.picture, (ref_area){side * (WIDTH - bar), 0, bar, HEIGHT}, 0);
        fill_area(&call.truth, (ref_area){side * (WIDTH - bar), 0, bar, HEIGHT}, 0);
    }
    call_filter(&call, 0);
    assert_at_least(overlap(&call.result, &call.truth), 0.96, "overlap");
    call_close(&call);
}

static void a_tall_frame_serves_as_well(void **state)
{
    need_model();
    test_call call = call_open("matte", 140, 320);
    for (int style = 0; style < FIGURE_STYLES; style++) {
        camsieve_stream_reset(call.stream);
        call_film_people(&call, &(struct figure){0.5, 0.4, 0.4, .style = style}, 1, 0);
        call_filter(&call, 0);
        assert_at_least(overlap(&call.result, &call.truth), 0.97, "person %d: overlap", style);
    }
    call_close(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(people_are_found_in_the_first_frame),
        cmocka_unit_test(an_empty_room_has_nobody),
        cmocka_unit_test(no_look_blinds_it),
        cmocka_unit_test(it_follows_the_picture_through_geometry),
        cmocka_unit_test(a_camera_may_hang_any_way_up_if_the_chain_rights_it),
        cmocka_unit_test(a_still_and_noisy_picture_does_not_flicker),
        cmocka_unit_test(a_waving_hand_leaves_no_trail),
        cmocka_unit_test(somebody_who_is_gone_leaves_no_hole),
        cmocka_unit_test(black_around_a_bright_person_does_not_dazzle_it),
        cmocka_unit_test(a_tall_frame_serves_as_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
