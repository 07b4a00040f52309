#include "pipeline_fixture.h"

#include "source/registry/registry.h"

#include <poll.h>
#include <string.h>

struct pipeline_fixture fixture;

static bool nap(void)
{
    return wait_until_ns(fixture.stop.fd, clock_now_ns() + NS_PER_MS);
}

static enum source_event scripted_read(struct source *source, struct timed_frame *timed)
{
    fixture.reads_begun++;
    while (fixture.frames_read >= fixture.frames_allowed || fixture.camera_is_off) {
        if (fixture.last_event != SOURCE_AGAIN)
            return fixture.last_event;
        if (source->driver->apply) /* a camera's reads return promptly */
            return nap() ? SOURCE_AGAIN : SOURCE_END;
        if (fixture.source_is_stuck)
            wait_until_ns(-1, clock_now_ns() + NS_PER_MS);
        else if (!nap())
            return SOURCE_END;
    }
    int index = fixture.frames_read++;
    camsieve_frame *frame = fixture.make_frame
                                ? fixture.make_frame(index + 1)
                                : plain_frame(fixture.config.engine, CAMSIEVE_FORMAT_GREY,
                                              fixture.frame_width, 16, index + 1);
    *timed = (struct timed_frame){frame, index * PERIOD_NS, .arrival_ns = clock_now_ns(),
                                  .feed = fixture.feed};
    if (!timed->frame)
        fixture.pool_ran_dry = true;
    return timed->frame ? SOURCE_FRAME : SOURCE_FAILED;
}

/* Two mirrors stand for a chain that fits the frame, and fails only once it has to filter. */
static camsieve_status scripted_run(camsieve_stream *stream, camsieve_chain *chain,
                                    camsieve_frame *input, int64_t time_ns,
                                    const camsieve_target targets[], int count,
                                    camsieve_frame *results[])
{
    memcpy(fixture.targets, targets, (size_t)count * sizeof *targets);
    fixture.target_count = count;
    fixture.time_ns = time_ns;
    int run = ++fixture.runs_begun;
    while (run > fixture.runs_allowed && nap())
        continue;
    if (run == fixture.failing_run)
        return CAMSIEVE_ERROR_CUDA;
    for (int i = 0; i < count; i++)
        if (!targets[i].black && strcmp(camsieve_chain_text(chain), "mirror,mirror") == 0)
            return CAMSIEVE_ERROR_MEMORY;
    camsieve_status status =
        camsieve_stream_run(stream, chain, input, time_ns, targets, count, results);
    if (status == CAMSIEVE_ERROR_POOL_EMPTY)
        fixture.pool_ran_dry = true;
    return status;
}

static void scripted_apply(struct source *source, const struct source_request *request)
{
    fixture.camera_is_off = request->is_unwanted;
}

static void scripted_report(struct source *source, const struct timed_frame *timed,
                            const char *cause)
{
    fixture.damage_reports++;
    if (source->kind != SOURCE_LIVE)
        source->is_damaged = true;
}

static const struct source_driver scripted_source = {.read = scripted_read,
                                                     .report_damage = scripted_report};
static const struct source_driver scripted_camera = {
    .read = scripted_read, .apply = scripted_apply, .report_damage = scripted_report};

void fixture_feed_device(bool on_demand)
{
    static const char *const paths[] = {FAKE_DEVICE};
    fixture.source.driver = &scripted_camera;
    fixture.source.width = 32;
    fixture.source.height = 16;
    fixture.config.output_paths = paths;
    fixture.config.output_count = 1;
    fixture.config.on_demand = on_demand;
}

void fixture_set_chain(const char *text)
{
    camsieve_chain_release(fixture.settings.chain);
    assert_int_equal(camsieve_chain_parse(text, &fixture.settings.chain, NULL), CAMSIEVE_OK);
}

