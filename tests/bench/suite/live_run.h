/* A run at 1080p30 on the CPU back end, which the suite steers through its socket. */
#ifndef TESTS_BENCH_SUITE_LIVE_RUN_H
#define TESTS_BENCH_SUITE_LIVE_RUN_H

#include "child.h"

enum { LIVE_FPS = 30 };

/* Once `skipped` is set, the calls below do nothing. */
struct live_run {
    struct suite *suite;
    struct child child;
    FILE *socket;
    int skipped;
};

/* Hold the suite, and all that it starts, to two cores, and start a 1080p screen there unless
 * `screen` is NULL. It returns a note's number, or 0. Call two_cores_leave() in either case. */
int two_cores_enter(struct suite *suite, pid_t *screen);
void two_cores_leave(pid_t screen);

/* `options` name the input, and what else the run needs. It returns once the run listens. */
struct live_run live_run_start(struct suite *suite, int skipped, int output_fd,
                               const char *const options[]);

/* Another connection to the run, or -1. */
int live_run_connect(void);

/* Send a command. Each needs a live_run_await_reply(), which faults unless it was carried out, and
 * unless its data is `expected`, if that is not NULL. live_run_ask() does both. */
void live_run_send(struct live_run *run, const char *const words[]);
void live_run_await_reply(struct live_run *run, const char *expected);
void live_run_ask(struct live_run *run, const char *const words[], const char *expected);

/* Let it run for so long, which --quick shortens, and give its CPU time for each frame. */
struct figure live_run_watch(struct live_run *run, int duration_ms);

/* Ask it to quit, and wait until it has; only wait, if `quit` has been sent. Both also end a run
 * that is skipped. */
struct outcome live_run_finish(struct live_run *run);
struct outcome live_run_await_end(struct live_run *run);

/* Check that a run with a window and one output has kept its rate, and lost no frame. */
void live_run_check_frames(struct suite *suite, const char *where, const struct outcome *outcome);

#endif
