/* The pipeline, between a source and an engine that the tests hold back or break on cue. */
#include "message.h"
#include "output_support.h"
#include "pipeline/control.h"

#include <poll.h>
#include <stdatomic.h>
#include <string.h>

#define PERIOD_NS (10 * NS_PER_MS)

static struct rig {
    struct stop stop;
    struct source source;
    struct pipeline_config config;
    struct settings settings; /* as keys would change them */
    struct pipeline *pipeline;
    struct scene scene;

    atomic_int reads_begun, frames_read, frames_allowed; /* frame N is grey of value N, from 1 */
    atomic_int last_event;                               /* what follows the allowed frames */
    atomic_int runs_begun, runs_allowed, failing_run;
    atomic_bool source_is_stuck, pool_ran_dry;
} rig;

static bool nap(void)
{
    return wait_until_ns(rig.stop.fd, clock_now_ns() + NS_PER_MS);
}

static enum source_event scripted_read(struct source *source, struct shot *shot)
{
    rig.reads_begun++;
    while (rig.frames_read >= rig.frames_allowed) {
        if (rig.last_event != SOURCE_AGAIN)
            return rig.last_event;
        if (rig.source_is_stuck)
            wait_until_ns(-1, clock_now_ns() + NS_PER_MS);
        else if (!nap())
            return SOURCE_END;
    }
    int index = rig.frames_read++;
    *shot = (struct shot){plain_frame(rig.config.engine, CAMSIEVE_FORMAT_GREY, 32, 16, index + 1),
                          index * PERIOD_NS, .arrival_ns = clock_now_ns()};
    if (!shot->frame)
        rig.pool_ran_dry = true;
    return shot->frame ? SOURCE_FRAME : SOURCE_FAILED;
}

/* Two mirrors stand for a chain that does not fit the frame. */
static camsieve_status scripted_run(camsieve_engine *engine, camsieve_chain *chain,
                                    camsieve_frame *input, const camsieve_output outputs[],
                                    int count, camsieve_frame *results[])
{
    int run = ++rig.runs_begun;
    while (run > rig.runs_allowed && nap())
        continue;
    if (run == rig.failing_run)
        return CAMSIEVE_ERROR_CUDA;
    if (strcmp(camsieve_chain_text(chain), "mirror,mirror") == 0)
        return CAMSIEVE_ERROR_CHAIN;
    camsieve_status status = camsieve_run(engine, chain, input, outputs, count, results);
    if (status == CAMSIEVE_ERROR_POOL_EMPTY)
        rig.pool_ran_dry = true;
    return status;
}

static const struct source_driver scripted_source = {.read = scripted_read};

static void set_chain(const char *text)
{
    camsieve_chain_release(rig.settings.chain);
    assert_int_equal(camsieve_chain_parse(text, &rig.settings.chain, NULL), CAMSIEVE_OK);
}

static int set_up(void **state)
{
    memset(&rig, 0, sizeof rig);
    rig.last_event = SOURCE_AGAIN;
    rig.runs_allowed = INT32_MAX;
    rig.source = (struct source){&scripted_source, SOURCE_LIVE, .rate = {100, 1}};
    rig.config = (struct pipeline_config){
        .run_chain = scripted_run,
        .source = &rig.source,
        .stop = &rig.stop,
        .threads = 1,
        .has_windows = true,
        .holds_last_frame = true,
        .save_dir = "saved",
    };
    rig.settings =
        (struct settings){.backend = CAMSIEVE_BACKEND_CPU, .block_width = 16, .block_height = 16};
    set_chain("grey");
    return stop_open(&rig.stop) ? scratch_folder_enter(state) : -1;
}

static int tear_down(void **state)
{
    scene_release(&rig.scene);
    bool is_destroyed = pipeline_destroy(rig.pipeline);
    camsieve_chain_release(rig.settings.chain);
    camsieve_chain_release(rig.config.settings.chain);
    camsieve_engine_destroy(rig.config.engine);
    stop_close(&rig.stop);
    return scratch_folder_leave(state) || !is_destroyed || rig.pool_ran_dry;
}

