/* The engines that a benchmark runs on. */
#ifndef APP_BENCH_ENGINES_H
#define APP_BENCH_ENGINES_H

#include "bench/timing.h"
#include "camsieve_private.h"

/* camsieve_run, or a test's replacement that gives wrong results. */
typedef camsieve_status chain_runner(camsieve_engine *engine, camsieve_chain *chain,
                                     camsieve_frame *input, const camsieve_output outputs[],
                                     int count, camsieve_frame *results[]);

struct bench_engines_config {
    chain_runner *run_chain;
    bool wants_cuda;
    int gpu;
    int threads; /* of all_cores; 0 means one for each processor */
    int block_width, block_height;
};

struct bench_engines {
    struct bench_engines_config config;
    camsieve_engine *reference; /* portable C on one thread: it says what the right pixels are */
    camsieve_engine *one_core, *all_cores;
    camsieve_engine *pinned,
        *pageable; /* CUDA, waiting by spinning; NULL if there is a cuda_problem */
    char cuda_problem[PROBLEM_BYTES];
};

/* A lack of CUDA is no failure. Call bench_engines_close() after a failure too. */
camsieve_status bench_engines_open(struct bench_engines *engines,
                                   const struct bench_engines_config *config);
void bench_engines_close(struct bench_engines *engines);

#endif
