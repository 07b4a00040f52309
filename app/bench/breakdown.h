/* Times the steps that a real input's frames go through. In a run each has its own thread, so the
 * slowest sets the rate; here they are timed one after another.
 */
#ifndef APP_BENCH_BREAKDOWN_H
#define APP_BENCH_BREAKDOWN_H

#include "bench/report.h"
#include "options/options.h"

/* Fill in the report's breakdown, on the main thread. False after a message. */
bool breakdown_measure(struct report *report, const struct options *options,
                       const char *display_problem);

#endif
