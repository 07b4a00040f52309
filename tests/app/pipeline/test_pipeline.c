/* The pipeline: frames, keys and faults. */
#include "app/support/pipeline_fixture.h"
#include "base/message.h"

#include <string.h>

/* ---- Frames ---- */

static void the_newest_live_frame_wins_and_the_rest_are_counted(void **state)
{
    rig.runs_allowed = 0;
    rig_start(1);
    AWAIT(rig.runs_begun == 1);
    rig.frames_allowed = 100;
    AWAIT(rig.reads_begun == 101);
    rig.runs_allowed = INT32_MAX;
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 2);
    rig_next_scene();
    assert_int_equal(rig_pane_value(3), 100);
    assert_false(rig_is_awake(0));
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(pipeline_summary(rig.pipeline).dropped, 98);
}

static void a_conversion_keeps_every_frame_with_a_bounded_pool(void **state)
{
    rig_convert_to((const char *[]){"a.mkv", "b.y4m"}, 2);
    rig_start(200);
    assert_true(rig_finish_by_itself());
    assert_int_equal(video_facts_of("a.mkv").frame_count, 200);
    assert_int_equal(video_facts_of("a.mkv").last_time_ms, 1990);
    assert_int_equal(video_facts_of("b.y4m").frame_count, 200);
    assert_int_equal(pipeline_summary(rig.pipeline).dropped, 0);
    assert_in_range(camsieve_engine_allocations(rig.config.engine), 1, 20);
}

static void a_watched_file_keeps_its_pace_and_its_last_frame(void **state)
{
    rig.source.kind = SOURCE_TIMED;
    rig.last_event = SOURCE_END;
    int64_t start_ns = clock_now_ns();
    rig_start(20);
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 20);
    assert_true(clock_now_ns() - start_ns >= 19 * PERIOD_NS);
    rig_next_scene();
    rig_set_chain("sobel");
    rig_apply();
    rig_next_scene();
    assert_int_equal(rig_pane_value(0), 20);
    assert_int_equal(rig_pane_value(3), 0);
    assert_false(pipeline_status(rig.pipeline).finished);
    assert_true(pipeline_finish(rig.pipeline));
}

/* ---- Keys ---- */

static void assert_stages(const char *chain, enum view view, const char *expected)
{
    rig_set_chain(chain);
    rig.settings.view = view;
    rig_apply();
    rig_next_scene();
    char stages[MAX_PANES + 1] = "";
    for (int i = 0; i < rig.scene.pane_count; i++)
        stages[i] = (char)('0' + rig.scene.panes[i].stage);
    assert_string_equal(stages, expected);
    assert_int_equal(rig.scene.view, view);
}

static void each_view_gets_its_stages(void **state)
{
    rig_start(1);
    rig_next_scene();
    assert_stages("none", VIEW_WINDOWS, "0000");
    assert_stages("grey", VIEW_WINDOWS, "0111");
    assert_stages("grey,sobel", VIEW_GRID, "0122");
    assert_stages("grey,box,sobel", VIEW_WINDOWS, "0123");
    assert_stages("mirror,grey,box,box,sobel", VIEW_WINDOWS, "0345");
    assert_stages("grey,box,sobel", VIEW_SPLIT, "03");
    assert_stages("grey,box,sobel", VIEW_SINGLE, "3");
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(pipeline_summary(rig.pipeline).frames_out, 1);
}

static void a_pause_holds_the_frame_and_rests_the_source(void **state)
{
    rig.source.kind = SOURCE_TIMED;
    rig_start(1);
    rig_next_scene();
    AWAIT(rig.reads_begun == 2);
    rig.settings.paused = true;
    rig_apply();
    rig_next_scene();
    rig.frames_allowed = 5;
    AWAIT(rig.frames_read == 2); /* the read that had begun */

    rig.settings.black = true;
    rig_apply();
    rig_next_scene();
    assert_int_equal(rig_pane_value(0), 1);
    assert_int_equal(rig_pane_value(3), 0);
    assert_int_equal(rig.reads_begun, 2);

    rig.settings.paused = false;
    rig_apply();
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 5);
    assert_true(pipeline_finish(rig.pipeline));
}

