/* What a stream remembers, and when it forgets. */
#include "gpu/support/call.h"
#include "gpu/support/check_targets.h"

#include <malloc.h>
#include <math.h>

#define FRAME_S 0.04

enum { WIDTH = 160, HEIGHT = 90 };

/* Each filter that has a memory, and the same with a change that must not end it. */
static struct subject {
    const char *chain, *changed;
    const char *scene;
    bool finds_people;
} denoise = {"denoise", "denoise=90", "still", false},
  autolight = {"autolight", "gamma=1,autolight=90", "still", false},
  matte = {"matte", "denoise,portrait", "still", true},
  follow = {"follow=1.5", "follow=1.5,sepia", "walking", true};

static const struct subject *subject;

static test_call open_subject(void **state)
{
    subject = *state;
    if (subject->finds_people)
        need_model();
    test_call call = call_open(subject->chain, WIDTH, HEIGHT);
    call.noise = 3;
    return call;
}

/* Dim and noisy, and slowly growing lighter, so that the past matters to each filter. */
static void film(test_call *call, int frame)
{
    call->light = 0.35 + 0.003 * frame;
    call_film(call, subject->scene, 4 * frame * FRAME_S);
}

static void play(test_call *call, int first, int last)
{
    for (int frame = first; frame <= last; frame++) {
        film(call, frame);
        call_filter(call, frame * FRAME_S);
    }
}

static bool is_as_new(const test_call *call)
{
    ref_image fresh = call_afresh(call);
    bool is_equal = largest_difference(&call->result, &fresh) == 0;
    ref_image_free(&fresh);
    return is_equal;
}

/* The call must show what one does that has played up to this frame, and done nothing else. */
static void assert_undisturbed(void **state, test_call *call, int last)
{
    test_call plain = open_subject(state);
    play(&plain, 0, last);
    assert_false(is_as_new(&plain));
    assert_int_equal(largest_difference(&call->result, &plain.result), 0);
    call_close(&plain);
    call_close(call);
}

static void the_same_time_again_changes_nothing(void **state)
{
    test_call call = open_subject(state);
    for (int frame = 0; frame <= 2; frame++) {
        play(&call, frame, frame);
        ref_image first = ref_image_convert(&call.result, call.result.channels);
        for (int again = 0; again < 2 * frame; again++) {
            call_filter(&call, frame * FRAME_S);
            assert_int_equal(largest_difference(&call.result, &first), 0);
        }
        ref_image_free(&first);
    }
    play(&call, 3, 3);
    assert_undisturbed(state, &call, 3);
}

static void a_reset_or_an_earlier_time_makes_a_new_stream(void **state)
{
    test_call call = open_subject(state);
    play(&call, 0, 1);
    camsieve_stream_reset(call.stream);
    play(&call, 2, 2);
    assert_true(is_as_new(&call));
    play(&call, 3, 3);
    film(&call, 4);
    call_filter(&call, 3 * FRAME_S - 1e-9);
    assert_true(is_as_new(&call));
    play(&call, 0, 1);
    assert_undisturbed(state, &call, 1);
}

static void streams_on_one_engine_do_not_mix(void **state)
{
    test_call call = open_subject(state), other = open_subject(state);
    camsieve_stream_destroy(other.stream);
    assert_ok(camsieve_stream_create(call.engine, &other.stream));
    for (int frame = 0; frame <= 2; frame++) {
        film(&other, frame + 5);
        call_filter(&other, 10 * frame);
        if (frame == 1)
            camsieve_stream_reset(other.stream);
        play(&call, frame, frame);
    }
    call_close(&other);
    assert_undisturbed(state, &call, 2);
}

static void lone_runs_remember_nothing_and_disturb_no_stream(void **state)
{
    test_call call = open_subject(state);
    for (int frame = 0; frame <= 2; frame++) {
        play(&call, frame, frame);
        film(&call, frame + 1);
        ref_image lone = filter_image(call.engine, subject->chain, &call.picture);
        ref_image fresh = call_afresh(&call);
        assert_int_equal(largest_difference(&lone, &fresh), 0);
        ref_image_free(&fresh);
        ref_image_free(&lone);
    }
    assert_undisturbed(state, &call, 2);
}

/* As when a key is pressed, or a window opens, and the same frame is filtered again. */
static void history_outlives_changes_of_strength_look_and_targets(void **state)
{
    test_call call = open_subject(state);
    play(&call, 0, 1);
    call_set_chain(&call, subject->changed);
    call_filter(&call, FRAME_S);
    assert_false(is_as_new(&call));
    call_set_chain(&call, subject->chain);

    camsieve_target targets[] = {target_in(CAMSIEVE_FORMAT_NV12), DEFAULT_TARGET};
    targets[0].width = targets[0].height = 50;
    targets[1].stage = 0;
    camsieve_frame *input = image_frame(&call.picture), *results[LENGTH(targets)];
    assert_ok(camsieve_stream_run(call.stream, call.chain, input, llround(FRAME_S * 1e9), targets,
                                  LENGTH(targets), results));
    release_frames(results, LENGTH(results));
    camsieve_frame_release(input);
    play(&call, 2, 2);
    assert_undisturbed(state, &call, 2);
}

