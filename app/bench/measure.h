/* Fills in the rows of the report. */
#ifndef APP_BENCH_MEASURE_H
#define APP_BENCH_MEASURE_H

#include "bench/report.h"

/* Time the rows of one size, skipping those that would not be done by about `deadline_ns`. */
void measure_size(struct report *report, int size, const struct bench_engines *engines,
                  int64_t deadline_ns);

#endif
