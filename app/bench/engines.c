#include "bench/engines.h"

#include <stdio.h>

enum { POOL_FRAMES = 128 };

static camsieve_status create(const struct rig *rig, camsieve_backend backend, int threads,
                              camsieve_engine **engine)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = backend;
    options.cpu_only = backend == CAMSIEVE_BACKEND_CPU;
    options.gpu = rig->config.gpu;
    options.threads = threads;
    options.max_frames = POOL_FRAMES;
    options.spin = true;
    return camsieve_engine_create(&options, engine);
}

/* Two engines, because one pool would keep trading pinned frames for pageable ones. */
static void start_cuda(struct rig *rig)
{
    if (rig->config.wants_cuda &&
        create(rig, CAMSIEVE_BACKEND_CUDA, 1, &rig->pinned) == CAMSIEVE_OK &&
        create(rig, CAMSIEVE_BACKEND_CUDA, 1, &rig->pageable) == CAMSIEVE_OK) {
        camsieve_engine_set_pageable(rig->pageable, true);
        return;
    }
    snprintf(rig->cuda_problem, sizeof rig->cuda_problem, "no CUDA: %s",
             rig->config.wants_cuda ? camsieve_last_error() : "it was not asked for");
    camsieve_engine_destroy(rig->pinned);
    rig->pinned = NULL;
}

camsieve_status rig_open(struct rig *rig, const struct rig_config *config)
{
    *rig = (struct rig){.config = *config};
    start_cuda(rig);
    camsieve_status status = create(rig, CAMSIEVE_BACKEND_CPU, 1, &rig->reference);
    if (status == CAMSIEVE_OK)
        status = camsieve_engine_set_isa(rig->reference, CAMSIEVE_ISA_PORTABLE);
    if (status == CAMSIEVE_OK)
        status = create(rig, CAMSIEVE_BACKEND_CPU, 1, &rig->one_core);
    if (status == CAMSIEVE_OK)
        status = create(rig, CAMSIEVE_BACKEND_CPU, config->threads, &rig->all_cores);
    return status;
}

void rig_close(struct rig *rig)
{
    camsieve_engine_destroy(rig->reference);
    camsieve_engine_destroy(rig->one_core);
    camsieve_engine_destroy(rig->all_cores);
    camsieve_engine_destroy(rig->pinned);
    camsieve_engine_destroy(rig->pageable);
}
