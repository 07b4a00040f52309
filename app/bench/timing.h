/* Times several ways to do one job. They take turns, so that whatever else slows the machine slows
 * them all.
 */
#ifndef APP_BENCH_TIMING_H
#define APP_BENCH_TIMING_H

#include <stdbool.h>
#include <stdint.h>

enum { RACE_MIN_ROUNDS = 3, PROBLEM_BYTES = 320 };

struct timing {
    int frames; /* how many were timed; 0 if the rest means nothing */
    double p50_ms, p99_ms;
    double spread_pct; /* from the fastest round's median to the slowest's, in percent of p50 */
};

/* A competitor embeds this as its first member. */
struct lane {
    bool (*step)(struct lane *lane);              /* do one frame, or set the problem and fail */
    bool (*is_settling)(const struct lane *lane); /* it needs more warm-up; may be NULL */
    void (*rest)(struct lane *lane);              /* its turn is over; may be NULL */
    char problem[PROBLEM_BYTES];                  /* a lane that has one sits out */
    struct timing timing;
};

/* Set the lane's problem. Always false. */
bool lane_fail(struct lane *lane, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Warm each lane up, then time it for about `lane_ns`, in rounds. Past `deadline_ns`, no round
 * beyond RACE_MIN_ROUNDS begins. Each lane ends with a timing or a problem. */
void race(struct lane *const lanes[], int count, int64_t lane_ns, int64_t deadline_ns);

#endif
