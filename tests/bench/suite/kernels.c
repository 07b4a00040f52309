/* The default chain from buffer to buffer, on the CPU and on CUDA. */
#include "bench/host.h"
#include "comparison.h"
#include "options/bench_formats.h"

enum { CPU_ENTRY_MS = 900, GPU_ENTRY_MS = 200 };

static void compare_box_widths(struct suite *suite, struct variant variant, camsieve_format format)
{
    bool is_cuda = variant_is_cuda(variant);
    char name[64];
    snprintf(name, sizeof name, "box=255, %s, %s", bench_format_name(format),
             is_cuda ? "CUDA" : "one core");
    struct workload wide, narrow;
    suite_workload_open(&wide, suite, format, 1920, 1080);
    suite_workload_open(&narrow, suite, format, 1920, 1080);
    suite_workload_set_chain(&wide, suite, "box=255", 1, CAMSIEVE_FORMAT_AUTO);
    suite_workload_set_chain(&narrow, suite, "box=15", 1, CAMSIEVE_FORMAT_AUTO);

    struct comparison comparison = {.suite = suite, .name = name};
    const struct figure *wide_ms = comparison_add_engine(&comparison, &wide, variant);
    const struct figure *narrow_ms = comparison_add_engine(&comparison, &narrow, variant);
    comparison_run(&comparison, is_cuda ? GPU_ENTRY_MS : CPU_ENTRY_MS);
    results_check(suite, (struct check){name, "box=15", *wide_ms, *narrow_ms, TIME_AT_MOST, 2});
    suite_workload_close(&wide);
    suite_workload_close(&narrow);
}

/* ---- The CPU ---- */

static void compare_one_core(struct suite *suite)
{
    struct workload workload;
    suite_workload_open(&workload, suite, CAMSIEVE_FORMAT_GREY, 1920, 1080);
    suite_workload_set_chain(&workload, suite, DEFAULT_CHAIN, 1, CAMSIEVE_FORMAT_AUTO);
    struct comparison comparison = {.suite = suite, .name = "One CPU core"};
    const struct figure *ours = comparison_add_engine(&comparison, &workload, ONE_CORE);
    const struct figure *opencv =
        comparison_add_peer(&comparison, &workload, (struct peer_case_config){.file = "opencv"});
    const struct figure *halide =
        comparison_add_peer(&comparison, &workload, (struct peer_case_config){.file = "halide"});
    comparison_run(&comparison, CPU_ENTRY_MS);
    results_check(suite,
                  (struct check){comparison.name, "OpenCV", *ours, *opencv, SPEED_AT_LEAST, 10});
    results_check(suite,
                  (struct check){comparison.name, "Halide", *ours, *halide, SPEED_AT_LEAST, 1.5});
    suite_workload_close(&workload);
}

static void compare_two_cores(struct suite *suite)
{
    struct workload workload;
    suite_workload_open(&workload, suite, CAMSIEVE_FORMAT_GREY, 3840, 2160);
    suite_workload_set_chain(&workload, suite, DEFAULT_CHAIN, 1, CAMSIEVE_FORMAT_AUTO);
    struct comparison comparison = {.suite = suite, .name = "Two CPU cores, 4K"};
    const struct figure *two = comparison_add_engine(&comparison, &workload, TWO_CORES);
    const struct figure *one = comparison_add_engine(&comparison, &workload, ONE_CORE);
    comparison_run(&comparison, CPU_ENTRY_MS);
    struct check check = {comparison.name, "one core", *two, *one, SPEED_AT_LEAST, 2 * 0.8};
    if (host_describe().processors < 2)
        check.ours.skipped = results_note(suite, "there is only one processor");
    results_check(suite, check);
    suite_workload_close(&workload);
}

void part_cpu(struct suite *suite)
{
    compare_one_core(suite);
    compare_two_cores(suite);
    compare_box_widths(suite, ONE_CORE, CAMSIEVE_FORMAT_GREY);
    compare_box_widths(suite, ONE_CORE, CAMSIEVE_FORMAT_BGR);
}

/* ---- CUDA ---- */

