/* Fills in the rows of the report. */
#ifndef APP_BENCH_MEASURE_H
#define APP_BENCH_MEASURE_H

#include "bench/report.h"

/* Race the rows of one size, but for those that would not be done by about `deadline_ns`. */
void measure_size(struct report *report, int size, const struct rig *rig, int64_t deadline_ns);

#endif
