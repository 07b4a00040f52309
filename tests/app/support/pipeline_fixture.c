#include "pipeline_fixture.h"

#include <poll.h>
#include <string.h>

struct pipeline_rig rig;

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

void rig_set_chain(const char *text)
{
    camsieve_chain_release(rig.settings.chain);
    assert_int_equal(camsieve_chain_parse(text, &rig.settings.chain, NULL), CAMSIEVE_OK);
}

int rig_set_up(void **state)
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
    rig_set_chain("grey");
    return stop_open(&rig.stop) ? scratch_folder_enter(state) : -1;
}

int rig_tear_down(void **state)
{
    scene_release(&rig.scene);
    bool is_destroyed = pipeline_destroy(rig.pipeline);
    camsieve_chain_release(rig.settings.chain);
    camsieve_chain_release(rig.config.settings.chain);
    camsieve_engine_destroy(rig.config.engine);
    stop_close(&rig.stop);
    return scratch_folder_leave(state) || !is_destroyed || rig.pool_ran_dry;
}

void rig_start(int frames_allowed)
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

void rig_convert_to(const char *const paths[], int count)
{
    rig.source.kind = SOURCE_TIMED;
    rig.config.has_windows = rig.config.holds_last_frame = false;
    rig.config.is_conversion = true;
    rig.config.output_paths = paths;
    rig.config.output_count = count;
    rig.last_event = SOURCE_END;
}

void rig_apply(void)
{
    pipeline_apply(rig.pipeline, &rig.settings);
}

bool rig_is_awake(int timeout_ms)
{
    return poll(&(struct pollfd){pipeline_wake_fd(rig.pipeline), POLLIN, 0}, 1, timeout_ms) == 1;
}

void rig_next_scene(void)
{
    scene_release(&rig.scene);
    assert_true(rig_is_awake(60000));
    assert_true(pipeline_take_scene(rig.pipeline, &rig.scene));
}

int rig_pane_value(int index)
{
    return *camsieve_frame_plane(rig.scene.panes[index].frame, 0);
}

bool rig_finish_by_itself(void)
{
    AWAIT(pipeline_status(rig.pipeline).finished);
    assert_true(rig_is_awake(0));
    return pipeline_finish(rig.pipeline);
}
