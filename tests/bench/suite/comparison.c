#include "comparison.h"

#include "base/clock.h"
#include "bench/report.h"

/* A mean that is rounded another way moves each gradient by up to 4, and so the magnitude by 6. */
enum { MAX_PEER_DIFFERENCE = 8 };

void course_open(struct workload *course, const struct suite *suite, camsieve_format format,
                 int width, int height)
{
    struct job job = {
        .format = format, .width = width / suite->shrink, .height = height / suite->shrink};
    if (workload_create(course, &suite->rig, &job) != CAMSIEVE_OK)
        die("%s", camsieve_last_error());
}

void course_set_chain(struct workload *course, const struct suite *suite, const char *chain,
                      int output_count)
{
    struct job *job = &course->job;
    camsieve_chain_release(job->chain);
    if (camsieve_chain_parse(chain, &job->chain, NULL) != CAMSIEVE_OK)
        die("%s: %s", chain, camsieve_last_error());
    job->output_count = output_count;
    for (int i = 0; i < output_count; i++)
        job->outputs[i].stage = camsieve_chain_length(job->chain) - (output_count - 1 - i);
    if (workload_expect(course, &suite->rig) != CAMSIEVE_OK)
        die("%s: %s", chain, camsieve_last_error());
}

void course_close(struct workload *course)
{
    camsieve_chain_release(course->job.chain);
    workload_free(course);
}

const struct figure *contest_enter(struct contest *contest, const struct workload *workload,
                                   struct variant variant)
{
    struct entry *entry = &contest->entries[contest->count++];
    entry->entrant = entrant_make(&contest->suite->rig, workload, variant);
    return &entry->frame_ms;
}

const struct figure *contest_invite(struct contest *contest, const struct workload *workload,
                                    struct rival_config config)
{
    struct entry *entry = &contest->entries[contest->count++];
    entry->peer_file = config.file;
    rival_open(&entry->rival, contest->suite, workload, config);
    return &entry->frame_ms;
}

/* ---- Results ---- */

static struct lane *lane_of(struct entry *entry)
{
    return entry->peer_file ? &entry->rival.lane : &entry->entrant.lane;
}

/* A lane that could start and then met a problem is a fault, not a skip. */
static json_t *record(const struct contest *contest, struct entry *entry, const struct job *job,
                      const char *backend, bool could_start)
{
    struct suite *suite = contest->suite;
    const struct lane *lane = lane_of(entry);
    entry->frame_ms = (struct figure){.value = lane->timing.p50_ms};
    if (lane->problem[0])
        entry->frame_ms.skipped = could_start ? ledger_fault(suite, "FAILED: %s, %s: %s",
                                                             contest->name, backend, lane->problem)
                                              : ledger_note(suite, "%s", lane->problem);

    json_t *result = ledger_result(suite, contest->name, backend, entry->frame_ms);
    /* clang-format off */
    json_object_update_new(result, json_pack("{s:s?, s:s, s:i, s:i, s:s}",
        "kind", contest->kind, "chain", camsieve_chain_text(job->chain),
        "width", job->width, "height", job->height, "pixel_format", format_name(job->format)));
    /* clang-format on */
    if (!lane->problem[0]) {
        json_object_set_new(json_object_get(result, "frame_ms"), "p99",
                            json_real(lane->timing.p99_ms));
        json_object_set_new(result, "spread_pct", json_real(lane->timing.spread_pct));
    }
    return result;
}

static void record_entrant(const struct contest *contest, struct entry *entry, bool could_start)
{
    struct entrant *entrant = &entry->entrant;
    const struct job *job = &entrant->workload->job;
    bool is_cuda = variant_is_cuda(entrant->variant);
    enum pixels pixels = entrant_check(entrant);
    if (pixels == PIXELS_WRONG)
        lane_fail(&entrant->lane, "wrong pixels from %s", camsieve_chain_text(job->chain));

    json_t *result = record(contest, entry, job, is_cuda ? "cuda" : "cpu", could_start);
    /* clang-format off */
    json_object_update_new(result, json_pack("{s:s?, s:s?, s:o, s:o}",
        "kernel", kernel_name(entrant->variant),
        "transfer", transfer_name(entrant->variant),
        "threads", is_cuda ? json_null() : json_integer(camsieve_engine_threads(entrant->engine)),
        "verified", pixels == PIXELS_UNCHECKED ? json_null() : json_boolean(pixels == PIXELS_RIGHT)));
    /* clang-format on */
}

static void record_rival(const struct contest *contest, struct entry *entry, bool could_start)
{
    struct rival *rival = &entry->rival;
    const struct peer *loaded = rival->peer;
    if (!rival->lane.problem[0] && loaded->differs) {
        struct difference difference = rival_compare(rival);
        ledger_note(contest->suite,
                    "%s (%s): %s. Inside the border %.1f%% of its pixels differ, by at most %d",
                    loaded->name, rival->job.description, loaded->differs, difference.percent,
                    difference.largest);
        if (difference.largest > MAX_PEER_DIFFERENCE && !rival->lane.problem[0])
            lane_fail(&rival->lane, "it does not do the same job");
    }
    json_t *result = record(contest, entry, &rival->workload->job, entry->peer_file, could_start);
    if (loaded)
        json_object_update_new(result, json_pack("{s:s, s:s}", "peer", loaded->name, "setting",
                                                 rival->job.description));
    rival_close(rival);
}

void contest_run(struct contest *contest, int entry_ms)
{
    struct lane *lanes[MAX_ENTRIES];
    bool could_start[MAX_ENTRIES];
    int count = contest->count;
    for (int i = 0; i < count; i++) {
        lanes[i] = lane_of(&contest->entries[i]);
        could_start[i] = !lanes[i]->problem[0];
    }
    int64_t entry_ns = entry_ms * NS_PER_MS / contest->suite->shrink / contest->suite->shrink;
    race(lanes, count, entry_ns, clock_now_ns() + 2 * count * entry_ns);
    for (int i = 0; i < count; i++) {
        struct entry *entry = &contest->entries[i];
        (entry->peer_file ? record_rival : record_entrant)(contest, entry, could_start[i]);
    }
}
