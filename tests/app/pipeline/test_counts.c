/* The counts of frames in, out, dropped and shown. */
#include "app/support/pipeline_fixture.h"
#include "base/wait.h"
#include "pipeline/shared.h"

static void the_newest_live_frame_wins_and_the_rest_are_counted(void **state)
{
    fixture.runs_allowed = 0;
    fixture_start(1);
    AWAIT(fixture.runs_begun == 1);
    fixture.frames_allowed = 100;
    AWAIT(fixture.reads_begun == 101);
    fixture.runs_allowed = INT32_MAX;
    AWAIT(pipeline_summary(fixture.pipeline).frames_out == 2);
    fixture_next_scene();
    assert_int_equal(fixture_pane_value(3), 100);
    assert_false(fixture_is_awake(0));
    assert_true(pipeline_finish(fixture.pipeline));
    assert_int_equal(pipeline_summary(fixture.pipeline).dropped, 98);
    assert_int_equal(pipeline_summary(fixture.pipeline).frames_in, 100);
}

static void frames_that_the_source_drops_have_arrived_too(void **state)
{
    fixture_start(1);
    fixture_next_scene();
    fixture.last_event = SOURCE_DROPPED;
    AWAIT(pipeline_summary(fixture.pipeline).frames_in > 10);
    fixture.last_event = SOURCE_END;
    assert_true(pipeline_finish(fixture.pipeline));
    assert_int_equal(pipeline_summary(fixture.pipeline).frames_out, 1);
}

static bool frame_waits(void)
{
    pthread_mutex_lock(&fixture.pipeline->lock);
    bool waits = fixture.pipeline->slot.frame != NULL;
    pthread_mutex_unlock(&fixture.pipeline->lock);
    return waits;
}

/* Pause a live run with a frame in the slot. */
static void pause_with_a_frame_waiting(void)
{
    fixture_start(1);
    fixture_next_scene();
    fixture.settings.paused = true;
    AWAIT(fixture.reads_begun == 2);
    fixture_apply();
    fixture.frames_allowed = 2;
    AWAIT(frame_waits());
}

static void a_frame_that_goes_stale_in_a_pause_is_neither_in_nor_dropped(void **state)
{
    pause_with_a_frame_waiting();
    fixture.settings.paused = false;
    fixture_apply();
    assert_true(pipeline_finish(fixture.pipeline));
    assert_int_equal(pipeline_summary(fixture.pipeline).frames_in, 1);
}

static void a_frame_that_waits_at_the_end_is_neither_in_nor_dropped(void **state)
{
    pause_with_a_frame_waiting();
    assert_true(pipeline_finish(fixture.pipeline));
    assert_int_equal(pipeline_summary(fixture.pipeline).frames_in, 1);
}

static void frames_that_the_windows_miss_are_counted_whatever_keys_do(void **state)
{
    fixture_start(1);
    AWAIT(pipeline_summary(fixture.pipeline).frames_out == 1);
    fixture.frames_allowed = 2; /* before the windows are open */
    AWAIT(pipeline_summary(fixture.pipeline).frames_out == 2);
    fixture_next_scene();
    pipeline_count_shown(fixture.pipeline);
    fixture_set_chain("invert");
    fixture_apply(); /* a scene that nobody takes, but of a frame that was shown */
    for (int frames = 3; frames <= 5; frames++) {
        fixture.frames_allowed = frames;
        AWAIT(pipeline_summary(fixture.pipeline).frames_out == (uint64_t)frames);
    }
    fixture_set_chain("grey");
    fixture_apply();
    fixture_next_scene();
    assert_true(pipeline_finish(fixture.pipeline));
    assert_int_equal(pipeline_summary(fixture.pipeline).frames_not_shown, 2);
}

/* Keeps the ring of orders full, and says whether this many frames have been filtered. */
static bool flood_until(uint64_t frames, int *unanswered)
{
    for (struct answer answer; pipeline_take_answer(fixture.pipeline, &answer);)
        --*unanswered;
    for (; *unanswered < MAX_ORDERS; ++*unanswered)
        pipeline_submit(fixture.pipeline,
                        &(struct order){ORDER_SETTINGS, fixture.settings, .is_followed = true});
    return pipeline_summary(fixture.pipeline).frames_out >= frames;
}

static void a_flood_of_orders_does_not_stop_the_frames(void **state)
{
    int unanswered = 0;
    fixture.source.kind = SOURCE_TIMED;
    fixture_start(1);
    AWAIT(flood_until(1, &unanswered));
    fixture.frames_allowed = 5;
    AWAIT(flood_until(5, &unanswered));
    assert_true(pipeline_finish(fixture.pipeline));
}

static void a_file_does_not_hurry_after_waiting_for_the_windows(void **state)
{
    enum { FRAMES = 5 };
    fixture.source.kind = SOURCE_TIMED;
    fixture.config.waits_for_windows = true;
    fixture_start(FRAMES);
    fixture_next_scene();
    wait_until_ns(-1, clock_now_ns() + FRAMES * PERIOD_NS);
    const int64_t shown_ns = clock_now_ns();
    pipeline_count_shown(fixture.pipeline);
    AWAIT(pipeline_summary(fixture.pipeline).frames_out == FRAMES);
    assert_true(clock_now_ns() - shown_ns >= (FRAMES - 1) * PERIOD_NS);
    assert_true(pipeline_finish(fixture.pipeline));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PIPELINE_TEST(the_newest_live_frame_wins_and_the_rest_are_counted),
        PIPELINE_TEST(frames_that_the_source_drops_have_arrived_too),
        PIPELINE_TEST(a_frame_that_goes_stale_in_a_pause_is_neither_in_nor_dropped),
        PIPELINE_TEST(a_frame_that_waits_at_the_end_is_neither_in_nor_dropped),
        PIPELINE_TEST(frames_that_the_windows_miss_are_counted_whatever_keys_do),
        PIPELINE_TEST(a_flood_of_orders_does_not_stop_the_frames),
        PIPELINE_TEST(a_file_does_not_hurry_after_waiting_for_the_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
