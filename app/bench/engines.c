#include "bench/engines.h"

#include "base/clock.h"

#include <stdio.h>

enum { POOL_FRAMES = 128, FPS = 30 };

camsieve_status bench_engine_run(struct bench_engine on, camsieve_chain *chain,
                                 camsieve_frame *input, const camsieve_target targets[], int count,
                                 camsieve_frame *results[])
{
    int64_t time_ns = *on.next_time_ns;
    *on.next_time_ns += NS_PER_S / FPS;
    return camsieve_stream_run(on.stream, chain, input, time_ns, targets, count, results);
}

void bench_engine_restart(struct bench_engine on)
{
    camsieve_stream_reset(on.stream);
    *on.next_time_ns = 0;
}

static camsieve_status create(struct bench_engines *engines, camsieve_backend backend, int threads,
                              struct bench_engine *made)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = backend;
    options.cpu_only = backend == CAMSIEVE_BACKEND_CPU;
    options.gpu = engines->config.gpu;
    options.threads = threads;
    options.max_frames = POOL_FRAMES;
    made->next_time_ns = &engines->clocks_ns[engines->clock_count++];
    camsieve_status status = camsieve_engine_create(&options, &made->engine);
    return status == CAMSIEVE_OK ? camsieve_stream_create(made->engine, &made->stream) : status;
}

static void destroy(struct bench_engine *made)
{
    camsieve_stream_destroy(made->stream);
    camsieve_engine_destroy(made->engine);
    *made = (struct bench_engine){0};
}

/* Two engines, because one pool would keep trading pinned frames for pageable ones. */
static void start_cuda(struct bench_engines *engines)
{
    if (engines->config.wants_cuda &&
        create(engines, CAMSIEVE_BACKEND_CUDA, 1, &engines->pinned) == CAMSIEVE_OK &&
        create(engines, CAMSIEVE_BACKEND_CUDA, 1, &engines->pageable) == CAMSIEVE_OK) {
        camsieve_engine_set_pageable(engines->pageable.engine, true);
        return;
    }
    snprintf(engines->cuda_problem, sizeof engines->cuda_problem, "no CUDA: %s",
             engines->config.wants_cuda ? camsieve_last_error() : "it was not asked for");
    destroy(&engines->pinned);
    destroy(&engines->pageable);
}

camsieve_status bench_engines_open(struct bench_engines *engines,
                                   const struct bench_engines_config *config)
{
    *engines = (struct bench_engines){.config = *config};
    start_cuda(engines);
    camsieve_status status = create(engines, CAMSIEVE_BACKEND_CPU, 1, &engines->reference);
    if (status == CAMSIEVE_OK)
        status = camsieve_engine_set_isa(engines->reference.engine, CAMSIEVE_ISA_PORTABLE);
    if (status == CAMSIEVE_OK)
        status = create(engines, CAMSIEVE_BACKEND_CPU, 1, &engines->one_core);
    if (status == CAMSIEVE_OK)
        status = create(engines, CAMSIEVE_BACKEND_CPU, config->threads, &engines->all_cores);
    return status;
}

void bench_engines_close(struct bench_engines *engines)
{
    destroy(&engines->reference);
    destroy(&engines->one_core);
    destroy(&engines->all_cores);
    destroy(&engines->pinned);
    destroy(&engines->pageable);
}