static void compare_gpu_peers(struct suite *suite)
{
    struct workload workload;
    suite_workload_open(&workload, suite, CAMSIEVE_FORMAT_GREY, 1920, 1080);
    suite_workload_set_chain(&workload, suite, DEFAULT_CHAIN, 1, CAMSIEVE_FORMAT_AUTO);
    struct comparison comparison = {.suite = suite, .name = "CUDA, grey 1080p"};
    const struct figure *ours = comparison_add_engine(&comparison, &workload, ZERO_COPY);
    const struct figure *limit = comparison_add_engine(&comparison, &workload, BUS_LIMIT);
    const struct figure *copy = comparison_add_peer(
        &comparison, &workload, (struct peer_case_config){"copy", .is_cuda = true});
    const struct figure *npp = comparison_add_peer(
        &comparison, &workload, (struct peer_case_config){"npp", .is_cuda = true});
    const struct figure *textbook_copying = comparison_add_engine(
        &comparison, &workload, (struct variant){ROUTE_COPY, CAMSIEVE_KERNEL_TEXTBOOK});
    const struct figure *textbook = comparison_add_engine(
        &comparison, &workload, (struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_TEXTBOOK});
    comparison_run(&comparison, GPU_ENTRY_MS);

    const char *name = comparison.name;
    const struct check checks[] = {
        {name, "the bus limit", *ours, *limit, TIME_AT_MOST, 1.12},
        {name, "NPP with pinned copies", *ours, *npp, SPEED_AT_LEAST, 1.6},
        {name, "textbook zero-copy", *ours, *textbook, SPEED_AT_LEAST, 12},
        {name, "textbook with pinned copies", *ours, *textbook_copying, SPEED_AT_LEAST, NO_TARGET},
        {"The bus limit, grey 1080p", "a plain copy kernel", *limit, *copy, TIME_AT_MOST, 1.03},
    };
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
        results_check(suite, checks[i]);
    suite_workload_close(&workload);
}

static const struct bus_row {
    const char *name;
    camsieve_format format;
    int width, height, output_count;
    double target;
} bus_rows[] = {
    {"CUDA, grey 4K", CAMSIEVE_FORMAT_GREY, 3840, 2160, 1, 1.12},
    {"CUDA, YUYV 1080p", CAMSIEVE_FORMAT_YUYV, 1920, 1080, 1, 1.25},
    {"CUDA, NV12 1080p", CAMSIEVE_FORMAT_NV12, 1920, 1080, 1, 1.25},
    {"CUDA, BGR 1080p", CAMSIEVE_FORMAT_BGR, 1920, 1080, 1, 1.25},
    {"CUDA, YUYV 1080p, three stage outputs", CAMSIEVE_FORMAT_YUYV, 1920, 1080, 3, 1.25},
    {"CUDA, BGR 1080p, three stage outputs", CAMSIEVE_FORMAT_BGR, 1920, 1080, 3, 1.25},
    {"CUDA, grey 1366x768", CAMSIEVE_FORMAT_GREY, 1366, 768, 1, 1.25},
    {"CUDA, grey 1918x1080", CAMSIEVE_FORMAT_GREY, 1918, 1080, 1, 1.25},
};

static void compare_with_bus_limit(struct suite *suite, const struct bus_row *row)
{
    struct workload workload;
    suite_workload_open(&workload, suite, row->format, row->width, row->height);
    suite_workload_set_chain(&workload, suite, DEFAULT_CHAIN, row->output_count,
                             CAMSIEVE_FORMAT_AUTO);
    struct comparison comparison = {.suite = suite, .name = row->name};
    const struct figure *ours = comparison_add_engine(&comparison, &workload, ZERO_COPY);
    const struct figure *limit = comparison_add_engine(&comparison, &workload, BUS_LIMIT);
    comparison_run(&comparison, GPU_ENTRY_MS);
    results_check(suite, (struct check){row->name, "the bus limit", *ours, *limit, TIME_AT_MOST,
                                        row->target});
    suite_workload_close(&workload);
}

void part_gpu(struct suite *suite)
{
    compare_gpu_peers(suite);
    for (size_t i = 0; i < sizeof bus_rows / sizeof *bus_rows; i++)
        compare_with_bus_limit(suite, &bus_rows[i]);
    compare_box_widths(suite, ZERO_COPY, CAMSIEVE_FORMAT_GREY);
    compare_box_widths(suite, ZERO_COPY, CAMSIEVE_FORMAT_BGR);
}
