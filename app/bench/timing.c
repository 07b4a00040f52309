#include "bench/timing.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { ROUNDS = 9, MAX_TURN_FRAMES = 1024, WARM_UP_FRAMES = 12, LEAD_IN_SHARE = 8 };

#define WARM_UP_LIMIT_NS (200 * NS_PER_MS)
#define SETTLING_LIMIT_NS NS_PER_S

struct log {
    int64_t last_ns; /* how long the last frame took */
    int frame_count, round_count;
    int64_t frames_ns[ROUNDS * MAX_TURN_FRAMES], medians_ns[ROUNDS];
};

bool lane_fail(struct lane *lane, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lane->problem, sizeof lane->problem, format, arguments);
    va_end(arguments);
    return false;
}

static int compare_times(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Leaves the times sorted. */
static int64_t percentile(int64_t times_ns[], int count, int percent)
{
    qsort(times_ns, (size_t)count, sizeof *times_ns, compare_times);
    return times_ns[(count * percent + 99) / 100 - 1];
}

static bool timed_step(struct lane *lane, struct log *log)
{
    if (lane->problem[0])
        return false;
    int64_t start_ns = clock_now_ns();
    bool ok = lane->step(lane);
    int64_t took_ns = clock_now_ns() - start_ns;
    log->last_ns = MAX(took_ns, 1);
    return ok;
}

static void rest(struct lane *lane)
{
    if (lane->rest)
        lane->rest(lane);
}

static void warm_up(struct lane *lane, struct log *log)
{
    int64_t start_ns = clock_now_ns();
    for (int calm_frames = 0; calm_frames < WARM_UP_FRAMES && timed_step(lane, log);) {
        bool is_settling = lane->is_settling && lane->is_settling(lane);
        calm_frames = is_settling ? 0 : calm_frames + 1;
        if (clock_now_ns() - start_ns > (is_settling ? SETTLING_LIMIT_NS : WARM_UP_LIMIT_NS))
            break;
    }
    rest(lane);
}

static void take_turn(struct lane *lane, struct log *log, int64_t turn_ns)
{
    /* The first frames of a turn pay for the lane before: its plan, caches and idle clocks. */
    int64_t start_ns = clock_now_ns();
    if (log->last_ns < turn_ns)
        while (timed_step(lane, log) && clock_now_ns() - start_ns < turn_ns / LEAD_IN_SHARE)
            continue;

    int64_t *frames_ns = log->frames_ns + log->frame_count;
    int count = 0;
    while (count < MAX_TURN_FRAMES && timed_step(lane, log)) {
        frames_ns[count++] = log->last_ns;
        if (clock_now_ns() - start_ns >= turn_ns)
            break;
    }
    rest(lane);
    log->frame_count += count;
    if (count)
        log->medians_ns[log->round_count++] = percentile(frames_ns, count, 50);
}

static struct timing summarise(struct log *log)
{
    double p50_ns = (double)percentile(log->frames_ns, log->frame_count, 50);
    double p99_ns = (double)percentile(log->frames_ns, log->frame_count, 99);
    int64_t slowest_ns = percentile(log->medians_ns, log->round_count, 100);
    return (struct timing){log->frame_count, p50_ns / NS_PER_MS, p99_ns / NS_PER_MS,
                           100 * (double)(slowest_ns - log->medians_ns[0]) / p50_ns};
}

void race(struct lane *const lanes[], int count, int64_t lane_ns, int64_t deadline_ns)
{
    struct log *logs = calloc((size_t)count, sizeof *logs);
    if (!logs) {
        for (int i = 0; i < count; i++)
            lane_fail(lanes[i], "out of memory");
        return;
    }
    for (int i = 0; i < count; i++)
        warm_up(lanes[i], &logs[i]);
    for (int round = 0; round < ROUNDS && (round < RACE_MIN_ROUNDS || clock_now_ns() < deadline_ns);
         round++)
        for (int i = 0; i < count; i++)
            take_turn(lanes[i], &logs[i], lane_ns / ROUNDS);
    for (int i = 0; i < count; i++)
        lanes[i]->timing = lanes[i]->problem[0] ? (struct timing){0} : summarise(&logs[i]);
    free(logs);
}
