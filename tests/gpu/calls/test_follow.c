/* Where follow points its window. People are found before any stage, so an overlay may replace the
 * picture by a ruler, whose blue and green say which column and row each pixel came from. */
#include "gpu/support/call.h"

#include <math.h>

enum { WIDTH = 256, HEIGHT = 144 };

#define FRAME_S 0.1

/* In shares of the frame's sides. */
struct window {
    double left, top, size;
};

static const struct figure on_the_left = {.x = 0.3, .y = 0.55, .size = 0.24};
static const struct figure on_the_right = {.x = 0.66, .y = 0.55, .size = 0.24, .style = 1};

static void set_zoom(test_call *call, double zoom)
{
    static uint8_t marks[HEIGHT][WIDTH][3];
    static const ref_image ruler = {WIDTH, HEIGHT, 3, marks[0][0]};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            marks[y][x][0] = (uint8_t)x, marks[y][x][1] = (uint8_t)y;
    offer_overlay(&ruler, NULL);
    chain_text chain = {""};
    append_text(&chain, "overlay=ruler:0:0:100,follow=%g", zoom);
    call_set_chain(call, chain.text);
}

static test_call open_follow(double zoom)
{
    need_model();
    test_call call = call_open("none", WIDTH, HEIGHT);
    call.noise = 2;
    set_zoom(&call, zoom);
    return call;
}

/* Where the middle of one half of the result came from, along an axis. */
static double middle_of_half(const ref_image *result, bool is_down, int half)
{
    const int side = is_down ? HEIGHT : WIDTH, count = side / 2;
    double sum = 0;
    for (int i = half * count; i < (half + 1) * count; i++)
        sum += is_down ? ref_pixel(result, 0, i)[1] : ref_pixel(result, i, 0)[0];
    return (sum / count + 0.5) / side;
}

/* Also checks that the result has the frame's size, and the window its proportions. */
static struct window show(test_call *call, const struct figure people[], int count, int frame)
{
    call_film_people(call, people, count, frame * FRAME_S);
    call_filter(call, frame * FRAME_S);
    const ref_image *result = &call->result;
    assert_true(result->width == WIDTH && result->height == HEIGHT);
    double left = middle_of_half(result, false, 0), top = middle_of_half(result, true, 0);
    double size = 2 * (middle_of_half(result, false, 1) - left);
    assert_true(fabs(2 * (middle_of_half(result, true, 1) - top) - size) < 0.02);
    return (struct window){left - size / 4, top - size / 4, size};
}

static double distance(struct window a, struct window b)
{
    return fmax(fmax(fabs(a.left - b.left), fabs(a.top - b.top)), fabs(a.size - b.size));
}

/* Where the head's centre lies in the result, from 0 to 1. */
static double place_across(struct window window, const struct figure *person)
{
    return (person->x - window.left) / window.size;
}

/* The share of the result above the hair. */
static double headroom(struct window window, const struct figure *person)
{
    return (person->y - 0.55 * person->size - window.top) / window.size;
}

static void the_first_frame_is_framed_with_headroom(void **state)
{
    const struct figure people[] = {on_the_left, on_the_right, {0.5, 0.45, .size = 0.3}};
    test_call call = open_follow(2);
    for (int i = 0; i < LENGTH(people); i++) {
        camsieve_stream_reset(call.stream);
        struct window window = show(&call, &people[i], 1, 0);
        assert_within(window.size, 0.49, 0.9, "person %d: the window's size", i);
        assert_within(place_across(window, &people[i]), 0.4, 0.6, "person %d: the place", i);
        assert_within(headroom(window, &people[i]), 0.04, 0.25, "person %d: headroom", i);
    }
    call_close(&call);
}

static void it_enlarges_by_at_most_its_zoom(void **state)
{
    static const double zooms[] = {1.3, 1.15, 1};
    test_call call = open_follow(8);
    assert_at_most(show(&call, &on_the_left, 1, 0).size, 1 / zooms[0] - 0.02, "the free size");
    for (int i = 0; i < LENGTH(zooms); i++) {
        set_zoom(&call, zooms[i]);
        assert_at_least(show(&call, &on_the_left, 1, i + 1).size * zooms[i], 0.99,
                        "the window at once after a change to %g", zooms[i]);
        camsieve_stream_reset(call.stream);
        assert_within(show(&call, &on_the_left, 1, i + 1).size * zooms[i], 0.99, 1.01,
                      "the first window at %g", zooms[i]);
    }
    call_set_chain(&call, "follow=1");
    call_filter(&call, 1);
    assert_int_equal(largest_difference(&call.result, &call.picture), 0);
    call_close(&call);
}

