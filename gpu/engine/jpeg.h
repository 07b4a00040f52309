/* JPEG frames in a run: who decodes them, and how much of them. */
#ifndef GPU_ENGINE_JPEG_H
#define GPU_ENGINE_JPEG_H

#include "plan/plan.h"

/* How much of its input a plan reads, or hands on as a result. An engine starts with the first. */
enum input_need { NEEDS_ALL, NEEDS_LUMA, NEEDS_NOTHING };

/* How an engine's runs of JPEGs have gone. Any thread reads what is atomic. */
struct jpeg_tally {
    _Atomic enum input_need last_need;
    _Atomic size_t decoded_on_gpu;
    int misses;               /* whole JPEGs in a row that the GPU tried and left to libjpeg */
    _Atomic int runs_to_rest; /* until the GPU is worth trying again */
};

/* Run the plan on its back end, with a JPEG frame bound to the input. That may be replaced by
 * a frame of its pixels, or after a failure by NULL. On CUDA the job must have copies_input. */
camsieve_status engine_run_jpeg(camsieve_engine *engine, const struct plan *plan,
                                struct bindings *bindings);

#endif
