#include "engine/engine.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_MAX_FRAMES = 64, MAX_THREADS = 1024, DEFAULT_BLOCK_SIDE = 16 };

/* The size of camsieve_options in the first release. */
#define SMALLEST_OPTIONS (offsetof(camsieve_options, cpu_only) + sizeof(bool))

static int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* Take the fields that the caller's version of the struct has, and fill in the defaults. */
static camsieve_status read_options(const camsieve_options *given, camsieve_options *options)
{
    *options = (camsieve_options)CAMSIEVE_OPTIONS_INIT;
    if (given && given->size < SMALLEST_OPTIONS)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "options must start from CAMSIEVE_OPTIONS_INIT");
    if (given)
        memcpy(options, given, given->size < sizeof *options ? given->size : sizeof *options);
    if (options->gpu < 0 || options->max_frames < 0)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "gpu and max_frames may not be negative");
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "threads must be 0 to %d", MAX_THREADS);
    if (!options->threads)
        options->threads = processor_count();
    if (!options->max_frames)
        options->max_frames = DEFAULT_MAX_FRAMES;
    return CAMSIEVE_OK;
}

static camsieve_status start(camsieve_engine *engine, const camsieve_options *options)
{
    if (options->cpu_only)
        error_set("CUDA is off, because the engine was created with cpu_only");
    if (options->cpu_only || cuda_create(options->gpu, &engine->cuda) != CAMSIEVE_OK)
        snprintf(engine->cuda_problem, sizeof engine->cuda_problem, "%s", camsieve_last_error());
    engine->gpu = options->gpu;
    engine->cuda_settings.spin = options->spin;
    engine->has_context = engine->cuda != NULL;
    engine->cuda_settings.block_width = engine->cuda_settings.block_height = DEFAULT_BLOCK_SIDE;

    camsieve_status status = camsieve_engine_set_backend(engine, options->backend);
    if (status == CAMSIEVE_OK)
        status = camsieve_engine_set_transfer(engine, options->transfer);
    if (status == CAMSIEVE_OK)
        status = cpu_create(options->threads, &engine->cpu);
    if (status != CAMSIEVE_OK)
        return status;
    const struct pinned_allocator pinned = {cuda_allocate_mapped, cuda_free_mapped, options->gpu};
    engine->pool = pool_create(options->max_frames, engine->cuda ? &pinned : NULL);
    return engine->pool ? CAMSIEVE_OK : FAIL_MEMORY();
}

camsieve_status camsieve_engine_create(const camsieve_options *options, camsieve_engine **engine)
{
    if (!engine)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_engine_create was given NULL");
    *engine = NULL;
    camsieve_options complete;
    camsieve_status status = read_options(options, &complete);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_engine *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->lone_frames.engine = made;
    status = start(made, &complete);
    if (status == CAMSIEVE_OK)
        *engine = made;
    else
        camsieve_engine_destroy(made);
    return status;
}

void camsieve_engine_destroy(camsieve_engine *engine)
{
    if (!engine)
        return;
    camsieve_stream_reset(&engine->lone_frames);
    pool_close(engine->pool);
    cpu_destroy(engine->cpu);
    cuda_destroy(engine->cuda);
    free(engine);
}

camsieve_status camsieve_engine_set_backend(camsieve_engine *engine, camsieve_backend backend)
{
    if (!engine || (unsigned)backend > CAMSIEVE_BACKEND_CPU)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "no engine, or an unknown back end");
    if (backend == CAMSIEVE_BACKEND_CUDA && !engine->cuda)
        return FAIL(CAMSIEVE_ERROR_NO_CUDA, "%s", engine->cuda_problem);
    bool cuda = backend != CAMSIEVE_BACKEND_CPU && engine->cuda;
    engine->backend = cuda ? CAMSIEVE_BACKEND_CUDA : CAMSIEVE_BACKEND_CPU;
    return CAMSIEVE_OK;
}

camsieve_status camsieve_engine_set_transfer(camsieve_engine *engine, camsieve_transfer transfer)
{
    if (!engine || (unsigned)transfer > CAMSIEVE_TRANSFER_COPY)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "no engine, or an unknown transfer");
    engine->cuda_settings.transfer = transfer;
    return CAMSIEVE_OK;
}