static void it_glides_to_a_new_place_and_rests(void **state)
{
    enum { FRAMES = 45 };
    struct figure moved = on_the_left;
    moved.x = on_the_right.x;
    test_call call = open_follow(2);
    struct window last = show(&call, &on_the_left, 1, 0);
    double fastest = 0, most_back = 0, step = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        struct window now = show(&call, &moved, 1, frame);
        step = distance(now, last);
        if (frame == 1)
            assert_at_most(step / (moved.x - on_the_left.x), 0.08, "the first step's share");
        fastest = fmax(fastest, step);
        most_back = fmax(most_back, last.left + last.size / 2 - now.left - now.size / 2);
        last = now;
    }
    assert_at_most(fastest / (moved.x - on_the_left.x), 0.2, "the longest step's share");
    assert_at_most(most_back, 0.004, "the longest step back");
    assert_at_most(step, 0, "the last step");
    assert_within(place_across(last, &moved), 0.42, 0.58, "the place in the end");
    call_close(&call);
}

static void a_stall_of_the_camera_causes_no_jump(void **state)
{
    test_call call = open_follow(2);
    struct window before = show(&call, &on_the_left, 1, 0);
    struct window after = show(&call, &on_the_right, 1, 15);
    assert_at_most(distance(before, after) / (on_the_right.x - on_the_left.x), 0.4,
                   "the step's share");
    call_close(&call);
}

static void it_holds_still_through_small_movements(void **state)
{
    test_call call = open_follow(2);
    const struct window first = show(&call, &on_the_left, 1, 0);
    for (int frame = 2; frame <= 30; frame += 2) {
        struct figure swaying = on_the_left;
        swaying.x += 0.02 * sin(0.25 * frame);
        swaying.y += 0.01 * sin(0.4 * frame);
        assert_at_most(distance(show(&call, &swaying, 1, frame), first), 0, "frame %d", frame);
    }
    call_close(&call);
}

static void it_holds_still_with_nobody_in_view(void **state)
{
    test_call call = open_follow(2);
    assert_within(show(&call, NULL, 0, 0).size, 0.999, 1.001, "the window in an empty room");
    camsieve_stream_reset(call.stream);
    const struct window last_seen = show(&call, &on_the_left, 1, 0);
    for (int frame = 1; frame <= 60; frame += frame < 10 ? 2 : 8)
        assert_at_most(distance(show(&call, NULL, 0, frame), last_seen), 0, "frame %d", frame);
    call_close(&call);
}

static void it_takes_in_a_second_person(void **state)
{
    const struct figure both[] = {on_the_left, on_the_right};
    test_call call = open_follow(2);
    struct window window = show(&call, both, 1, 0);
    assert_at_least(place_across(window, &both[1]), 0.9, "the second's place before");
    for (int frame = 2; frame <= 24; frame += 2)
        window = show(&call, both, 2, frame);
    for (int i = 0; i < LENGTH(both); i++) {
        assert_within(place_across(window, &both[i]), 0.15, 0.85, "person %d: the place", i);
        assert_at_least(headroom(window, &both[i]), 0.04, "person %d: headroom", i);
    }
    call_close(&call);
}

static void it_keeps_a_lower_head_that_touches_the_first_person(void **state)
{
    const struct figure both[] = {{0.45, 0.3, .size = 0.2}, {0.56, 0.8, 0.18, .style = 1}};
    test_call call = open_follow(2);
    struct window window = show(&call, both, 2, 0);
    assert_at_least(window.top + window.size, both[1].y + both[1].size / 2, "the window's bottom");
    assert_at_least(headroom(window, &both[0]), 0.04, "headroom");
    call_close(&call);
}

static void it_keeps_its_window_however_long_black_is_sent(void **state)
{
    test_call call = open_follow(2);
    const struct window last_seen = show(&call, &on_the_left, 1, 0);
    camsieve_target black = CAMSIEVE_TARGET_INIT;
    black.black = true;
    camsieve_frame *input = image_frame(&call.picture), *result;
    assert_ok(camsieve_stream_run(call.stream, call.chain, input, INT64_C(60000000000), &black, 1,
                                  &result));
    camsieve_frame_release(result);
    camsieve_frame_release(input);
    assert_at_most(distance(show(&call, NULL, 0, (int)(61 / FRAME_S)), last_seen), 0, "the move");
    call_close(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_frame_is_framed_with_headroom),
        cmocka_unit_test(it_enlarges_by_at_most_its_zoom),
        cmocka_unit_test(it_glides_to_a_new_place_and_rests),
        cmocka_unit_test(a_stall_of_the_camera_causes_no_jump),
        cmocka_unit_test(it_holds_still_through_small_movements),
        cmocka_unit_test(it_holds_still_with_nobody_in_view),
        cmocka_unit_test(it_takes_in_a_second_person),
        cmocka_unit_test(it_keeps_a_lower_head_that_touches_the_first_person),
        cmocka_unit_test(it_keeps_its_window_however_long_black_is_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