static void black_reaches_the_outputs_even_with_no_filter(void **state)
{
    rig.config.output_paths = (const char *[]){"last.png"};
    rig.config.output_count = 1;
    rig_set_chain("none");
    rig_start(1);
    rig_next_scene();
    rig.settings.black = true;
    rig_apply();
    assert_true(pipeline_finish(rig.pipeline));

    struct source_config config = {rig.config.engine, "last.png", .threads = 1, .stop_fd = -1};
    struct source *picture = source_open(&config);
    struct shot shot;
    assert_int_equal(source_read(picture, &shot), SOURCE_FRAME);
    assert_int_equal(*camsieve_frame_plane(shot.frame, 0), 0);
    camsieve_frame_release(shot.frame);
    source_close(picture);
}

static void a_chain_that_does_not_fit_is_refused_once(void **state)
{
    rig_start(1);
    rig_next_scene();
    rig_set_chain("mirror,mirror");
    rig_apply();
    rig_next_scene();
    struct notice refusal = message_notice();
    assert_non_null(strstr(refusal.text, "keeping the last chain"));

    rig.frames_allowed = 2;
    rig_next_scene();
    assert_int_equal(rig_pane_value(3), 2);
    assert_string_equal(camsieve_chain_text(rig.scene.chain), "grey");
    assert_int_equal(message_notice().time_ns, refusal.time_ns);
    assert_true(pipeline_finish(rig.pipeline));
}

static void snapshots_wait_for_a_frame_and_outlast_the_run(void **state)
{
    rig_start(0);
    pipeline_snapshot(rig.pipeline);
    AWAIT(strstr(message_notice().text, "waiting for the first frame"));
    rig.frames_allowed = 1;
    rig_next_scene();
    pipeline_snapshot(rig.pipeline);
    pipeline_snapshot(rig.pipeline);
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(files_matching("saved/camsieve-*.png"), 3);
}

static void a_recording_of_a_still_picture_has_its_true_length(void **state)
{
    rig_start(1);
    rig_next_scene();
    assert_true(pipeline_status(rig.pipeline).recording_ns < 0);
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(pipeline_status(rig.pipeline).recording_ns > 400 * NS_PER_MS);
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(strstr(message_notice().text, ".mp4"));
    assert_true(video_facts_of(file_matching("saved/*.mp4")).last_time_ms >= 400);
    AWAIT(pipeline_status(rig.pipeline).recording_ns < 0);
    assert_true(pipeline_finish(rig.pipeline));
}

static void a_run_that_ends_in_a_pause_keeps_it_in_videos_alone(void **state)
{
    rig.config.output_paths = (const char *[]){"a.mkv", "a.mp4", "a.y4m"};
    rig.config.output_count = 3;
    rig_start(1);
    rig_next_scene();
    rig.settings.paused = true;
    rig_apply();
    AWAIT(pipeline_status(rig.pipeline).recording_ns > 1000 * NS_PER_MS);
    assert_true(pipeline_finish(rig.pipeline));
    assert_true(video_facts_of("a.mkv").last_time_ms >= 750);
    assert_true(video_facts_of("a.mp4").last_time_ms >= 750);
    assert_int_equal(video_facts_of("a.y4m").frame_count, 1);
}

static void a_recording_goes_on_while_the_camera_is_away(void **state)
{
    rig.config.output_paths = (const char *[]){"a.mkv"};
    rig.config.output_count = 1;
    rig.source.state.trouble = "unplugged";
    rig_start(1);
    AWAIT(pipeline_status(rig.pipeline).recording_ns > 1000 * NS_PER_MS);
    assert_true(pipeline_finish(rig.pipeline));
    assert_true(video_facts_of("a.mkv").last_time_ms >= 750);
}

