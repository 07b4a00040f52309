/* The table of checks, printed as they are made, and the same as JSON. */
#ifndef TESTS_BENCH_SUITE_RESULTS_H
#define TESTS_BENCH_SUITE_RESULTS_H

#include "suite.h"

struct figure {
    double value;
    int skipped; /* the number of the note that says why there is no value, or 0 */
};

enum measure {
    TIME_AT_MOST,   /* our time over theirs */
    SPEED_AT_LEAST, /* their time over ours */
    VALUE_AT_MOST,  /* our figure itself */
    VALUE_AT_LEAST,
};

#define NO_TARGET (-1.0)

struct check {
    const char *where, *against; /* for a VALUE, `against` names what it measures */
    struct figure ours, theirs;  /* milliseconds a frame, but for a VALUE */
    enum measure measure;
    double target;
};

void results_open(struct suite *suite);

/* Notes stand below the table, each once. Both return its number; a fault fails the run. */
int results_note(struct suite *suite, const char *format, ...) FORMAT(2);
int results_fault(struct suite *suite, const char *format, ...) FORMAT(2);

/* The note that says why there is no CUDA, or 0 if there is. */
int results_cuda_note(struct suite *suite);

/* Likewise for the person model. */
int results_model_note(struct suite *suite);

/* A result for the caller to add to. It has the fields of one from --bench, null unless given here.
 */
json_t *results_add(struct suite *suite, const char *name, const char *backend,
                    struct figure frame_ms);

/* A missed target fails the run. */
void results_check(struct suite *suite, struct check check);

/* Print the notes, and write the JSON unless `file` is NULL. */
void results_close(struct suite *suite, FILE *file);

#endif
