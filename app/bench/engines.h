/* The engines that a benchmark runs on. */
#ifndef APP_BENCH_ENGINES_H
#define APP_BENCH_ENGINES_H

#include "bench/timing.h"
#include "camsieve_private.h"

/* camsieve_run, or a stand-in that errs on cue. */
typedef camsieve_status chain_runner(camsieve_engine *engine, camsieve_chain *chain,
                                     camsieve_frame *input, const camsieve_output outputs[],
                                     int count, camsieve_frame *results[]);

struct rig_config {
    chain_runner *run_chain;
    bool wants_cuda;
    int gpu;
    int threads; /* of all_cores; 0 for one a processor */
    int block_width, block_height;
};

struct rig {
    struct rig_config config;
    camsieve_engine *reference; /* portable C on one thread: it says what the right pixels are */
    camsieve_engine *one_core, *all_cores;
    camsieve_engine *pinned, *pageable; /* CUDA, spinning; NULL if there is a cuda_problem */
    char cuda_problem[PROBLEM_BYTES];
};

/* A lack of CUDA is no failure. Close the rig in either case. */
camsieve_status rig_open(struct rig *rig, const struct rig_config *config);
void rig_close(struct rig *rig);

#endif
