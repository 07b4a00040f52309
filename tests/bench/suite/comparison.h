/* Times camsieve's variants and its peers in turns, and adds each to the results. */
#ifndef TESTS_BENCH_SUITE_COMPARISON_H
#define TESTS_BENCH_SUITE_COMPARISON_H

#include "peer_case.h"
#include "results.h"

#define ONE_CORE ((struct variant){ROUTE_ONE_CORE, CAMSIEVE_KERNEL_FAST})
#define TWO_CORES ((struct variant){ROUTE_ALL_CORES, CAMSIEVE_KERNEL_FAST})
#define ZERO_COPY ((struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_FAST})
#define BUS_LIMIT ((struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_BUS_LIMIT})

enum { MAX_ENTRIES = 6 };

/* Start from {.suite = ..., .name = ...}. */
struct comparison {
    struct suite *suite;
    const char *name, *kind;  /* for the JSON; the kind may be NULL */
    struct bench_case *guest; /* takes turns too, but is left to the caller; may be NULL */
    int count;
    struct entry {
        const char *peer_file; /* NULL for camsieve */
        struct engine_case engine_case;
        struct peer_case peer_case;
        struct figure frame_ms;
    } entries[MAX_ENTRIES];
};

/* Both return a figure that comparison_run() fills in. */
const struct figure *comparison_add_engine(struct comparison *comparison,
                                           const struct workload *workload, struct variant variant);
const struct figure *comparison_add_peer(struct comparison *comparison,
                                         const struct workload *workload,
                                         struct peer_case_config config);

/* Time each entry for about this long, and check its pixels. */
void comparison_run(struct comparison *comparison, int entry_ms);

/* A workload that owns its chain. Its outputs are the chain's last `output_count` stages, in
 * `format`. These exit on failure. */
void suite_workload_open(struct workload *workload, const struct suite *suite,
                         camsieve_format format, int width, int height);
void suite_workload_set_chain(struct workload *workload, const struct suite *suite,
                              const char *chain, int output_count, camsieve_format format);
void suite_workload_close(struct workload *workload);

#endif