/* Let a stalled source give two more frames, and end the run. */
static void finish_after_stall(void)
{
    rig.frames_allowed = 3;
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 3);
    assert_true(pipeline_finish(rig.pipeline));
}

static void frames_keep_their_pace_after_a_pause_in_a_stalled_pipe(void **state)
{
    rig.source.kind = SOURCE_TIMED;
    rig.config.output_paths = (const char *[]){"a.mkv"};
    rig.config.output_count = 1;
    rig_start(1);
    AWAIT(pipeline_status(rig.pipeline).recording_ns > 500 * NS_PER_MS);
    rig.settings.paused = true;
    rig_apply();
    int64_t paused_at_ns = pipeline_status(rig.pipeline).recording_ns;
    AWAIT(pipeline_status(rig.pipeline).recording_ns > paused_at_ns + 300 * NS_PER_MS);
    rig.settings.paused = false;
    rig_apply();
    finish_after_stall();
    struct video_facts facts = video_facts_of("a.mkv");
    assert_in_range(facts.frame_count, 3, sizeof facts.times_ms / sizeof *facts.times_ms);
    assert_int_equal(facts.last_time_ms - facts.times_ms[facts.frame_count - 2],
                     PERIOD_NS / NS_PER_MS);
}

static void frames_keep_their_pace_in_a_recording_begun_in_a_stalled_pipe(void **state)
{
    rig.source.kind = SOURCE_TIMED;
    rig_start(1);
    rig_next_scene();
    wait_until_ns(-1, clock_now_ns() + 10 * PERIOD_NS);
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(pipeline_status(rig.pipeline).recording_ns >= 0);
    finish_after_stall();
    struct video_facts facts = video_facts_of(file_matching("saved/*.mp4"));
    assert_int_equal(facts.times_ms[2] - facts.times_ms[1], PERIOD_NS / NS_PER_MS);
}

static void every_missing_level_of_the_save_folder_is_made(void **state)
{
    rig.config.save_dir = "calls/2026//spring/";
    rig_start(1);
    rig_next_scene();
    pipeline_snapshot(rig.pipeline);
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(files_matching("calls/2026/spring/camsieve-*.png"), 1);
}

/* ---- Faults ---- */

static void a_recording_that_fails_loses_its_mark_but_not_the_run(void **state)
{
    rig.config.save_dir = "/dev/null/folder";
    rig_start(1);
    rig_next_scene();
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(strstr(message_notice().text, "cannot create: Not a directory"));
    AWAIT(pipeline_status(rig.pipeline).recording_ns < 0);
    rig.frames_allowed = 2;
    rig_next_scene();
    assert_int_equal(rig_pane_value(3), 2);
    assert_false(pipeline_finish(rig.pipeline));
}

static void a_cuda_failure_finishes_every_output(void **state)
{
    rig_convert_to((const char *[]){"a.mp4", "a.mkv", "a.y4m", "a.png", "a.jpg"}, 5);
    rig.config.stats_path = "stats.json";
    rig.failing_run = 8;
    rig_start(100);
    assert_false(rig_finish_by_itself());
    assert_int_equal(video_facts_of("a.mp4").frame_count, 7);
    assert_int_equal(video_facts_of("a.mkv").frame_count, 7);
    assert_int_equal(video_facts_of("a.y4m").frame_count, 7);
    assert_int_equal(video_facts_of("a.png").frame_count, 1);
    assert_int_equal(video_facts_of("a.jpg").frame_count, 1);
    assert_int_equal(files_matching("stats.json"), 1);
}

