#include "bench/breakdown.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/wait.h"
#include "bench/sample.h"
#include "pipeline/render.h"
#include "source/registry/registry.h"
#include "ui/draw/painter.h"
#include "ui/x11/display.h"
#include "ui/x11/windows.h"

#include <stdio.h>

#define STEP_NS (500 * NS_PER_MS)
#define WINDOW_MANAGER_NS (200 * NS_PER_MS)

enum { SPARE_FRAMES = 32 };

/* ---- Filtering, by the renderer of a real run ---- */

struct filtering {
    struct bench_case base;
    struct renderer renderer;
    struct sample *sample;
    unsigned frames_run;
    struct rendered newest;
};

/* A JPEG that nobody decoded ahead shows its damage only here. It is left out, as in a run. */
static bool filter_frame(struct bench_case *bench_case)
{
    struct filtering *filtering = (struct filtering *)bench_case;
    struct sample *sample = filtering->sample;
    scene_release(&filtering->newest.scene);
    for (;;) {
        unsigned index = filtering->frames_run++;
        camsieve_frame **input = &sample->kept[index % sample->kept_count];
        const struct render_request request = {RENDER_NEW_FRAME, *input, .time_ns = index};
        enum rendering rendering = renderer_run(&filtering->renderer, &request, &filtering->newest);
        if (rendering != RENDERING_DAMAGED || sample->kept_count == 1)
            return rendering == RENDERING_DONE ||
                   bench_case_fail(bench_case, "%s", camsieve_last_error());
        camsieve_frame_release(*input);
        *input = sample->kept[--sample->kept_count];
    }
}

static bool is_tuning(const struct bench_case *bench_case)
{
    return camsieve_engine_is_tuning(
        ((const struct filtering *)bench_case)->renderer.config->engine);
}

/* ---- Display, in the view's own windows ---- */

struct showing {
    struct bench_case base;
    const struct scene *scene;
    struct windows windows;
    struct painter painter;
};

static void take_events(struct windows *windows)
{
    struct input input;
    for (int index; windows_next_input(windows, &input, &index);)
        continue;
}

/* A window manager takes a moment to give the windows the sizes that they asked for. */
static void await_sizes(struct windows *windows)
{
    wait_until_ns(-1, clock_now_ns() + WINDOW_MANAGER_NS);
    take_events(windows);
}

static bool show_frame(struct bench_case *bench_case)
{
    struct showing *showing = (struct showing *)bench_case;
    struct windows *windows = &showing->windows;
    take_events(windows);
    for (int i = 0; i < windows->count; i++) {
        struct painting painting = {windows->list[i].size, showing->scene, i,
                                    .pane_count =
                                        windows->count > 1 ? 1 : showing->scene->pane_count};
        if (!painter_paint(&showing->painter, &painting, &(struct overlay){0}) ||
            !windows_show(windows, i, &showing->painter.picture, "camsieve benchmark"))
            return bench_case_fail(bench_case, "painting failed");
    }
    windows_pump(windows);
    return !windows->was_closed || bench_case_fail(bench_case, "a window was closed");
}

/* ---- The steps in turn ---- */

static void note_step(struct report *report, enum step step, double frame_ms, const char *skipped)
{
    struct step_cost *cost = &report->breakdown.steps[step];
    pthread_mutex_lock(&report->lock);
    cost->frame_ms = frame_ms;
    snprintf(cost->skipped, sizeof cost->skipped, "%s", skipped);
    pthread_mutex_unlock(&report->lock);
}

/* Record the case's median as the cost of the step. False if the case failed. */
static bool time_step(struct report *report, enum step step, struct bench_case *bench_case)
{
    time_interleaved(&bench_case, 1, STEP_NS, clock_now_ns() + 2 * STEP_NS);
    note_step(report, step, bench_case->timing.p50_ms, bench_case->problem);
    return !bench_case->problem[0];
}

/* The windows open first, since filtering makes each pane in its size on screen. */
static bool time_in_windows(struct report *report, struct filtering *filtering, bool fullscreen)
{
    struct showing showing = {.base.run_frame = show_frame, .scene = &filtering->newest.scene};
    struct scene view = {.view = filtering->renderer.settings.view};
    scene_choose_stages(&view, 0);
    struct size frame_size = {report->breakdown.width, report->breakdown.height};
    struct arrangement arrangement = {view.view, view.pane_count, frame_size,
                                      .fullscreen = fullscreen};
    bool ok =
        display_begin(NULL, &showing.windows) && windows_arrange(&showing.windows, &arrangement);
    if (ok) {
        painter_init(&showing.painter, showing.windows.scale);
        await_sizes(&showing.windows);
        filtering->renderer.pane_sizes = windows_pane_sizes(&showing.windows);
    }
    ok = ok && time_step(report, STEP_FILTERING, &filtering->base);
    if (ok)
        time_step(report, STEP_DISPLAY, &showing.base);
    display_end(&showing.windows);
    painter_free(&showing.painter);
    return ok;
}

