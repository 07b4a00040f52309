/* The default chain from buffer to buffer, on the CPU and on CUDA. */
#include "bench/host.h"
#include "bench/report.h"
#include "comparison.h"

enum { CPU_ENTRY_MS = 900, GPU_ENTRY_MS = 200 };

static void race_box_widths(struct suite *suite, struct variant variant, camsieve_format format)
{
    bool is_cuda = variant_is_cuda(variant);
    char name[64];
    snprintf(name, sizeof name, "box=255, %s, %s", format_name(format),
             is_cuda ? "CUDA" : "one core");
    struct workload wide, narrow;
    course_open(&wide, suite, format, 1920, 1080);
    course_open(&narrow, suite, format, 1920, 1080);
    course_set_chain(&wide, suite, "box=255", 1);
    course_set_chain(&narrow, suite, "box=15", 1);

    struct contest contest = {.suite = suite, .name = name};
    const struct figure *wide_ms = contest_enter(&contest, &wide, variant);
    const struct figure *narrow_ms = contest_enter(&contest, &narrow, variant);
    contest_run(&contest, is_cuda ? GPU_ENTRY_MS : CPU_ENTRY_MS);
    ledger_check(suite, (struct check){name, "box=15", *wide_ms, *narrow_ms, TIME_AT_MOST, 2});
    course_close(&wide);
    course_close(&narrow);
}

/* ---- The CPU ---- */

static void race_one_core(struct suite *suite)
{
    struct workload course;
    course_open(&course, suite, CAMSIEVE_FORMAT_GREY, 1920, 1080);
    course_set_chain(&course, suite, DEFAULT_CHAIN, 1);
    struct contest contest = {.suite = suite, .name = "One CPU core"};
    const struct figure *ours = contest_enter(&contest, &course, ONE_CORE);
    const struct figure *opencv =
        contest_invite(&contest, &course, (struct rival_config){.file = "opencv"});
    const struct figure *halide =
        contest_invite(&contest, &course, (struct rival_config){.file = "halide"});
    contest_run(&contest, CPU_ENTRY_MS);
    ledger_check(suite, (struct check){contest.name, "OpenCV", *ours, *opencv, SPEED_AT_LEAST, 10});
    ledger_check(suite,
                 (struct check){contest.name, "Halide", *ours, *halide, SPEED_AT_LEAST, 1.5});
    course_close(&course);
}

static void race_two_cores(struct suite *suite)
{
    struct workload course;
    course_open(&course, suite, CAMSIEVE_FORMAT_GREY, 3840, 2160);
    course_set_chain(&course, suite, DEFAULT_CHAIN, 1);
    struct contest contest = {.suite = suite, .name = "Two CPU cores, 4K"};
    const struct figure *two = contest_enter(&contest, &course, TWO_CORES);
    const struct figure *one = contest_enter(&contest, &course, ONE_CORE);
    contest_run(&contest, CPU_ENTRY_MS);
    struct check check = {contest.name, "one core", *two, *one, SPEED_AT_LEAST, 2 * 0.8};
    if (host_describe().processors < 2)
        check.ours.skipped = ledger_note(suite, "there is only one processor");
    ledger_check(suite, check);
    course_close(&course);
}

void part_cpu(struct suite *suite)
{
    race_one_core(suite);
    race_two_cores(suite);
    race_box_widths(suite, ONE_CORE, CAMSIEVE_FORMAT_GREY);
    race_box_widths(suite, ONE_CORE, CAMSIEVE_FORMAT_BGR);
}

/* ---- CUDA ---- */

static void race_gpu_peers(struct suite *suite)
{
    struct workload course;
    course_open(&course, suite, CAMSIEVE_FORMAT_GREY, 1920, 1080);
    course_set_chain(&course, suite, DEFAULT_CHAIN, 1);
    struct contest contest = {.suite = suite, .name = "CUDA, grey 1080p"};
    const struct figure *ours = contest_enter(&contest, &course, ZERO_COPY);
    const struct figure *limit = contest_enter(&contest, &course, BUS_LIMIT);
    const struct figure *copy =
        contest_invite(&contest, &course, (struct rival_config){"copy", .is_cuda = true});
    const struct figure *npp =
        contest_invite(&contest, &course, (struct rival_config){"npp", .is_cuda = true});
    const struct figure *textbook_copying =
        contest_enter(&contest, &course, (struct variant){ROUTE_COPY, CAMSIEVE_KERNEL_TEXTBOOK});
    const struct figure *textbook = contest_enter(
        &contest, &course, (struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_TEXTBOOK});
    contest_run(&contest, GPU_ENTRY_MS);

    const char *name = contest.name;
    const struct check checks[] = {
        {name, "the bus limit", *ours, *limit, TIME_AT_MOST, 1.12},
        {name, "NPP with pinned copies", *ours, *npp, SPEED_AT_LEAST, 1.6},
        {name, "textbook zero-copy", *ours, *textbook, SPEED_AT_LEAST, 12},
        {name, "textbook with pinned copies", *ours, *textbook_copying, SPEED_AT_LEAST, NO_TARGET},
        {"The bus limit, grey 1080p", "a plain copy kernel", *limit, *copy, TIME_AT_MOST, 1.03},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        ledger_check(suite, checks[i]);
    course_close(&course);
}

static const struct bus_job {
    const char *name;
    camsieve_format format;
    int width, height, output_count;
    double target;
} bus_jobs[] = {
    {"CUDA, grey 4K", CAMSIEVE_FORMAT_GREY, 3840, 2160, 1, 1.12},
    {"CUDA, YUYV 1080p", CAMSIEVE_FORMAT_YUYV, 1920, 1080, 1, 1.25},
    {"CUDA, NV12 1080p", CAMSIEVE_FORMAT_NV12, 1920, 1080, 1, 1.25},
    {"CUDA, BGR 1080p", CAMSIEVE_FORMAT_BGR, 1920, 1080, 1, 1.25},
    {"CUDA, YUYV 1080p, three stage outputs", CAMSIEVE_FORMAT_YUYV, 1920, 1080, 3, 1.25},
    {"CUDA, BGR 1080p, three stage outputs", CAMSIEVE_FORMAT_BGR, 1920, 1080, 3, 1.25},
    {"CUDA, grey 1366x768", CAMSIEVE_FORMAT_GREY, 1366, 768, 1, 1.25},
    {"CUDA, grey 1918x1080", CAMSIEVE_FORMAT_GREY, 1918, 1080, 1, 1.25},
};

static void race_bus(struct suite *suite, const struct bus_job *job)
{
    struct workload course;
    course_open(&course, suite, job->format, job->width, job->height);
    course_set_chain(&course, suite, DEFAULT_CHAIN, job->output_count);
    struct contest contest = {.suite = suite, .name = job->name};
    const struct figure *ours = contest_enter(&contest, &course, ZERO_COPY);
    const struct figure *limit = contest_enter(&contest, &course, BUS_LIMIT);
    contest_run(&contest, GPU_ENTRY_MS);
    ledger_check(suite, (struct check){job->name, "the bus limit", *ours, *limit, TIME_AT_MOST,
                                       job->target});
    course_close(&course);
}

void part_gpu(struct suite *suite)
{
    race_gpu_peers(suite);
    for (size_t i = 0; i < sizeof bus_jobs / sizeof *bus_jobs; i++)
        race_bus(suite, &bus_jobs[i]);
    race_box_widths(suite, ZERO_COPY, CAMSIEVE_FORMAT_GREY);
    race_box_widths(suite, ZERO_COPY, CAMSIEVE_FORMAT_BGR);
}
