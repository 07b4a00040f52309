/* The report as Markdown that also reads well in a terminal. */
#include "bench/report.h"

#include "options/bench_formats.h"

#include <stdio.h>
#include <string.h>

/* Reasons are long and many rows share one, so they stand below the table. */
struct notes {
    int count;
    const char *texts[MAX_SIZES * MAX_VARIANTS];
};

static int note_number(struct notes *notes, const char *text)
{
    for (int i = 0; i < notes->count; i++)
        if (strcmp(notes->texts[i], text) == 0)
            return i + 1;
    notes->texts[notes->count] = text;
    return ++notes->count;
}

static void print_heading(const struct report *report)
{
    const struct workload_spec *spec = &report->spec;
    printf("camsieve %s: `%s` on %s frames", camsieve_version(), camsieve_chain_text(spec->chain),
           bench_format_name(spec->format));
    if (report_output_format(report) != CAMSIEVE_FORMAT_AUTO)
        printf(", to %s", bench_format_name(report_output_format(report)));
    for (int i = 0; spec->output_count > 1 && i < spec->output_count; i++)
        printf(i ? ", %d" : ", giving stages %d", spec->outputs[i].stage);
    printf("\n\n- CPU: %s (%d available), %s\n", report->host.cpu, report->host.processors,
           report->host.system);

    camsieve_gpu gpu = {.size = sizeof gpu};
    if (variant_is_cuda(report->rows[0][report->variant_count - 1].variant) &&
        camsieve_gpu_describe(report->gpu, &gpu) == CAMSIEVE_OK)
        printf("- GPU: %s, textbook blocks of %dx%d\n", gpu.name, report->block_width,
               report->block_height);
}

static void print_variant(const struct row *row)
{
    static const char *const routes[] = {[ROUTE_PAGEABLE] = "pageable copies",
                                         [ROUTE_COPY] = "pinned copies",
                                         [ROUTE_ZERO_COPY] = "zero-copy"};
    char size[24], method[48];
    snprintf(size, sizeof size, "%dx%d", row->width, row->height);
    if (!variant_is_cuda(row->variant))
        snprintf(method, sizeof method, "CPU, %d thread%s", row->threads,
                 row->threads > 1 ? "s" : "");
    else if (row->variant.kernel == CAMSIEVE_KERNEL_BUS_LIMIT)
        snprintf(method, sizeof method, "CUDA bus limit");
    else
        snprintf(method, sizeof method, "CUDA %s, %s", kernel_name(row->variant),
                 routes[row->variant.route]);
    printf("| %-9s | %-30s ", size, method);
}

static void print_row(const struct row *row, struct notes *notes)
{
    static const char *const verdicts[] = {
        [PIXELS_UNCHECKED] = "-", [PIXELS_RIGHT] = "exact", [PIXELS_WRONG] = "WRONG"};
    const struct timing *timing = &row->timing;
    print_variant(row);
    if (row->state == ROW_MEASURED) {
        printf("| %11.1f | %8.3f | %8.3f | %8.3f | %5.0f%% | %-6s |\n", 1000 / timing->p50_ms,
               timing->p50_ms, timing->p99_ms, timing->cpu_ms, timing->spread_pct,
               verdicts[row->pixels]);
        return;
    }
    char note[24];
    snprintf(note, sizeof note, "skipped (%d)", note_number(notes, row->skipped));
    printf("| %11s | %8s | %8s | %8s | %6s | %-6s |\n", note, "-", "-", "-", "-", "-");
}

static void print_results(const struct report *report)
{
    struct notes notes = {0};
    puts("\n| Size      | Method                         |         fps |   p50 ms |   p99 ms "
         "|   CPU ms | Spread | Pixels |\n"
         "|-----------|--------------------------------|------------:|---------:|---------:"
         "|---------:|-------:|--------|");
    for (int size = 0; size < report->size_count; size++)
        for (int i = 0; i < report->variant_count; i++)
            print_row(&report->rows[size][i], &notes);
    for (int i = 0; i < notes.count; i++)
        printf("%s%d. %s\n", i ? "" : "\n", i + 1, notes.texts[i]);
}

static void print_breakdown(const struct breakdown *breakdown)
{
    static const char *const advice[] = {
        "The input delivers no faster; for a camera, try another --size or --fps, or more light.",
        "Try more --threads, or an input that is smaller or not compressed.",
        "Try a faster method from the table, a lighter chain or a smaller size.",
        "Try --view single, a smaller screen or --headless.",
    };
    printf("\n`%s`", breakdown->input);
    if (breakdown->frames)
        printf(": %d frame%s of %dx%d, filtered on %s", breakdown->frames,
               breakdown->frames > 1 ? "s" : "", breakdown->width, breakdown->height,
               breakdown->backend == CAMSIEVE_BACKEND_CUDA ? "CUDA" : "the CPU");
    puts("\n\n| Step      | ms a frame |\n|-----------|-----------:|");
    for (int i = 0; i < breakdown->step_count; i++) {
        const struct step_cost *cost = &breakdown->steps[i];
        if (cost->skipped[0])
            printf("| %-9s | skipped: %s |\n", step_name(i), cost->skipped);
        else
            printf("| %-9s | %10.3f |\n", step_name(i), cost->frame_ms);
    }
    enum step slowest = breakdown_bottleneck(breakdown);
    if (slowest != STEP_COUNT)
        printf("\nThe bottleneck is %s, which alone allows %.1f fps. %s\n", step_name(slowest),
               1000 / breakdown->steps[slowest].frame_ms, advice[slowest]);
}

void report_print_table(const struct report *report)
{
    print_heading(report);
    print_results(report);
    if (report->breakdown.input)
        print_breakdown(&report->breakdown);
}
