/* A peer that is a Python script, as a case to be timed.
 *
 * The script reads the file peer-input, writes its answer to the first input in peer-answer, and
 * prints a line that names it. Then for each byte that it reads it does one frame, and prints a
 * line with that frame's nanoseconds. So it takes turns with camsieve, and the talk costs it
 * nothing.
 */
#ifndef TESTS_BENCH_SUITE_PYTHON_CASE_H
#define TESTS_BENCH_SUITE_PYTHON_CASE_H

#include "child.h"

enum { MAX_PYTHON_FRAMES = 4096 };

struct python_case {
    struct bench_case base;
    struct suite *suite;
    const char *script;
    int skipped; /* the note that says why it does not run, or 0 */
    pid_t child;
    FILE *talk;
    char description[128];
    int frame_count;
    double frames_ms[MAX_PYTHON_FRAMES]; /* the latest ones */
};

struct python_job {
    const char *script;       /* in the kit */
    const char *arguments[3]; /* as many as it takes */
    const void *input;
    size_t input_bytes;
    void *answer; /* filled in unless the case is skipped */
    size_t answer_bytes;
};

/* It is skipped if Python or a package is missing. Any other failure is a fault. */
void python_case_open(struct python_case *peer, struct suite *suite, struct python_job job);

/* Gives the median of its own times. */
struct figure python_case_close(struct python_case *peer);

#endif
