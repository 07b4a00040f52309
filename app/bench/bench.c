#include "bench/bench.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/stop.h"
#include "base/thread_shortage.h"
#include "base/wait.h"
#include "bench/breakdown.h"
#include "bench/measure.h"
#include "pipeline/pipeline.h"
#include "ui/x11/display.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The work is planned to end by PLANNED_NS. At LIMIT_NS the report is printed as it stands. */
#define PLANNED_NS (23 * NS_PER_S)
#define LIMIT_NS (26 * NS_PER_S)

#define NO_TIME "the benchmark's time ran out"

struct bench {
    const struct options *options;
    int64_t start_ns;
    const char *display_problem;
    struct bench_engines engines;
    struct report report;
    struct stop finished;
};

/* ---- What to measure ---- */

static bool is_wanted(const struct bench *bench, struct variant variant)
{
    const struct options *options = bench->options;
    const struct settings *settings = &options->settings;
    if (!variant_is_cuda(variant)) {
        bool has_one_row =
            options->threads || camsieve_engine_threads(bench->engines.all_cores.engine) == 1;
        return settings->backend != CAMSIEVE_BACKEND_CUDA &&
               !(has_one_row && variant.route == ROUTE_ONE_CORE);
    }
    if (variant.kernel == CAMSIEVE_KERNEL_BUS_LIMIT &&
        options->pixel_format == CAMSIEVE_FORMAT_JPEG)
        return false; /* decoding is not bound by the bus */
    enum route route = settings->transfer == CAMSIEVE_TRANSFER_COPY ? ROUTE_COPY : ROUTE_ZERO_COPY;
    return settings->backend != CAMSIEVE_BACKEND_CPU &&
           (!options->kernel_is_given || variant.kernel == settings->kernel) &&
           (!options->transfer_is_given || variant.route == route);
}

static void plan_size(struct bench *bench, int width, int height)
{
    static const struct variant variants[MAX_VARIANTS] = {
        {ROUTE_ONE_CORE, CAMSIEVE_KERNEL_FAST},       {ROUTE_ALL_CORES, CAMSIEVE_KERNEL_FAST},
        {ROUTE_PAGEABLE, CAMSIEVE_KERNEL_TEXTBOOK},   {ROUTE_COPY, CAMSIEVE_KERNEL_TEXTBOOK},
        {ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_TEXTBOOK},  {ROUTE_PAGEABLE, CAMSIEVE_KERNEL_FAST},
        {ROUTE_COPY, CAMSIEVE_KERNEL_FAST},           {ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_FAST},
        {ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_BUS_LIMIT},
    };
    struct report *report = &bench->report;
    report->variant_count = 0;
    for (int i = 0; i < MAX_VARIANTS; i++) {
        if (!is_wanted(bench, variants[i]))
            continue;
        struct row *row = &report->rows[report->size_count][report->variant_count++];
        *row = (struct row){width, height, variants[i], .skipped = NO_TIME};
        if (!variant_is_cuda(variants[i])) {
            bool is_one = variants[i].route == ROUTE_ONE_CORE;
            row->threads = is_one ? 1 : camsieve_engine_threads(bench->engines.all_cores.engine);
        } else if (!bench->engines.pinned.engine) {
            row->state = ROW_UNAVAILABLE;
            memcpy(row->skipped, bench->engines.cuda_problem, sizeof row->skipped);
        }
    }
    report->size_count++;
}

static bool shows_view(const struct options *options)
{
    return options->view_is_given && !options->headless;
}

static struct workload_spec plan_spec(const struct options *options)
{
    _Static_assert((int)MAX_PANES <= (int)MAX_WORKLOAD_OUTPUTS, "there is an output for each pane");
    struct scene scene = {.view = shows_view(options) ? options->settings.view : VIEW_SINGLE};
    scene_choose_stages(&scene, camsieve_chain_length(options->settings.chain));
    struct workload_spec spec = {options->settings.chain, options->pixel_format,
                                 .output_count = scene.pane_count};
    for (int i = 0; i < scene.pane_count; i++)
        spec.outputs[i] = workload_output(scene.panes[i].stage, CAMSIEVE_FORMAT_AUTO);
    spec.outputs[scene.pane_count - 1].format = options->output_format;
    return spec;
}

static void plan_report(struct bench *bench)
{
    static const int sizes[MAX_SIZES][2] = {{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}};
    const struct options *options = bench->options;
    struct report *report = &bench->report;
    *report = (struct report){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .spec = plan_spec(options),
        .host = host_describe(),
        .gpu = options->gpu,
        .block_width = options->settings.block_width,
        .block_height = options->settings.block_height,
        .breakdown = {.input = options->source.demo ? "the demo" : options->source.input,
                      .step_count = shows_view(options) ? STEP_COUNT : STEP_DISPLAY},
    };
    for (int i = 0; i < STEP_COUNT; i++)
        report->breakdown.steps[i] = (struct step_cost){.skipped = NO_TIME};
    if (options->source.width)
        plan_size(bench, options->source.width, options->source.height);
    else
        for (int i = 0; i < MAX_SIZES; i++)
            plan_size(bench, sizes[i][0], sizes[i][1]);
}

