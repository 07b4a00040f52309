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

void ledger_open(struct suite *suite);

/* Notes stand below the table, each once. These return its number; the second fails the run. */
int ledger_note(struct suite *suite, const char *format, ...) FORMAT(2);
int ledger_fault(struct suite *suite, const char *format, ...) FORMAT(2);

/* A result for the caller to add to. It has the fields of one from --bench, all but these null. */
json_t *ledger_result(struct suite *suite, const char *name, const char *backend,
                      struct figure frame_ms);

/* A missed target fails the run. */
void ledger_check(struct suite *suite, struct check check);

/* Print the notes, and write the JSON unless `file` is NULL. */
void ledger_close(struct suite *suite, FILE *file);

#endif