static void a_cuda_failure_finishes_a_recording_by_key(void **state)
{
    rig.failing_run = 2;
    rig_start(1);
    rig_next_scene();
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(pipeline_status(rig.pipeline).recording_ns >= 0);
    rig.frames_allowed = 2;
    assert_false(rig_finish_by_itself());
    assert_true(video_facts_of(file_matching("saved/*.mp4")).frame_count >= 1);
}

static void a_failure_at_the_first_frame_makes_no_file(void **state)
{
    rig_convert_to((const char *[]){"a.mp4", "a.y4m", "a.png"}, 3);
    rig.config.stats_path = "stats.json";
    rig_set_chain("mirror,mirror");
    rig_start(100);
    assert_false(rig_finish_by_itself());
    assert_int_equal(files_matching("*"), 0);
}

static void a_source_that_fails_still_has_its_frames_written(void **state)
{
    rig_convert_to((const char *[]){"a.mkv"}, 1);
    rig.last_event = SOURCE_FAILED;
    rig_start(9);
    assert_false(rig_finish_by_itself());
    assert_int_equal(video_facts_of("a.mkv").frame_count, 9);
}

static void what_lies_beyond_the_frame_limit_is_not_read(void **state)
{
    rig_convert_to(NULL, 0);
    rig.last_event = SOURCE_FAILED;
    rig.config.frame_limit = 9;
    rig_start(9);
    assert_true(rig_finish_by_itself());
    assert_int_equal(rig.reads_begun, 9);
}

static void a_source_that_is_stuck_holds_up_neither_outputs_nor_exit(void **state)
{
    rig_convert_to((const char *[]){"a.png"}, 1);
    rig.last_event = SOURCE_AGAIN;
    rig.source_is_stuck = true;
    rig_start(1);
    AWAIT(rig.reads_begun == 2 && pipeline_summary(rig.pipeline).frames_out == 1);
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(files_matching("a.png"), 1);
    assert_false(pipeline_destroy(rig.pipeline));
    rig.source_is_stuck = false;
}

#define PIPELINE_TEST(name) cmocka_unit_test_setup_teardown(name, rig_set_up, rig_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        PIPELINE_TEST(the_newest_live_frame_wins_and_the_rest_are_counted),
        PIPELINE_TEST(a_conversion_keeps_every_frame_with_a_bounded_pool),
        PIPELINE_TEST(a_watched_file_keeps_its_pace_and_its_last_frame),
        PIPELINE_TEST(each_view_gets_its_stages),
        PIPELINE_TEST(a_pause_holds_the_frame_and_rests_the_source),
        PIPELINE_TEST(black_reaches_the_outputs_even_with_no_filter),
        PIPELINE_TEST(a_chain_that_does_not_fit_is_refused_once),
        PIPELINE_TEST(snapshots_wait_for_a_frame_and_outlast_the_run),
        PIPELINE_TEST(a_recording_of_a_still_picture_has_its_true_length),
        PIPELINE_TEST(a_run_that_ends_in_a_pause_keeps_it_in_videos_alone),
        PIPELINE_TEST(a_recording_goes_on_while_the_camera_is_away),
        PIPELINE_TEST(frames_keep_their_pace_after_a_pause_in_a_stalled_pipe),
        PIPELINE_TEST(frames_keep_their_pace_in_a_recording_begun_in_a_stalled_pipe),
        PIPELINE_TEST(every_missing_level_of_the_save_folder_is_made),
        PIPELINE_TEST(a_recording_that_fails_loses_its_mark_but_not_the_run),
        PIPELINE_TEST(a_cuda_failure_finishes_every_output),
        PIPELINE_TEST(a_cuda_failure_finishes_a_recording_by_key),
        PIPELINE_TEST(a_failure_at_the_first_frame_makes_no_file),
        PIPELINE_TEST(a_source_that_fails_still_has_its_frames_written),
        PIPELINE_TEST(what_lies_beyond_the_frame_limit_is_not_read),
        PIPELINE_TEST(a_source_that_is_stuck_holds_up_neither_outputs_nor_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