static void a_dropped_frame_changes_little(void **state)
{
    enum { DROPPED = 3, LAST = 6 };
    test_call whole = open_subject(state), gapped = open_subject(state);
    play(&whole, 0, LAST);
    play(&gapped, 0, DROPPED - 1);
    play(&gapped, DROPPED + 1, LAST);
    ref_image fresh = call_afresh(&whole);
    const ref_area all = whole_area(&fresh);
    assert_at_most(mean_difference(&gapped.result, &whole.result, all) /
                       mean_difference(&fresh, &whole.result, all),
                   0.5, "%s: a gap's effect, as a share of a reset's", subject->chain);
    ref_image_free(&fresh);
    call_close(&gapped);
    call_close(&whole);
}

static void a_steady_stream_allocates_nothing(void **state)
{
    test_call call = open_subject(state);
    play(&call, 0, 0);
    size_t allocations = camsieve_engine_allocations(call.engine);
    for (int second = 1; second <= 5; second++)
        call_filter(&call, second);
    assert_int_equal(camsieve_engine_allocations(call.engine), allocations);
    call_close(&call);
}

/* ---- Changing chains ---- */

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers have a heap of their own. */
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static size_t heap_bytes(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Each chain needs a history of its own. Time stands still while a video is paused. */
static void endless_changes_keep_memory_bounded(void **state)
{
    static const char *const toggled[] = {"mirror", "flip",  "invert", "gamma",
                                          "hue",    "sepia", "box"};
    enum { CHAINS = 1 << LENGTH(toggled) };
    for (int is_paused = 0; is_paused <= 1; is_paused++) {
        test_call call = call_open("none", WIDTH, HEIGHT);
        call_film(&call, "empty", 0);
        size_t early = 0;
        for (int i = 0; i < CHAINS; i++) {
            chain_text chain = {""};
            for (int k = 0; k < LENGTH(toggled); k++)
                if (i >> k & 1)
                    append_text(&chain, "%s,", toggled[k]);
            append_text(&chain, "denoise,autolight");
            call_set_chain(&call, chain.text);
            call_filter(&call, is_paused ? 0 : i * FRAME_S);
            if (i == CHAINS / 4)
                early = heap_bytes();
        }
        assert_at_most(((double)heap_bytes() - (double)early) / ref_image_bytes(&call.picture), 30,
                       "growth, in frames");
        call_close(&call);
    }
}

/* The people fill most of the frame, so that denoise still finds noise once the room is hidden. */
static void nothing_of_a_sharp_room_lingers_once_it_is_hidden(void **state)
{
    static const char *const hiding[] = {"portrait,denoise=100", "backdrop=c8d0d0,denoise=100"};
    static const struct figure close_up[] = {{0.3, 0.3, .size = 0.6}, {0.7, 0.3, .size = 0.6}};
    need_model();
    for (int i = 0; i < LENGTH(hiding); i++) {
        test_call call = call_open("denoise=100", 2 * WIDTH, 2 * HEIGHT);
        call.noise = 6;
        for (int frame = 0; frame <= 2; frame++) {
            if (frame == 2)
                call_set_chain(&call, hiding[i]);
            call_film_people(&call, close_up, LENGTH(close_up), frame * FRAME_S);
            call_filter(&call, frame * FRAME_S);
        }
        assert_true(is_as_new(&call));
        call_close(&call);
    }
}

static int passes_of(test_call *call, const char *first, const char *rest)
{
    chain_text chain = {""};
    append_text(&chain, "%s%s", first, rest);
    call_set_chain(call, chain.text);
    call_filter(call, 0);
    return camsieve_engine_passes(call->engine);
}

static void people_are_found_once_for_all_stages(void **state)
{
    static const char *const firsts[] = {"portrait", "backdrop", "matte", "follow", "call,mirror"};
    need_model();
    test_call call = call_open("none", WIDTH, HEIGHT);
    call_film(&call, "still", 0);
    const int finding = passes_of(&call, "matte", "");
    for (int i = 0; i < LENGTH(firsts); i++)
        assert_at_most(passes_of(&call, firsts[i], ",backdrop") - passes_of(&call, firsts[i], ""),
                       finding / 3.0, "passes for a backdrop after %s", firsts[i]);
    call_close(&call);
}

#define FOR(test, name)                                                                            \
    {                                                                                              \
#test " (" #name ")", test, NULL, NULL, &(name)                                            \
    }
#define FOR_EACH(test) FOR(test, denoise), FOR(test, autolight), FOR(test, matte), FOR(test, follow)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOR_EACH(the_same_time_again_changes_nothing),
        FOR_EACH(a_reset_or_an_earlier_time_makes_a_new_stream),
        FOR_EACH(streams_on_one_engine_do_not_mix),
        FOR_EACH(lone_runs_remember_nothing_and_disturb_no_stream),
        FOR_EACH(history_outlives_changes_of_strength_look_and_targets),
        FOR_EACH(a_dropped_frame_changes_little),
        FOR_EACH(a_steady_stream_allocates_nothing),
        cmocka_unit_test(endless_changes_keep_memory_bounded),
        cmocka_unit_test(nothing_of_a_sharp_room_lingers_once_it_is_hidden),
        cmocka_unit_test(people_are_found_once_for_all_stages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
