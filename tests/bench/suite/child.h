/* Other programs, timed from outside. */
#ifndef TESTS_BENCH_SUITE_CHILD_H
#define TESTS_BENCH_SUITE_CHILD_H

#include "results.h"

#include <sys/types.h>

#define STATS_FILE "stats.json"
#define DISCARD "/dev/null"
#define NO_OUTPUT (-1)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

struct outcome {
    int skipped; /* the note that says why it did not run to its end, or 0 */
    double cpu_s, wall_s;
    double steady_cpu_pct; /* of one core; only from child_watch() */
    int chain_changes;     /* the `chain:` lines among its messages */
    /* From STATS_FILE, if it wrote one. */
    double frames_in, frames_out, frames_not_shown, frames_not_written, seconds, latency_p99_ms;
};

/* Run a program, from PATH or, if its name begins "./", from the kit. Its output goes to a file.
 * A program that is missing is skipped; one that fails is a fault. */
struct outcome child_run(struct suite *suite, const char *output, const char *const words[]);

/* The same for a program that works steadily for STEADY_SECONDS before it ends. Its start and its
 * exit are left out of steady_cpu_pct. */
enum { STEADY_SECONDS = 5 };
struct outcome child_watch(struct suite *suite, const char *const words[]);

/* The same for a program with windows, while xdotool presses one of `keys` each second, in turn. */
struct outcome child_press_keys(struct suite *suite, const char *const words[], const char *keys);

/* A program that runs while the suite goes on. */
struct child {
    const char *name;
    pid_t pid;   /* 0 if it could not be started */
    int skipped; /* the note that says why */
};

/* Start one, as child_run() would. `output_fd` may be NO_OUTPUT. */
struct child child_start(struct suite *suite, int output_fd, const char *const words[]);

bool child_has_ended(const struct child *child);

/* The share of one core that it takes in the next so many milliseconds, in percent. */
double child_cpu_pct(const struct child *child, int duration_ms);

/* Wait for its end, after SIGTERM if `stops`. It is a fault if it fails. */
struct outcome child_finish(struct suite *suite, const struct child *child, bool stops);

/* Start a program whose input and output are both *talk. It returns an errno value. The caller
 * closes *talk, and waits for the child. */
int child_converse(const char *const words[], pid_t *child, FILE **talk);

/* The last line that the latest program wrote to standard error. */
enum { LAST_MESSAGE_BYTES = 256 };
void child_last_message(char line[LAST_MESSAGE_BYTES]);

/* Start an X server with a screen of this size, such as "1920x1080", and set DISPLAY. It returns a
 * note's number, or 0. */
int screen_start(struct suite *suite, const char *size, pid_t *server);
void screen_stop(pid_t server);

#endif
