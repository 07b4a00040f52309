#include "bench/report.h"

#include "base/json.h"
#include "bench/gpus.h"
#include "options/bench_formats.h"

/* ---- Names ---- */

const char *kernel_name(struct variant variant)
{
    static const char *const names[] = {[CAMSIEVE_KERNEL_FAST] = "fast",
                                        [CAMSIEVE_KERNEL_TEXTBOOK] = "textbook",
                                        [CAMSIEVE_KERNEL_BUS_LIMIT] = "bus-limit"};
    return variant_is_cuda(variant) ? names[variant.kernel] : NULL;
}

const char *transfer_name(struct variant variant)
{
    static const char *const names[] = {
        [ROUTE_PAGEABLE] = "pageable", [ROUTE_COPY] = "copy", [ROUTE_ZERO_COPY] = "zero-copy"};
    return names[variant.route];
}

const char *step_name(enum step step)
{
    static const char *const names[] = {"capture", "decoding", "filtering", "display", NULL};
    return names[step];
}

camsieve_format report_output_format(const struct report *report)
{
    return report->spec.outputs[report->spec.output_count - 1].format;
}

enum step breakdown_bottleneck(const struct breakdown *breakdown)
{
    const struct step_cost *steps = breakdown->steps;
    enum step slowest = STEP_COUNT;
    for (int i = 0; i < breakdown->step_count; i++)
        if (!steps[i].skipped[0] &&
            (slowest == STEP_COUNT || steps[i].frame_ms > steps[slowest].frame_ms))
            slowest = i;
    return slowest;
}

/* ---- JSON ---- */

static json_t *real_if(bool is_known, double value)
{
    return is_known ? json_real(value) : json_null();
}

static json_t *row_json(const struct report *report, const struct row *row)
{
    const struct timing *timing = &row->timing;
    bool is_measured = row->state == ROW_MEASURED, is_cuda = variant_is_cuda(row->variant);
    bool has_blocks = is_cuda && row->variant.kernel == CAMSIEVE_KERNEL_TEXTBOOK;
    /* clang-format off */
    return json_pack("{s:o, s:i, s:i, s:s, s:o, s:s, s:s, s:s?, s:s?, s:o, s:o, s:o,"
                     " s:{s:o, s:o}, s:o, s:o, s:o, s:o, s:o}",
        "chain", json_from_text(camsieve_chain_text(report->spec.chain)),
        "width", row->width,
        "height", row->height,
        "pixel_format", bench_format_name(report->spec.format),
        "jpeg_bytes", row->jpeg_bytes ? json_integer((json_int_t)row->jpeg_bytes) : json_null(),
        "output_format", bench_format_name(report_output_format(report)),
        "backend", is_cuda ? "cuda" : "cpu",
        "kernel", kernel_name(row->variant),
        "transfer", transfer_name(row->variant),
        "block", has_blocks ? json_sprintf("%dx%d", report->block_width, report->block_height)
                            : json_null(),
        "threads", is_cuda ? json_null() : json_integer(row->threads),
        "fps", is_measured ? json_real(1000 / timing->p50_ms) : json_null(),
        "frame_ms", "p50", real_if(is_measured, timing->p50_ms),
                    "p99", real_if(is_measured, timing->p99_ms),
        "cpu_ms", real_if(is_measured, timing->cpu_ms),
        "spread_pct", real_if(is_measured, timing->spread_pct),
        "frames", is_measured ? json_integer(timing->frames) : json_null(),
        "verified", row->pixels == PIXELS_UNCHECKED ? json_null()
                                                    : json_boolean(row->pixels == PIXELS_RIGHT),
        "skipped", is_measured ? json_null() : json_from_text(row->skipped));
    /* clang-format on */
}

static json_t *step_json(const struct step_cost *cost, enum step step)
{
    bool is_measured = !cost->skipped[0];
    return json_pack("{s:s, s:o, s:o}", "name", step_name(step), "frame_ms",
                     real_if(is_measured, cost->frame_ms), "skipped",
                     is_measured ? json_null() : json_from_text(cost->skipped));
}

static json_t *breakdown_json(const struct breakdown *breakdown)
{
    if (!breakdown->input)
        return json_null();
    json_t *steps = json_array();
    for (int i = 0; i < breakdown->step_count; i++)
        json_append(&steps, step_json(&breakdown->steps[i], i));
    /* clang-format off */
    return json_pack("{s:o, s:o, s:o, s:i, s:s, s:o, s:s?}",
        "input", json_from_text(breakdown->input),
        "width", breakdown->frames ? json_integer(breakdown->width) : json_null(),
        "height", breakdown->frames ? json_integer(breakdown->height) : json_null(),
        "frames", breakdown->frames,
        "backend", breakdown->backend == CAMSIEVE_BACKEND_CUDA ? "cuda" : "cpu",
        "steps", steps,
        "bottleneck", step_name(breakdown_bottleneck(breakdown)));
    /* clang-format on */
}

bool report_print_json(const struct report *report)
{
    json_t *stages = json_array(), *results = json_array();
    for (int i = 0; i < report->spec.output_count; i++)
        json_append(&stages, json_integer(report->spec.outputs[i].stage));
    for (int size = 0; size < report->size_count; size++)
        for (int i = 0; i < report->variant_count; i++)
            json_append(&results, row_json(report, &report->rows[size][i]));
    json_t *gpus = gpus_json();
    bool has_gpu = (size_t)report->gpu < json_array_size(gpus);

    /* clang-format off */
    return json_print(json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}",
        "version", camsieve_version(),
        "host", host_json(&report->host),
        "gpus", gpus,
        "gpu", has_gpu ? json_integer(report->gpu) : json_null(),
        "stages", stages,
        "results", results,
        "breakdown", breakdown_json(&report->breakdown)));
    /* clang-format on */
}
