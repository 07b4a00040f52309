#include "bench/timing.h"

#include "base/clock.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { ROUNDS = 9, MAX_TURN_FRAMES = 1024, WARM_UP_FRAMES = 12, LEAD_IN_SHARE = 8 };

#define WARM_UP_LIMIT_NS (200 * NS_PER_MS)
#define TUNING_LIMIT_NS NS_PER_S

/* The times of one case. */
struct time_log {
    int64_t last_ns; /* how long the last frame took */
    int64_t cpu_ns;  /* of all the counted frames */
    int frame_count, round_count;
    int64_t frames_ns[ROUNDS * MAX_TURN_FRAMES], medians_ns[ROUNDS];
};

bool bench_case_fail(struct bench_case *bench_case, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(bench_case->problem, sizeof bench_case->problem, format, arguments);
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

static bool time_frame(struct bench_case *bench_case, struct time_log *times)
{
    if (bench_case->problem[0])
        return false;
    int64_t start_ns = clock_now_ns();
    bool ok = bench_case->run_frame(bench_case);
    int64_t took_ns = clock_now_ns() - start_ns;
    times->last_ns = MAX(took_ns, 1);
    return ok;
}

static void end_turn(struct bench_case *bench_case)
{
    if (bench_case->end_turn)
        bench_case->end_turn(bench_case);
}

static void warm_up(struct bench_case *bench_case, struct time_log *times)
{
    int64_t start_ns = clock_now_ns();
    for (int tuned_frames = 0; tuned_frames < WARM_UP_FRAMES && time_frame(bench_case, times);) {
        bool is_tuning = bench_case->is_tuning && bench_case->is_tuning(bench_case);
        tuned_frames = is_tuning ? 0 : tuned_frames + 1;
        if (clock_now_ns() - start_ns > (is_tuning ? TUNING_LIMIT_NS : WARM_UP_LIMIT_NS))
            break;
    }
    end_turn(bench_case);
}

/* Reading this clock is a system call, so it is read for each turn and not for each frame. */
static int64_t process_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

static void take_turn(struct bench_case *bench_case, struct time_log *times, int64_t turn_ns)
{
    /* The first frames of a turn are not counted: after another case they have to plan again, fill
     * the caches and wait for idle clocks to rise. */
    int64_t start_ns = clock_now_ns();
    if (times->last_ns < turn_ns)
        while (time_frame(bench_case, times) && clock_now_ns() - start_ns < turn_ns / LEAD_IN_SHARE)
            continue;

    int64_t *frames_ns = times->frames_ns + times->frame_count;
    int count = 0;
    int64_t start_cpu_ns = process_cpu_ns();
    while (count < MAX_TURN_FRAMES && time_frame(bench_case, times)) {
        frames_ns[count++] = times->last_ns;
        if (clock_now_ns() - start_ns >= turn_ns)
            break;
    }
    times->cpu_ns += process_cpu_ns() - start_cpu_ns;
    end_turn(bench_case);
    times->frame_count += count;
    if (count)
        times->medians_ns[times->round_count++] = percentile(frames_ns, count, 50);
}

static struct timing summarise(struct time_log *times)
{
    double p50_ns = (double)percentile(times->frames_ns, times->frame_count, 50);
    double p99_ns = (double)percentile(times->frames_ns, times->frame_count, 99);
    int64_t slowest_ns = percentile(times->medians_ns, times->round_count, 100);
    return (struct timing){times->frame_count, p50_ns / NS_PER_MS, p99_ns / NS_PER_MS,
                           (double)times->cpu_ns / NS_PER_MS / times->frame_count,
                           100 * (double)(slowest_ns - times->medians_ns[0]) / p50_ns};
}

void time_interleaved(struct bench_case *const cases[], int count, int64_t case_ns,
                      int64_t deadline_ns)
{
    struct time_log *times = calloc((size_t)count, sizeof *times);
    if (!times) {
        for (int i = 0; i < count; i++)
            bench_case_fail(cases[i], "out of memory");
        return;
    }
    for (int i = 0; i < count; i++)
        warm_up(cases[i], &times[i]);
    for (int round = 0;
         round < ROUNDS && (round < MIN_TIMED_ROUNDS || clock_now_ns() < deadline_ns); round++)
        for (int i = 0; i < count; i++)
            take_turn(cases[i], &times[i], case_ns / ROUNDS);
    for (int i = 0; i < count; i++)
        cases[i]->timing = cases[i]->problem[0] ? (struct timing){0} : summarise(&times[i]);
    free(times);
}
