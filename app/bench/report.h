/* What the benchmark has found, and its two printed forms. */
#ifndef APP_BENCH_REPORT_H
#define APP_BENCH_REPORT_H

#include "bench/engine_case.h"
#include "bench/host.h"

#include <pthread.h>

enum { MAX_SIZES = 4, MAX_VARIANTS = 9 };

enum row_state {
    ROW_NO_TIME, /* it does not fit the time limit; every row starts in this state */
    ROW_MEASURED,
    ROW_UNAVAILABLE, /* no CUDA, or the chain does not fit this size */
    ROW_FAILED,
};

struct row {
    int width, height;
    struct variant variant;
    int threads; /* 0 for CUDA */
    enum row_state state;
    char skipped[PROBLEM_BYTES]; /* why it was not measured */
    size_t jpeg_bytes;           /* the mean size of its inputs, if they are JPEGs */
    struct timing timing;
    enum pixels pixels;
};

enum step { STEP_CAPTURE, STEP_DECODING, STEP_FILTERING, STEP_DISPLAY, STEP_COUNT };

/* What each step of a real input's path costs. */
struct breakdown {
    const char *input; /* NULL if there is none */
    int width, height, frames;
    camsieve_backend backend;
    int step_count;
    struct step_cost {
        double frame_ms;
        char skipped[PROBLEM_BYTES]; /* empty if it was measured */
    } steps[STEP_COUNT];
};

struct report {
    pthread_mutex_t lock; /* for changing rows and breakdown, which may be printed at any time */
    struct workload_spec spec; /* without a size: each row has its own */
    struct host host;
    int gpu;
    int block_width, block_height;
    int size_count, variant_count;
    struct row rows[MAX_SIZES][MAX_VARIANTS];
    struct breakdown breakdown;
};

/* Names for the table and the JSON. Kernel and transfer are NULL for the CPU. */
const char *kernel_name(struct variant variant);
const char *transfer_name(struct variant variant);
const char *step_name(enum step step);

/* The format that the chain's result is asked in. */
camsieve_format report_output_format(const struct report *report);

/* The slowest of the steps that were measured, or STEP_COUNT if there is none. */
enum step breakdown_bottleneck(const struct breakdown *breakdown);

/* On standard output. The second returns false after a message. */
void report_print_table(const struct report *report);
bool report_print_json(const struct report *report);

#endif
