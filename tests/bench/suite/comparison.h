/* One interleaved race between camsieve's variants and its peers, entered in the ledger. */
#ifndef TESTS_BENCH_SUITE_COMPARISON_H
#define TESTS_BENCH_SUITE_COMPARISON_H

#include "results.h"
#include "peer_case.h"

#define ONE_CORE ((struct variant){ROUTE_ONE_CORE, CAMSIEVE_KERNEL_FAST})
#define TWO_CORES ((struct variant){ROUTE_ALL_CORES, CAMSIEVE_KERNEL_FAST})
#define ZERO_COPY ((struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_FAST})
#define BUS_LIMIT ((struct variant){ROUTE_ZERO_COPY, CAMSIEVE_KERNEL_BUS_LIMIT})

enum { MAX_ENTRIES = 6 };

/* Start from {.suite = ..., .name = ...}. */
struct contest {
    struct suite *suite;
    const char *name, *kind; /* for the JSON; the kind may be NULL */
    int count;
    struct entry {
        const char *peer_file; /* NULL for camsieve */
        struct entrant entrant;
        struct rival rival;
        struct figure frame_ms;
    } entries[MAX_ENTRIES];
};

/* Both return where the time will be once the contest has run. */
const struct figure *contest_enter(struct contest *contest, const struct workload *workload,
                                   struct variant variant);
const struct figure *contest_invite(struct contest *contest, const struct workload *workload,
                                    struct rival_config config);

/* Time each entry for about this long, and check its pixels. */
void contest_run(struct contest *contest, int entry_ms);

/* A workload that gives the last `output_count` stages of the chain that it is then given. */
void course_open(struct workload *course, const struct suite *suite, camsieve_format format,
                 int width, int height);
void course_set_chain(struct workload *course, const struct suite *suite, const char *chain,
                      int output_count);
void course_close(struct workload *course);

#endif