/* ---- The outcome ---- */

/* False, after a message, if a row failed or gave wrong pixels, or if none could run. */
static bool check_rows(const struct report *report)
{
    bool is_any_available = false;
    for (int size = 0; size < report->size_count; size++) {
        for (const struct row *row = report->rows[size];
             row < report->rows[size] + report->variant_count; row++) {
            const char *backend = variant_is_cuda(row->variant) ? "CUDA" : "the CPU";
            if (row->pixels == PIXELS_WRONG)
                message("%s gave wrong pixels at %dx%d, from a fault in camsieve or the hardware; "
                        "please report it with this output",
                        backend, row->width, row->height);
            else if (row->state == ROW_FAILED)
                message("%s failed at %dx%d: %s; try another --size or --backend", backend,
                        row->width, row->height, row->skipped);
            if (row->pixels == PIXELS_WRONG || row->state == ROW_FAILED)
                return false;
            is_any_available |= row->state != ROW_UNAVAILABLE;
        }
    }
    if (!is_any_available)
        message("no row of the benchmark can run: %s", report->rows[0][0].skipped);
    return is_any_available;
}

static int print_report(const struct bench *bench)
{
    bool ok = true;
    if (bench->options->json)
        ok = report_print_json(&bench->report);
    else
        report_print_table(&bench->report);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE) {
        message("standard output: cannot write: %s", strerror(errno));
        ok = false;
    }
    return check_rows(&bench->report) && ok ? STATUS_OK : STATUS_FAILED;
}

/* ---- Running ---- */

/* A thread that prints the report and exits at LIMIT_NS. Skipping slow rows is not enough: some
 * chains' cost cannot be told from small frames, and some inputs never open. */
static void *keep_time_limit(void *argument)
{
    struct bench *bench = argument;
    if (!wait_until_ns(bench->finished.fd, bench->start_ns + LIMIT_NS))
        return NULL;
    pthread_mutex_lock(&bench->report.lock);
    message_progress("");
    _exit(print_report(bench));
}

static bool measure(struct bench *bench)
{
    struct report *report = &bench->report;
    if (report->breakdown.input &&
        !breakdown_measure(report, bench->options, bench->display_problem))
        return false;
    for (int size = 0; size < report->size_count; size++) {
        char line[64];
        snprintf(line, sizeof line, "timing %dx%d", report->rows[size][0].width,
                 report->rows[size][0].height);
        message_progress(line);
        measure_size(report, size, &bench->engines, bench->start_ns + PLANNED_NS);
    }
    message_progress("");
    return true;
}

static int measure_in_time(struct bench *bench)
{
    if (!stop_open(&bench->finished))
        return STATUS_FAILED;
    pthread_t timekeeper;
    int error = pthread_create(&timekeeper, NULL, keep_time_limit, bench);
    if (error)
        message("cannot start the benchmark: " THREAD_SHORTAGE);
    bool ok = !error && measure(bench);
    stop_request(&bench->finished);
    if (!error)
        pthread_join(timekeeper, NULL);
    stop_close(&bench->finished);
    return ok ? print_report(bench) : STATUS_FAILED;
}

int bench_run_with(const struct options *options, chain_runner *run_chain)
{
    if (options->output_count || options->stats_path) {
        message("--bench writes no --output and no --stats; leave them out, and use --json for "
                "its figures");
        return STATUS_USAGE;
    }
    struct bench bench = {.options = options, .start_ns = clock_now_ns()};
    if (shows_view(options) && (options->source.input || options->source.demo))
        bench.display_problem = display_check();

    const struct settings *settings = &options->settings;
    struct bench_engines_config config = {.run_chain = run_chain,
                                          .wants_cuda = settings->backend != CAMSIEVE_BACKEND_CPU,
                                          .gpu = options->gpu,
                                          .threads = options->threads,
                                          .block_width = settings->block_width,
                                          .block_height = settings->block_height};
    int status = STATUS_FAILED;
    if (bench_engines_open(&bench.engines, &config) == CAMSIEVE_OK) {
        plan_report(&bench);
        status = measure_in_time(&bench);
    } else {
        message("cannot start the filters: %s", camsieve_last_error());
    }
    bench_engines_close(&bench.engines);
    return status;
}

int bench_run(const struct options *options)
{
    return bench_run_with(options, bench_engine_run);
}