camsieve_status camsieve_engine_set_kernel(camsieve_engine *engine, camsieve_kernel kernel,
                                           int block_width, int block_height)
{
    if (!engine || (unsigned)kernel > CAMSIEVE_KERNEL_BUS_LIMIT)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "no engine, or an unknown kernel");
    if (block_width < 1 || block_height < 1 ||
        block_width > CAMSIEVE_MAX_BLOCK_THREADS / block_height)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "a block has 1 to %d threads, and %dx%d has not",
                    CAMSIEVE_MAX_BLOCK_THREADS, block_width, block_height);
    engine->cuda_settings.kernel = kernel;
    engine->cuda_settings.block_width = block_width;
    engine->cuda_settings.block_height = block_height;
    return CAMSIEVE_OK;
}

void camsieve_engine_set_spin(camsieve_engine *engine, bool spin)
{
    engine->cuda_settings.spin = spin;
}

camsieve_backend camsieve_engine_backend(const camsieve_engine *engine)
{
    return engine->backend;
}

const char *camsieve_engine_cuda_problem(const camsieve_engine *engine)
{
    return engine->cuda ? NULL : engine->cuda_problem;
}

bool camsieve_engine_stop_cuda(camsieve_engine *engine, const char *why)
{
    snprintf(engine->cuda_problem, sizeof engine->cuda_problem, "%s", why);
    engine->backend = CAMSIEVE_BACKEND_CPU;
    histories_leave_gpu(engine);
    cuda_destroy(engine->cuda);
    engine->cuda = NULL;
    pool_set_pageable(engine->pool, true);
    if (!pool_free_pinned(engine->pool))
        return false;
    if (engine->has_context)
        cuda_end_context(engine->gpu);
    engine->has_context = false;
    return true;
}

camsieve_status camsieve_engine_restart_cuda(camsieve_engine *engine)
{
    if (engine->cuda)
        return CAMSIEVE_OK;
    engine->has_context = true; /* even a start that fails may leave one */
    camsieve_status status = cuda_create(engine->gpu, &engine->cuda);
    if (status == CAMSIEVE_OK)
        pool_set_pageable(engine->pool, false);
    else
        snprintf(engine->cuda_problem, sizeof engine->cuda_problem, "%s", camsieve_last_error());
    return status;
}

void camsieve_engine_set_pageable(camsieve_engine *engine, bool pageable)
{
    pool_set_pageable(engine->pool, pageable);
}

bool camsieve_engine_is_tuning(const camsieve_engine *engine)
{
    return engine->backend == CAMSIEVE_BACKEND_CUDA && cuda_is_tuning(engine->cuda);
}

camsieve_status camsieve_engine_set_isa(camsieve_engine *engine, camsieve_isa isa)
{
    return cpu_set_isa(engine->cpu, isa);
}

camsieve_isa camsieve_engine_isa(const camsieve_engine *engine)
{
    return cpu_isa(engine->cpu);
}

int camsieve_engine_threads(const camsieve_engine *engine)
{
    return cpu_threads(engine->cpu);
}

int camsieve_engine_passes(const camsieve_engine *engine)
{
    return engine->passes;
}

size_t camsieve_engine_allocations(const camsieve_engine *engine)
{
    return pool_allocations(engine->pool) + cpu_allocations(engine->cpu) +
           (engine->cuda ? cuda_allocations(engine->cuda) : 0);
}

camsieve_status camsieve_frame_acquire(camsieve_engine *engine, camsieve_format format, int width,
                                       int height, camsieve_frame **frame)
{
    if (frame)
        *frame = NULL;
    if (!engine || !frame)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_frame_acquire was given NULL");
    return pool_acquire(engine->pool, format, width, height, frame);
}

camsieve_status camsieve_gpu_describe(int index, camsieve_gpu *gpu)
{
    if (!gpu || gpu->size < offsetof(camsieve_gpu, constant_bytes) + sizeof gpu->constant_bytes)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "set the size field to sizeof(camsieve_gpu)");
    if (index < 0)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "GPUs count from 0");
    return cuda_describe(index, gpu);
}
