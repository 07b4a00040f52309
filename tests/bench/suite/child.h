/* Other programs, timed from outside. */
#ifndef TESTS_BENCH_SUITE_CHILD_H
#define TESTS_BENCH_SUITE_CHILD_H

#include "results.h"

#include <sys/types.h>

#define STATS_FILE "stats.json"

struct outcome {
    int skipped; /* the note that says why it did not run to its end, or 0 */
    double cpu_s, wall_s;
    double steady_cpu_pct; /* of one core; only from child_watch() */
    /* From STATS_FILE, if it wrote one. */
    double frames_in, frames_out, frames_shown, seconds, latency_p99_ms;
};

/* Run a program, from PATH or, if its name begins "./", from the kit. Its output goes to a file.
 * A program that is missing is skipped; one that fails is a fault. */
struct outcome child_run(struct suite *suite, const char *output, const char *const words[]);

/* The same for a program that works steadily for STEADY_SECONDS before it ends. Its start and its
 * exit are left out of steady_cpu_pct. */
enum { STEADY_SECONDS = 5 };
struct outcome child_watch(struct suite *suite, const char *const words[]);

/* Start an X server with a 1080p screen, and set DISPLAY. It returns a note's number, or 0. */
int screen_start(struct suite *suite, pid_t *server);
void screen_stop(pid_t server);

#endif
