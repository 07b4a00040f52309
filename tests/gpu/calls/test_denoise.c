/* denoise: less noise where nothing moves, and no ghost where something does. */
#include "gpu/support/call.h"

#include <math.h>

enum { WIDTH = 256, HEIGHT = 144, FPS = 30, NOISE = 6, SETTLED = FPS / 2 };

static double noise_left(const test_call *call, ref_area area)
{
    return mean_difference(&call->result, &call->clean, area) /
           mean_difference(&call->picture, &call->clean, area);
}

static double noise_left_after_a_second(const char *chain, int fps, double light)
{
    test_call call = call_open(chain, WIDTH, HEIGHT);
    call.light = light;
    call.noise = NOISE;
    for (int frame = 0; frame <= fps; frame++)
        call_play(&call, "still", (double)frame / fps);
    double left = noise_left(&call, whole_area(&call.clean));
    call_close(&call);
    return left;
}

static void less_than_half_of_the_noise_is_left(void **state)
{
    assert_at_most(noise_left_after_a_second("denoise", 30, 0.8), 0.5, "at 30 fps");
    assert_at_most(noise_left_after_a_second("denoise", 15, 0.8), 0.5, "at 15 fps");
    assert_at_most(noise_left_after_a_second("denoise", 30, 0.25), 0.5, "in the dark");
}

static void more_strength_leaves_less(void **state)
{
    double usual = noise_left_after_a_second("denoise", 15, 0.8);
    assert_at_least(noise_left_after_a_second("denoise=10", 15, 0.8) / usual, 1.1, "a weak one");
    assert_at_most(noise_left_after_a_second("denoise=100", 15, 0.8) / usual, 0.99, "a strong one");
}

static void the_first_frame_and_a_clean_video_are_left_alone(void **state)
{
    test_call call = call_open("denoise", WIDTH, HEIGHT);
    call.noise = NOISE;
    call_play(&call, "still", 0);
    assert_int_equal(largest_difference(&call.result, &call.picture), 0);
    call.noise = 0;
    camsieve_stream_reset(call.stream);
    for (int frame = 0; frame < 8; frame++) {
        call_play(&call, "walking", (double)frame / FPS);
        assert_at_most(largest_difference(&call.result, &call.picture), 2, "frame %d", frame);
    }
    call_close(&call);
}

/* A ghost is an error that does not cancel over an area, as noise does. */
static double ghost_in(const test_call *call, ref_area area)
{
    return fabs(mean_level(&call->result, area) - mean_level(&call->clean, area));
}

/* From a strong contrast down to one that is only twice the noise. */
static void a_moving_object_leaves_no_ghost(void **state)
{
    static const int contrasts[] = {100, 30, 2 * NOISE};
    enum { WALL = 100, STEP = 11, SIDE = 40, TOP = 50 };
    for (int i = 0; i < LENGTH(contrasts); i++) {
        test_call call = call_open("denoise", WIDTH, HEIGHT);
        call.noise = NOISE;
        double ghost = 0;
        for (int frame = 0; frame < SETTLED + 8; frame++) {
            int left = 20 + STEP * (frame < SETTLED ? 0 : frame - SETTLED + 1);
            fill_area(&call.room, whole_area(&call.room), WALL * 0x010101);
            fill_area(&call.room, (ref_area){left, TOP, SIDE, SIDE},
                      (WALL + contrasts[i]) * 0x010101);
            call_play(&call, "empty", (double)frame / FPS);
            if (frame >= SETTLED)
                ghost = fmax(ghost, ghost_in(&call, (ref_area){left - STEP, TOP, STEP, SIDE}));
        }
        assert_at_most(ghost, NOISE / 2.0, "the ghost of %d levels", contrasts[i]);
        assert_at_most(noise_left(&call, (ref_area){0, 0, WIDTH, 32}), 0.5, "the noise elsewhere");
        call_close(&call);
    }
}

/* Too small to change the mean of its surroundings. */
static void a_speck_that_goes_leaves_no_ghost(void **state)
{
    const ref_area speck = {99, 51, 2, 2};
    test_call call = call_open("denoise", WIDTH, HEIGHT);
    call.noise = NOISE;
    fill_area(&call.room, whole_area(&call.room), 0x606060);
    for (int frame = 0; frame <= SETTLED; frame++) {
        fill_area(&call.room, speck, frame < SETTLED ? 0xb0b0b0 : 0x606060);
        call_play(&call, "empty", (double)frame / FPS);
    }
    assert_at_most(ghost_in(&call, speck), NOISE, "the ghost");
    call_close(&call);
}

static void a_cut_leaves_no_ghost(void **state)
{
    test_call call = call_open("denoise", WIDTH, HEIGHT);
    call.noise = NOISE;
    for (int frame = 0; frame < SETTLED; frame++)
        call_play(&call, "still", (double)frame / FPS);
    fill_area(&call.room, whole_area(&call.room), 0xa0a0a0);
    call_play(&call, "empty", (double)SETTLED / FPS);
    double ghost = 0;
    for (int y = 0; y < HEIGHT; y += 16)
        for (int x = 0; x < WIDTH; x += 16)
            ghost = fmax(ghost, ghost_in(&call, (ref_area){x, y, 16, 16}));
    assert_at_most(ghost, NOISE * 0.75, "the strongest ghost");
    call_close(&call);
}

/* In the dark, skin differs from a wall by little more than its hue. */
static void a_change_of_colour_alone_leaves_no_ghost(void **state)
{
    const ref_area hand = {64, 48, 48, 48};
    test_call call = call_open("denoise", WIDTH, HEIGHT);
    call.noise = NOISE;
    fill_area(&call.room, whole_area(&call.room), 0x202020);
    for (int frame = 0; frame <= SETTLED; frame++) {
        fill_area(&call.room, hand, frame < SETTLED ? 0x281e1a : 0x202020);
        call_play(&call, "empty", (double)frame / FPS);
    }
    double redness = 0;
    for (int y = hand.top; y < hand.top + hand.height; y++)
        for (int x = hand.left; x < hand.left + hand.width; x++)
            redness += ref_pixel(&call.result, x, y)[2] - ref_pixel(&call.result, x, y)[0];
    assert_at_most(redness / (hand.width * hand.height), 2, "the red that is left of 14 levels");
    call_close(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(less_than_half_of_the_noise_is_left),
        cmocka_unit_test(more_strength_leaves_less),
        cmocka_unit_test(the_first_frame_and_a_clean_video_are_left_alone),
        cmocka_unit_test(a_moving_object_leaves_no_ghost),
        cmocka_unit_test(a_speck_that_goes_leaves_no_ghost),
        cmocka_unit_test(a_cut_leaves_no_ghost),
        cmocka_unit_test(a_change_of_colour_alone_leaves_no_ghost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
