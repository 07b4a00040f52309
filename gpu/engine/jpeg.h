/* JPEG frames in a run: who decodes them, and how much of them. */
#ifndef GPU_ENGINE_JPEG_H
#define GPU_ENGINE_JPEG_H

#include "plan/plan.h"

/* How much of its input a plan reads, or hands on as a result. An engine starts with the first. */
enum input_need { NEEDS_ALL, NEEDS_LUMA, NEEDS_NOTHING };

/* The frame that stands for `input` as the plan's input picture; release it after the run. That is
 * `input` itself, unless it is a JPEG whose pixels the plan needs. */
camsieve_status engine_input_pixels(camsieve_engine *engine, const struct plan *plan,
                                    camsieve_frame *input, camsieve_frame **pixels);

#endif
