/* A schedule is a set of these choices, and is compiled to a function named after its number. */
#ifndef TESTS_BENCH_PEERS_HALIDE_SCHEDULE_H
#define TESTS_BENCH_PEERS_HALIDE_SCHEDULE_H

enum {
    WIDE_VECTORS = 1,   /* 32 pixels at a time, not 16 */
    STORED_COLUMNS = 2, /* a row of column sums is stored, not worked out three times */
    WIDE_ROWS = 4,      /* blurred rows are kept in 16 bits, not 8 */
    PREFETCH = 8,
    SCHEDULE_COUNT = 16,
};

#define SCHEDULE_PREFIX "edges_"

#endif
