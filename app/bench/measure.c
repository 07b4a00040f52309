#include "bench/measure.h"

#include "base/clock.h"
#include "base/message.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define ROW_NS (300 * NS_PER_MS)

/* A row runs at least this often: a warm-up, the rounds and the check, and one run to spare. */
enum { MIN_RUNS = MIN_TIMED_ROUNDS + 4 };

/* Rows are first tried on frames with 1/16 of the real width and height, and then with 1/4. */
enum { SMALL_SIDE_STEP = 4, SMALLEST_DIVISOR = SMALL_SIDE_STEP * SMALL_SIDE_STEP };

/* The rows of one size, while they are measured. */
struct row_group {
    const struct bench_engines *engines;
    struct workload_spec spec;
    int64_t deadline_ns;
    int count;
    struct row rows[MAX_VARIANTS];
    bool is_selected[MAX_VARIANTS]; /* the row has not been skipped */
};

static void skip_row(struct row_group *group, int i, enum row_state state, const char *reason)
{
    if (!group->is_selected[i])
        return;
    group->is_selected[i] = false;
    group->rows[i].state = state;
    snprintf(group->rows[i].skipped, sizeof group->rows[i].skipped, "%s", reason);
}

static int selected_count(const struct row_group *group)
{
    int count = 0;
    for (int i = 0; i < group->count; i++)
        count += group->is_selected[i];
    return count;
}

/* ---- Finding the rows that are too slow, without running them at full size ---- */

/* 0 if it fails, as a crop will on a small frame: the real run decides about that. */
static int64_t time_frame_ns(struct bench_case *bench_case)
{
    int64_t start_ns = clock_now_ns();
    bool ok = bench_case->run_frame(bench_case);
    bench_case->end_turn(bench_case);
    return ok ? clock_now_ns() - start_ns : 0;
}

static void skip_if_too_slow(struct row_group *group, const struct workload *small, int i,
                             int64_t limit_ns)
{
    struct engine_case engine_case =
        engine_case_make(group->engines, small, group->rows[i].variant);
    int64_t took_ns = time_frame_ns(&engine_case.base);
    if (took_ns > limit_ns) /* a first frame also plans and allocates */
        took_ns = time_frame_ns(&engine_case.base);
    if (took_ns <= limit_ns)
        return;
    bench_case_fail(&engine_case.base,
                    "too slow for the time limit: a frame takes %.0f ms at only %dx%d",
                    (double)took_ns / NS_PER_MS, small->spec.width, small->spec.height);
    skip_row(group, i, ROW_NO_TIME, engine_case.base.problem);
}

/* A run cannot be interrupted, so each row is first tried on smaller frames. The time left is split
 * evenly among the rows and the reference engine, which is slower than they are but runs twice. */
static void skip_slow_rows(struct row_group *group)
{
    for (int divisor = SMALLEST_DIVISOR; divisor > 1; divisor /= SMALL_SIDE_STEP) {
        struct workload_spec spec = group->spec;
        spec.width = MAX(1, spec.width / divisor);
        spec.height = MAX(1, spec.height / divisor);
        struct workload small;
        bool has_frames = workload_create(&small, group->engines, &spec) == CAMSIEVE_OK;
        int64_t share_ns = (group->deadline_ns - clock_now_ns()) / (selected_count(group) + 1);
        for (int i = 0; has_frames && i < group->count; i++)
            if (group->is_selected[i])
                skip_if_too_slow(group, &small, i, share_ns / MIN_RUNS / SMALLEST_DIVISOR);
        workload_free(&small);
    }
}

/* ---- Timing ---- */

/* Spinning gives the steadiest times, but fills them with CPU time that a real run does not use. So
 * a CUDA row's CPU time comes from a turn of its own, asleep. */
static void time_asleep(struct engine_case *engine_case)
{
    struct bench_case *bench_case = &engine_case->base;
    struct timing spinning = bench_case->timing;
    engine_case->sleeps = true;
    time_interleaved(&bench_case, 1, ROW_NS, 0); /* the fewest rounds */
    spinning.cpu_ms = bench_case->timing.cpu_ms;
    bench_case->timing = spinning;
}

static void time_rows(struct row_group *group, const struct workload *workload)
{
    struct engine_case engine_cases[MAX_VARIANTS];
    struct bench_case *cases[MAX_VARIANTS];
    int case_count = 0;
    for (int i = 0; i < group->count; i++) {
        engine_cases[i] = engine_case_make(group->engines, workload, group->rows[i].variant);
        if (group->is_selected[i])
            cases[case_count++] = &engine_cases[i].base;
    }
    /* Slow rows get fewer rounds, which leaves time for the larger sizes. */
    time_interleaved(cases, case_count, ROW_NS,
                     MIN(group->deadline_ns, clock_now_ns() + 2 * case_count * ROW_NS));

    for (int i = 0; i < group->count; i++) {
        if (!group->is_selected[i])
            continue;
        if (variant_is_cuda(group->rows[i].variant))
            time_asleep(&engine_cases[i]);
        group->rows[i].pixels = engine_case_check(&engine_cases[i]);
        group->rows[i].timing = engine_cases[i].base.timing;
        group->rows[i].jpeg_bytes = workload_jpeg_bytes(workload);
        group->rows[i].state = ROW_MEASURED;
        if (engine_cases[i].base.problem[0])
            skip_row(group, i, ROW_FAILED, engine_cases[i].base.problem);
    }
}

/* A chain that returns its input shows millions of frames a second. Say why, once. */
static void warn_if_idle(const struct workload *workload)
{
    static bool has_warned;
    if (has_warned || workload->expected[workload->spec.output_count - 1] != workload->pageable[0])
        return;
    has_warned = true;
    message("%s leaves these frames as they are, so the rows time no filtering; try another "
            "--pixel-format",
            camsieve_chain_text(workload->spec.chain));
}

static void measure_rows(struct row_group *group)
{
    struct workload workload;
    camsieve_status status = workload_create(&workload, group->engines, &group->spec);
    if (status == CAMSIEVE_OK)
        status = workload_expect(&workload, group->engines);
    if (status == CAMSIEVE_OK) {
        warn_if_idle(&workload);
        time_rows(group, &workload);
    }
    bool is_wrong_size = status == CAMSIEVE_ERROR_CHAIN || status == CAMSIEVE_ERROR_LIMIT;
    for (int i = 0; status != CAMSIEVE_OK && i < group->count; i++)
        skip_row(group, i, is_wrong_size ? ROW_UNAVAILABLE : ROW_FAILED, workload_problem(status));
    workload_free(&workload);
}

void measure_size(struct report *report, int size, const struct bench_engines *engines,
                  int64_t deadline_ns)
{
    struct row_group group = {.engines = engines,
                              .spec = report->spec,
                              .deadline_ns = deadline_ns,
                              .count = report->variant_count};
    memcpy(group.rows, report->rows[size], sizeof group.rows);
    group.spec.width = group.rows[0].width;
    group.spec.height = group.rows[0].height;
    for (int i = 0; i < group.count; i++)
        group.is_selected[i] = group.rows[i].state == ROW_NO_TIME && clock_now_ns() < deadline_ns;

    if (selected_count(&group))
        skip_slow_rows(&group);
    if (selected_count(&group))
        measure_rows(&group);
    pthread_mutex_lock(&report->lock);
    memcpy(report->rows[size], group.rows, sizeof group.rows);
    pthread_mutex_unlock(&report->lock);
}
