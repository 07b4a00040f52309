/* --bench: the frame rate of each back end, and where a real input's time goes. */
#ifndef APP_BENCH_BENCH_H
#define APP_BENCH_BENCH_H

#include "bench/engines.h"
#include "options/options.h"

/* Print the report and return the exit status. Call it on the main thread before any other starts.
 * If a frame is still being filtered at the time limit, it prints and ends the process itself. */
int bench_run(const struct options *options);

/* The same, timing and checking `run_chain` in place of bench_engine_run(). */
int bench_run_with(const struct options *options, chain_runner *run_chain);

#endif
