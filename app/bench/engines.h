/* The engines that a benchmark runs on. */
#ifndef APP_BENCH_ENGINES_H
#define APP_BENCH_ENGINES_H

#include "bench/timing.h"
#include "camsieve_private.h"

/* An engine, with the one stream that all its runs belong to. */
struct bench_engine {
    camsieve_engine *engine;
    camsieve_stream *stream;
    int64_t *next_time_ns; /* the stream's clock, which the copies of this struct share */
};

/* camsieve_stream_run() for the next frame of a video at 30 a second, however long the last one
 * took. A test's replacement gives wrong results. */
typedef camsieve_status chain_runner(struct bench_engine on, camsieve_chain *chain,
                                     camsieve_frame *input, const camsieve_target targets[],
                                     int count, camsieve_frame *results[]);
chain_runner bench_engine_run;

/* Forget the frames so far and start the clock again. After this the same frames give the same
 * results on every engine, even through filters with a memory. */
void bench_engine_restart(struct bench_engine on);

struct bench_engines_config {
    chain_runner *run_chain;
    bool wants_cuda;
    int gpu;
    int threads; /* of all_cores; 0 means one for each processor */
    int block_width, block_height;
};

struct bench_engines {
    struct bench_engines_config config;
    struct bench_engine reference; /* portable C on one thread: it says what the right pixels are */
    struct bench_engine one_core, all_cores;
    struct bench_engine pinned, pageable; /* CUDA; NULLs if there is a cuda_problem */
    char cuda_problem[PROBLEM_BYTES];
    int clock_count;
    int64_t clocks_ns[5]; /* one for each engine above */
};

/* A lack of CUDA is no failure. Call bench_engines_close() after a failure too. */
camsieve_status bench_engines_open(struct bench_engines *engines,
                                   const struct bench_engines_config *config);
void bench_engines_close(struct bench_engines *engines);

#endif