static void start(int frames_allowed)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.cpu_only = true;
    options.threads = 1;
    options.max_frames = pipeline_frames_needed(&rig.config);
    assert_int_equal(camsieve_engine_create(&options, &rig.config.engine), CAMSIEVE_OK);
    rig.frames_allowed = frames_allowed;
    rig.config.settings = rig.settings;
    camsieve_chain_retain(rig.settings.chain);
    rig.pipeline = pipeline_start(&rig.config);
    assert_non_null(rig.pipeline);
}

static void convert_to(const char *const paths[], int count)
{
    rig.source.kind = SOURCE_TIMED;
    rig.config.has_windows = rig.config.holds_last_frame = false;
    rig.config.is_conversion = true;
    rig.config.output_paths = paths;
    rig.config.output_count = count;
    rig.last_event = SOURCE_END;
}

static void apply(void)
{
    pipeline_apply(rig.pipeline, &rig.settings);
}

static bool is_awake(int timeout_ms)
{
    return poll(&(struct pollfd){pipeline_wake_fd(rig.pipeline), POLLIN, 0}, 1, timeout_ms) == 1;
}

static void next_scene(void)
{
    scene_release(&rig.scene);
    assert_true(is_awake(60000));
    assert_true(pipeline_take_scene(rig.pipeline, &rig.scene));
}

static int pane_value(int index)
{
    return *camsieve_frame_plane(rig.scene.panes[index].frame, 0);
}

static bool finish_by_itself(void)
{
    AWAIT(pipeline_status(rig.pipeline).finished);
    assert_true(is_awake(0));
    return pipeline_finish(rig.pipeline);
}

/* ---- Frames ---- */

static void the_newest_live_frame_wins_and_the_rest_are_counted(void **state)
{
    rig.runs_allowed = 0;
    start(1);
    AWAIT(rig.runs_begun == 1);
    rig.frames_allowed = 100;
    AWAIT(rig.reads_begun == 101);
    rig.runs_allowed = INT32_MAX;
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 2);
    next_scene();
    assert_int_equal(pane_value(3), 100);
    assert_false(is_awake(0));
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(pipeline_summary(rig.pipeline).dropped, 98);
}

static void a_conversion_keeps_every_frame_with_a_bounded_pool(void **state)
{
    convert_to((const char *[]){"a.mkv", "b.y4m"}, 2);
    start(200);
    assert_true(finish_by_itself());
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
    start(20);
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 20);
    assert_true(clock_now_ns() - start_ns >= 19 * PERIOD_NS);
    next_scene();
    set_chain("sobel");
    apply();
    next_scene();
    assert_int_equal(pane_value(0), 20);
    assert_int_equal(pane_value(3), 0);
    assert_false(pipeline_status(rig.pipeline).finished);
    assert_true(pipeline_finish(rig.pipeline));
}

/* ---- Keys ---- */

static void assert_stages(const char *chain, enum view view, const char *expected)
{
    set_chain(chain);
    rig.settings.view = view;
    apply();
    next_scene();
    char stages[MAX_PANES + 1] = "";
    for (int i = 0; i < rig.scene.pane_count; i++)
        stages[i] = (char)('0' + rig.scene.panes[i].stage);
    assert_string_equal(stages, expected);
    assert_int_equal(rig.scene.view, view);
}

static void each_view_gets_its_stages(void **state)
{
    start(1);
    next_scene();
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
    start(1);
    next_scene();
    AWAIT(rig.reads_begun == 2);
    rig.settings.paused = true;
    apply();
    next_scene();
    rig.frames_allowed = 5;
    AWAIT(rig.frames_read == 2); /* the read that had begun */

    rig.settings.black = true;
    apply();
    next_scene();
    assert_int_equal(pane_value(0), 1);
    assert_int_equal(pane_value(3), 0);
    assert_int_equal(rig.reads_begun, 2);

    rig.settings.paused = false;
    apply();
    AWAIT(pipeline_summary(rig.pipeline).frames_out == 5);
    assert_true(pipeline_finish(rig.pipeline));
}

