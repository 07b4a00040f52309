/* Times several cases, each a way to process a frame. They take turns, so that whatever else slows
 * the machine slows them all.
 */
#ifndef APP_BENCH_TIMING_H
#define APP_BENCH_TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum { MIN_TIMED_ROUNDS = 3, PROBLEM_BYTES = 320 };

struct timing {
    int frames; /* how many were timed; if 0, the other fields mean nothing */
    double p50_ms, p99_ms;
    double cpu_ms;     /* the mean CPU time of a frame, in all the process's threads */
    double spread_pct; /* from the fastest round's median to the slowest's, in percent of p50 */
};

/* One thing to be timed. An implementation embeds this as its first member. */
struct bench_case {
    /* Process one frame. On failure, set `problem` and return false. */
    bool (*run_frame)(struct bench_case *self);
    bool (*is_tuning)(const struct bench_case *self); /* prolongs the warm-up; may be NULL */
    void (*end_turn)(struct bench_case *self);        /* releases what a turn held; may be NULL */
    char problem[PROBLEM_BYTES]; /* why it cannot run; a case that has one is no longer run */
    struct timing timing;
};

/* Set the case's problem. Always returns false. */
bool bench_case_fail(struct bench_case *bench_case, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Warm each case up, then time it for about `case_ns` in all, a turn in each round. Past
 * `deadline_ns`, no round beyond MIN_TIMED_ROUNDS begins. Each case ends with a timing or a
 * problem. */
void time_interleaved(struct bench_case *const cases[], int count, int64_t case_ns,
                      int64_t deadline_ns);

#endif
