#include "bench/measure.h"

#include "base/clock.h"
#include "base/message.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define ROW_NS (300 * NS_PER_MS)

/* A row runs at least this often: a warm-up, the rounds and the check, with one to spare. */
enum { MIN_RUNS = RACE_MIN_ROUNDS + 4 };

/* Each pilot frame has a sixteenth of the pixels of the next, and the last of the real one. */
enum { PILOT_SIDE_STEP = 4, FIRST_PILOT_DIVISOR = PILOT_SIDE_STEP * PILOT_SIDE_STEP };

/* The rows of one size, while they are measured. */
struct heat {
    const struct rig *rig;
    struct job job;
    int64_t deadline_ns;
    int count;
    struct row rows[MAX_VARIANTS];
    bool is_running[MAX_VARIANTS];
};

static void withdraw(struct heat *heat, int i, enum row_state state, const char *reason)
{
    if (!heat->is_running[i])
        return;
    heat->is_running[i] = false;
    heat->rows[i].state = state;
    snprintf(heat->rows[i].skipped, sizeof heat->rows[i].skipped, "%s", reason);
}

static int running_count(const struct heat *heat)
{
    int count = 0;
    for (int i = 0; i < heat->count; i++)
        count += heat->is_running[i];
    return count;
}

/* ---- Finding what is too slow, without running it ---- */

/* 0 if it fails, as a crop will on a small frame: the real run decides about that. */
static int64_t time_frame_ns(struct lane *lane)
{
    int64_t start_ns = clock_now_ns();
    bool ok = lane->step(lane);
    lane->rest(lane);
    return ok ? clock_now_ns() - start_ns : 0;
}

static void fly_pilot(struct heat *heat, const struct workload *pilot, int i, int64_t limit_ns)
{
    struct entrant entrant = entrant_make(heat->rig, pilot, heat->rows[i].variant);
    int64_t took_ns = time_frame_ns(&entrant.lane);
    if (took_ns > limit_ns) /* a first frame also plans and allocates */
        took_ns = time_frame_ns(&entrant.lane);
    if (took_ns <= limit_ns)
        return;
    lane_fail(&entrant.lane, "too slow for the time limit: a frame takes %.0f ms at only %dx%d",
              (double)took_ns / NS_PER_MS, pilot->job.width, pilot->job.height);
    withdraw(heat, i, ROW_NO_TIME, entrant.lane.problem);
}

/* A run cannot be interrupted, so each row first shows on smaller frames that it will end in time.
 * The reference, which is slower but runs once, gets a share like a row's. */
static void fly_pilots(struct heat *heat)
{
    for (int divisor = FIRST_PILOT_DIVISOR; divisor > 1; divisor /= PILOT_SIDE_STEP) {
        struct job job = heat->job;
        job.width = MAX(1, job.width / divisor);
        job.height = MAX(1, job.height / divisor);
        struct workload pilot;
        bool has_frames = workload_create(&pilot, heat->rig, &job) == CAMSIEVE_OK;
        int64_t share_ns = (heat->deadline_ns - clock_now_ns()) / (running_count(heat) + 1);
        for (int i = 0; has_frames && i < heat->count; i++)
            if (heat->is_running[i])
                fly_pilot(heat, &pilot, i, share_ns / MIN_RUNS / FIRST_PILOT_DIVISOR);
        workload_free(&pilot);
    }
}

/* ---- The race ---- */

static void race_rows(struct heat *heat, const struct workload *workload)
{
    struct entrant entrants[MAX_VARIANTS];
    struct lane *lanes[MAX_VARIANTS];
    int lane_count = 0;
    for (int i = 0; i < heat->count; i++) {
        entrants[i] = entrant_make(heat->rig, workload, heat->rows[i].variant);
        if (heat->is_running[i])
            lanes[lane_count++] = &entrants[i].lane;
    }
    /* Slow rows get fewer rounds, which leaves time for the larger sizes. */
    race(lanes, lane_count, ROW_NS,
         MIN(heat->deadline_ns, clock_now_ns() + 2 * lane_count * ROW_NS));

    for (int i = 0; i < heat->count; i++) {
        if (!heat->is_running[i])
            continue;
        heat->rows[i].pixels = entrant_check(&entrants[i]);
        heat->rows[i].timing = entrants[i].lane.timing;
        heat->rows[i].state = ROW_MEASURED;
        if (entrants[i].lane.problem[0])
            withdraw(heat, i, ROW_FAILED, entrants[i].lane.problem);
    }
}

/* Once: the rows would show millions of frames a second. */
static void warn_if_idle(const struct workload *workload)
{
    static bool has_warned;
    if (has_warned || workload->expected[workload->job.output_count - 1] != workload->pageable[0])
        return;
    has_warned = true;
    message("%s leaves these frames as they are, so the rows time no filtering; try another "
            "--pixel-format",
            camsieve_chain_text(workload->job.chain));
}

static void run_heat(struct heat *heat)
{
    struct workload workload;
    camsieve_status status = workload_create(&workload, heat->rig, &heat->job);
    if (status == CAMSIEVE_OK)
        status = workload_expect(&workload, heat->rig);
    if (status == CAMSIEVE_OK) {
        warn_if_idle(&workload);
        race_rows(heat, &workload);
    }
    bool is_misfit = status == CAMSIEVE_ERROR_CHAIN || status == CAMSIEVE_ERROR_LIMIT;
    for (int i = 0; status != CAMSIEVE_OK && i < heat->count; i++)
        withdraw(heat, i, is_misfit ? ROW_UNAVAILABLE : ROW_FAILED, camsieve_last_error());
    workload_free(&workload);
}

void measure_size(struct report *report, int size, const struct rig *rig, int64_t deadline_ns)
{
    struct heat heat = {
        .rig = rig, .job = report->job, .deadline_ns = deadline_ns, .count = report->variant_count};
    memcpy(heat.rows, report->rows[size], sizeof heat.rows);
    heat.job.width = heat.rows[0].width;
    heat.job.height = heat.rows[0].height;
    for (int i = 0; i < heat.count; i++)
        heat.is_running[i] = heat.rows[i].state == ROW_NO_TIME && clock_now_ns() < deadline_ns;

    if (running_count(&heat))
        fly_pilots(&heat);
    if (running_count(&heat))
        run_heat(&heat);
    pthread_mutex_lock(&report->lock);
    memcpy(report->rows[size], heat.rows, sizeof heat.rows);
    pthread_mutex_unlock(&report->lock);
}