static void black_reaches_the_outputs_even_with_no_filter(void **state)
{
    rig.config.output_paths = (const char *[]){"last.png"};
    rig.config.output_count = 1;
    set_chain("none");
    start(1);
    next_scene();
    rig.settings.black = true;
    apply();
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
    start(1);
    next_scene();
    set_chain("mirror,mirror");
    apply();
    next_scene();
    struct notice refusal = message_notice();
    assert_non_null(strstr(refusal.text, "keeping the last chain"));

    rig.frames_allowed = 2;
    next_scene();
    assert_int_equal(pane_value(3), 2);
    assert_string_equal(camsieve_chain_text(rig.scene.chain), "grey");
    assert_int_equal(message_notice().time_ns, refusal.time_ns);
    assert_true(pipeline_finish(rig.pipeline));
}

static void snapshots_wait_for_a_frame_and_outlast_the_run(void **state)
{
    start(0);
    pipeline_snapshot(rig.pipeline);
    AWAIT(strstr(message_notice().text, "waiting for the first frame"));
    rig.frames_allowed = 1;
    next_scene();
    pipeline_snapshot(rig.pipeline);
    pipeline_snapshot(rig.pipeline);
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(files_matching("saved/camsieve-*.png"), 3);
}

static void a_recording_of_a_still_picture_has_its_true_length(void **state)
{
    start(1);
    next_scene();
    assert_true(pipeline_status(rig.pipeline).recording_ns < 0);
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(pipeline_status(rig.pipeline).recording_ns > 400 * NS_PER_MS);
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(strstr(message_notice().text, ".mp4"));
    assert_true(video_facts_of(file_matching("saved/*.mp4")).last_time_ms >= 400);
    AWAIT(pipeline_status(rig.pipeline).recording_ns < 0);
    assert_true(pipeline_finish(rig.pipeline));
}

/* ---- Faults ---- */

static void a_recording_that_fails_loses_its_mark_but_not_the_run(void **state)
{
    rig.config.save_dir = "no/such/folder";
    start(1);
    next_scene();
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(strstr(message_notice().text, "cannot create: No such file"));
    AWAIT(pipeline_status(rig.pipeline).recording_ns < 0);
    rig.frames_allowed = 2;
    next_scene();
    assert_int_equal(pane_value(3), 2);
    assert_false(pipeline_finish(rig.pipeline));
}

static void a_cuda_failure_finishes_every_output(void **state)
{
    convert_to((const char *[]){"a.mp4", "a.mkv", "a.y4m", "a.png", "a.jpg"}, 5);
    rig.config.stats_path = "stats.json";
    rig.failing_run = 8;
    start(100);
    assert_false(finish_by_itself());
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
    start(1);
    next_scene();
    pipeline_toggle_recording(rig.pipeline);
    AWAIT(pipeline_status(rig.pipeline).recording_ns >= 0);
    rig.frames_allowed = 2;
    assert_false(finish_by_itself());
    assert_true(video_facts_of(file_matching("saved/*.mp4")).frame_count >= 1);
}

static void a_failure_at_the_first_frame_makes_no_file(void **state)
{
    convert_to((const char *[]){"a.mp4", "a.y4m", "a.png"}, 3);
    rig.config.stats_path = "stats.json";
    set_chain("mirror,mirror");
    start(100);
    assert_false(finish_by_itself());
    assert_int_equal(files_matching("*"), 0);
}

static void a_source_that_fails_still_has_its_frames_written(void **state)
{
    convert_to((const char *[]){"a.mkv"}, 1);
    rig.last_event = SOURCE_FAILED;
    start(9);
    assert_false(finish_by_itself());
    assert_int_equal(video_facts_of("a.mkv").frame_count, 9);
}

static void what_lies_beyond_the_frame_limit_is_not_read(void **state)
{
    convert_to(NULL, 0);
    rig.last_event = SOURCE_FAILED;
    rig.config.frame_limit = 9;
    start(9);
    assert_true(finish_by_itself());
    assert_int_equal(rig.reads_begun, 9);
}

static void a_source_that_is_stuck_holds_up_neither_outputs_nor_exit(void **state)
{
    convert_to((const char *[]){"a.png"}, 1);
    rig.last_event = SOURCE_AGAIN;
    rig.source_is_stuck = true;
    start(1);
    AWAIT(rig.reads_begun == 2 && pipeline_summary(rig.pipeline).frames_out == 1);
    assert_true(pipeline_finish(rig.pipeline));
    assert_int_equal(files_matching("a.png"), 1);
    assert_false(pipeline_destroy(rig.pipeline));
    rig.source_is_stuck = false;
}

#define PIPELINE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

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
