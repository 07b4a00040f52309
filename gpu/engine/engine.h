#ifndef GPU_ENGINE_ENGINE_H
#define GPU_ENGINE_ENGINE_H

#include "base/error.h"
#include "cpu/backend.h"
#include "cuda/backend.h"
#include "engine/history.h"
#include "engine/jpeg.h"
#include "frame/pool.h"
#include "plan/plan.h"

struct camsieve_stream {
    camsieve_engine *engine;
    int64_t time_ns;   /* of the last frame */
    struct plan *plan; /* likewise */
    /* A plan knows its chain by address. This reference keeps another chain from getting it. */
    camsieve_chain *planned_chain;
};

struct camsieve_engine {
    struct pool *pool;
    struct cpu_backend *cpu;
    struct cuda_backend *cuda; /* NULL where CUDA does not work; cuda_problem then says why */
    char cuda_problem[ERROR_TEXT_SIZE];
    int gpu;
    bool has_context;                 /* it outlasts `cuda` while pinned frames are in use */
    _Atomic camsieve_backend backend; /* any thread reads it */
    struct cuda_settings cuda_settings;
    camsieve_stream lone_frames; /* for camsieve_run() */
    int passes;                  /* of the last run */
    struct jpeg_tally jpegs;
    struct history *histories; /* a list, for all streams */
};

/* Run a plan on the engine's back end. */
camsieve_status run_plan(camsieve_engine *engine, const struct plan *plan,
                         const struct bindings *bindings);

/* Run a job that has its chain and its checked targets. The rest is filled in from the input. */
camsieve_status run_job(camsieve_stream *stream, struct job *job, camsieve_frame *input,
                        int64_t time_ns, camsieve_frame *results[]);

#endif