static void note_sample(struct report *report, const struct sample *sample,
                        camsieve_backend backend)
{
    struct breakdown *breakdown = &report->breakdown;
    pthread_mutex_lock(&report->lock);
    breakdown->width = camsieve_frame_shape(sample->kept[0]).width;
    breakdown->height = camsieve_frame_shape(sample->kept[0]).height;
    breakdown->frames = sample->frame_count;
    breakdown->backend = backend;
    pthread_mutex_unlock(&report->lock);
    note_step(report, STEP_CAPTURE, sample->capture_ms, "");
    note_step(report, STEP_DECODING, sample->decoding_ms, "");
}

/* Sources decode a JPEG's chroma only if the engine's last run read some. The sample is taken
 * before any run, so a tiny JPEG goes first. If that fails, all is decoded, which only takes
 * longer. */
static void rehearse(camsieve_engine *engine, const struct workload_spec *spec)
{
    enum { SIDE = 16 };
    camsieve_output outputs[MAX_WORKLOAD_OUTPUTS];
    for (int i = 0; i < spec->output_count; i++)
        outputs[i] = (camsieve_output){spec->outputs[i].stage, CAMSIEVE_FORMAT_AUTO};
    struct coded_frame jpeg;
    camsieve_frame *input = NULL, *results[MAX_WORKLOAD_OUTPUTS] = {0};
    if (demo_jpegs_make(&jpeg, 1, SIDE, SIDE, CALL_FRAME_STYLE) &&
        camsieve_frame_from_jpeg(engine, jpeg.bytes, jpeg.size, &input) == CAMSIEVE_OK)
        camsieve_run(engine, spec->chain, input, outputs, spec->output_count, results);
    frames_release(results, MAX_WORKLOAD_OUTPUTS);
    camsieve_frame_release(input);
    coded_frames_free(&jpeg, 1);
}

static bool time_steps(struct report *report, const struct options *options,
                       const struct pipeline_config *config, const char *display_problem)
{
    struct source_config source = options->source;
    source.engine = config->engine;
    source.threads = config->threads;
    source.loop = false;
    source.luma_only =
        !config->takes_commands && !camsieve_chain_needs_chroma(config->settings.chain);
    rehearse(config->engine, &report->spec);

    struct sample sample = {0};
    struct filtering filtering = {.base = {.run_frame = filter_frame, .is_tuning = is_tuning},
                                  .sample = &sample};
    bool ok = renderer_init(&filtering.renderer, config) && sample_take(&sample, source);
    if (ok)
        note_sample(report, &sample, config->settings.backend);
    if (config->has_windows && !display_problem)
        ok = ok && time_in_windows(report, &filtering, options->fullscreen);
    else
        ok = ok && time_step(report, STEP_FILTERING, &filtering.base);
    if (ok && display_problem)
        note_step(report, STEP_DISPLAY, 0, display_problem);

    scene_release(&filtering.newest.scene);
    renderer_free(&filtering.renderer);
    frames_release(sample.kept, sample.kept_count);
    return ok;
}

bool breakdown_measure(struct report *report, const struct options *options,
                       const char *display_problem)
{
    struct pipeline_config config = {
        .run_stream = camsieve_stream_run,
        .settings = options->settings,
        .threads = options->threads ? options->threads : report->host.processors,
        .has_windows = report->breakdown.step_count > STEP_DISPLAY,
        .takes_commands = report->breakdown.step_count > STEP_DISPLAY,
        /* A figure is of the chain and the back end that were asked for, or there is none. */
        .is_conversion = true,
        .needs_cuda = true,
    };
    camsieve_options wanted = CAMSIEVE_OPTIONS_INIT;
    wanted.backend = options->settings.backend;
    wanted.cpu_only = wanted.backend == CAMSIEVE_BACKEND_CPU;
    wanted.gpu = options->gpu;
    wanted.threads = config.threads;
    wanted.max_frames = source_frames_held(config.threads) + SPARE_FRAMES;
    if (camsieve_engine_create(&wanted, &config.engine) != CAMSIEVE_OK) {
        message("cannot start the filters: %s; try -b cpu", camsieve_last_error());
        return false;
    }
    config.settings.backend = camsieve_engine_backend(config.engine);
    bool ok = time_steps(report, options, &config, display_problem);
    camsieve_engine_destroy(config.engine);
    return ok;
}
