#include "comparison.h"

#include "base/clock.h"
#include "bench/report.h"
#include "options/bench_formats.h"
#include "pictures.h"

/* A mean that is rounded another way moves each gradient by up to 4, and so the magnitude by 6. */
enum { MAX_PEER_DIFFERENCE = 8 };

void suite_workload_open(struct workload *workload, const struct suite *suite,
                         camsieve_format format, int width, int height)
{
    struct workload_spec spec = {
        .format = format, .width = width / suite->shrink, .height = height / suite->shrink};
    camsieve_status status = workload_create(workload, &suite->engines, &spec);
    if (status != CAMSIEVE_OK)
        die("%s", workload_problem(status));
}

void suite_workload_set_chain(struct workload *workload, const struct suite *suite,
                              const char *chain, int output_count, camsieve_format format)
{
    struct workload_spec *spec = &workload->spec;
    camsieve_chain_release(spec->chain);
    camsieve_chain_options options = pictures_chain_options(suite);
    if (camsieve_chain_parse_with(chain, &options, &spec->chain, NULL) != CAMSIEVE_OK)
        die("%s: %s", chain, camsieve_last_error());
    spec->output_count = output_count;
    for (int i = 0; i < output_count; i++)
        spec->outputs[i] =
            workload_output(camsieve_chain_length(spec->chain) - (output_count - 1 - i), format);
    if (workload_expect(workload, &suite->engines) != CAMSIEVE_OK)
        die("%s: %s", chain, camsieve_last_error());
}

void suite_workload_close(struct workload *workload)
{
    camsieve_chain_release(workload->spec.chain);
    workload_free(workload);
}

const struct figure *comparison_add_engine(struct comparison *comparison,
                                           const struct workload *workload, struct variant variant)
{
    struct entry *entry = &comparison->entries[comparison->count++];
    entry->engine_case = engine_case_make(&comparison->suite->engines, workload, variant);
    return &entry->frame_ms;
}

const struct figure *comparison_add_peer(struct comparison *comparison,
                                         const struct workload *workload,
                                         struct peer_case_config config)
{
    struct entry *entry = &comparison->entries[comparison->count++];
    entry->peer_file = config.file;
    peer_case_open(&entry->peer_case, comparison->suite, workload, config);
    return &entry->frame_ms;
}

/* ---- Results ---- */

static struct bench_case *case_of(struct entry *entry)
{
    return entry->peer_file ? &entry->peer_case.base : &entry->engine_case.base;
}

/* A case that could start and then met a problem is a fault, not a skip. */
static json_t *record(const struct comparison *comparison, struct entry *entry,
                      const struct workload_spec *spec, const char *backend, bool could_start)
{
    struct suite *suite = comparison->suite;
    const struct bench_case *bench_case = case_of(entry);
    entry->frame_ms = (struct figure){.value = bench_case->timing.p50_ms};
    if (bench_case->problem[0])
        entry->frame_ms.skipped = could_start
                                      ? results_fault(suite, "FAILED: %s, %s: %s", comparison->name,
                                                      backend, bench_case->problem)
                                      : results_note(suite, "%s", bench_case->problem);

    json_t *result = results_add(suite, comparison->name, backend, entry->frame_ms);
    /* clang-format off */
    json_object_update_new(result, json_pack("{s:s?, s:s, s:i, s:i, s:s}",
        "kind", comparison->kind, "chain", camsieve_chain_text(spec->chain),
        "width", spec->width, "height", spec->height, "pixel_format", bench_format_name(spec->format)));
    /* clang-format on */
    if (!bench_case->problem[0]) {
        json_object_set_new(json_object_get(result, "frame_ms"), "p99",
                            json_real(bench_case->timing.p99_ms));
        json_object_set_new(result, "spread_pct", json_real(bench_case->timing.spread_pct));
    }
    return result;
}

static void record_engine(const struct comparison *comparison, struct entry *entry,
                          bool could_start)
{
    struct engine_case *engine_case = &entry->engine_case;
    const struct workload_spec *spec = &engine_case->workload->spec;
    bool is_cuda = variant_is_cuda(engine_case->variant);
    enum pixels pixels = engine_case_check(engine_case);
    if (pixels == PIXELS_WRONG)
        bench_case_fail(&engine_case->base, "wrong pixels from %s",
                        camsieve_chain_text(spec->chain));

    json_t *result = record(comparison, entry, spec, is_cuda ? "cuda" : "cpu", could_start);
    /* clang-format off */
    json_object_update_new(result, json_pack("{s:s?, s:s?, s:o, s:o}",
        "kernel", kernel_name(engine_case->variant),
        "transfer", transfer_name(engine_case->variant),
        "threads", is_cuda ? json_null()
                           : json_integer(camsieve_engine_threads(engine_case->on.engine)),
        "verified", pixels == PIXELS_UNCHECKED ? json_null() : json_boolean(pixels == PIXELS_RIGHT)));
    /* clang-format on */
}

static void record_peer(const struct comparison *comparison, struct entry *entry, bool could_start)
{
    struct peer_case *peer_case = &entry->peer_case;
    const struct peer *loaded = peer_case->peer;
    if (!peer_case->base.problem[0] && loaded->differs) {
        struct difference difference = peer_case_compare(peer_case);
        results_note(comparison->suite,
                     "%s (%s): %s. Inside the border %.1f%% of its pixels differ, by at most %d",
                     loaded->name, peer_case->instance.description, loaded->differs,
                     difference.percent, difference.largest);
        if (difference.largest > MAX_PEER_DIFFERENCE && !peer_case->base.problem[0])
            bench_case_fail(&peer_case->base, "it does not do the same job");
    }
    json_t *result =
        record(comparison, entry, &peer_case->workload->spec, entry->peer_file, could_start);
    if (loaded)
        json_object_update_new(result, json_pack("{s:s, s:s}", "peer", loaded->name, "setting",
                                                 peer_case->instance.description));
    peer_case_close(peer_case);
}

void comparison_run(struct comparison *comparison, int entry_ms)
{
    struct bench_case *cases[MAX_ENTRIES + 1];
    bool could_start[MAX_ENTRIES];
    int count = comparison->count;
    for (int i = 0; i < count; i++) {
        cases[i] = case_of(&comparison->entries[i]);
        could_start[i] = !cases[i]->problem[0];
    }
    int64_t entry_ns = entry_ms * NS_PER_MS / comparison->suite->shrink / comparison->suite->shrink;
    cases[count] = comparison->guest;
    int with_guest = count + (comparison->guest != NULL);
    time_interleaved(cases, with_guest, entry_ns, clock_now_ns() + 2 * with_guest * entry_ns);
    for (int i = 0; i < count; i++) {
        struct entry *entry = &comparison->entries[i];
        (entry->peer_file ? record_peer : record_engine)(comparison, entry, could_start[i]);
    }
}