int fixture_set_up(void **state)
{
    memset(&fixture, 0, sizeof fixture);
    fixture.last_event = SOURCE_AGAIN;
    fixture.runs_allowed = INT32_MAX;
    fixture.frame_width = 32;
    fake_device_reset();
    fixture.source = (struct source){&scripted_source, SOURCE_LIVE, .rate = {100, 1}};
    fixture.config = (struct pipeline_config){
        .run_stream = scripted_run,
        .source = &fixture.source,
        .stop = &fixture.stop,
        .threads = 1,
        .has_windows = true,
        .takes_commands = true,
        .holds_last_frame = true,
        .save_dir = "saved",
    };
    fixture.settings =
        (struct settings){.backend = CAMSIEVE_BACKEND_CPU, .block_width = 16, .block_height = 16};
    fixture_set_chain("grey");
    return stop_open(&fixture.stop) ? scratch_folder_enter(state) : -1;
}

int fixture_tear_down(void **state)
{
    scene_release(&fixture.scene);
    const struct summary summary = pipeline_summary(fixture.pipeline);
    assert_int_equal(summary.frames_in, summary.frames_out + summary.dropped);
    bool is_destroyed = pipeline_destroy(fixture.pipeline);
    camsieve_chain_release(fixture.settings.chain);
    camsieve_chain_release(fixture.config.settings.chain);
    camsieve_engine_destroy(fixture.config.engine);
    stop_close(&fixture.stop);
    return scratch_folder_leave(state) || !is_destroyed || fixture.pool_ran_dry;
}

void fixture_start(int frames_allowed)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = fixture.settings.backend;
    options.cpu_only = options.backend == CAMSIEVE_BACKEND_CPU;
    options.threads = 1;
    options.max_frames = pipeline_frames_needed(&fixture.config);
    assert_int_equal(camsieve_engine_create(&options, &fixture.config.engine), CAMSIEVE_OK);
    fixture.frames_allowed = frames_allowed;
    fixture.config.settings = fixture.settings;
    camsieve_chain_retain(fixture.settings.chain);
    fixture.pipeline = pipeline_start(&fixture.config);
    assert_non_null(fixture.pipeline);
}

void fixture_convert_to(const char *const paths[], int count)
{
    fixture.source.kind = SOURCE_TIMED;
    fixture.config.has_windows = fixture.config.takes_commands = fixture.config.holds_last_frame =
        false;
    fixture.config.is_conversion = true;
    fixture.config.output_paths = paths;
    fixture.config.output_count = count;
    fixture.last_event = SOURCE_END;
}

struct answer fixture_order(enum order_kind kind)
{
    struct answer answer;
    pipeline_submit(fixture.pipeline, &(struct order){kind, .settings = fixture.settings});
    AWAIT(pipeline_take_answer(fixture.pipeline, &answer));
    return answer;
}

void fixture_apply(void)
{
    assert_false(fixture_order(ORDER_SETTINGS).is_refused);
}

int fixture_picture_value(const char *path)
{
    struct source_config config = {fixture.config.engine, path, .threads = 1, .stop_fd = -1};
    struct source *picture;
    assert_int_equal(source_open(&config, &picture), STATUS_OK);
    struct timed_frame timed;
    assert_int_equal(source_read(picture, &timed), SOURCE_FRAME);
    int value = *camsieve_frame_plane(timed.frame, 0);
    camsieve_frame_release(timed.frame);
    source_close(picture);
    return value;
}

bool fixture_is_awake(int timeout_ms)
{
    return poll(&(struct pollfd){pipeline_wake_fd(fixture.pipeline), POLLIN, 0}, 1, timeout_ms) ==
           1;
}

void fixture_next_scene(void)
{
    scene_release(&fixture.scene);
    assert_true(fixture_is_awake(60000));
    assert_true(pipeline_take_scene(fixture.pipeline, &fixture.scene));
}

int fixture_pane_value(int index)
{
    return *camsieve_frame_plane(fixture.scene.panes[index].frame, 0);
}

bool fixture_finish_by_itself(void)
{
    AWAIT(pipeline_status(fixture.pipeline).finished);
    assert_true(fixture_is_awake(0));
    return pipeline_finish(fixture.pipeline);
}
