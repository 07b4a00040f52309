/* What filters remember from frame to frame, in the memory of the back end that ran last.
 *
 * A history has three pictures: the past, the present, and a spare that a run writes. They change
 * places only once the run has succeeded. So a frame that is filtered again, for a pause or because
 * the GPU doubted its JPEG, starts from the same past, and a damaged frame leaves no trace.
 */
#ifndef GPU_ENGINE_HISTORY_H
#define GPU_ENGINE_HISTORY_H

#include "plan/plan.h"

struct history;

/* Before a run of the stream's plan: find memory for each of its histories. */
camsieve_status histories_bind(camsieve_stream *stream, int64_t time_ns, struct bindings *bindings);

/* After that run has succeeded. */
void histories_advance(camsieve_stream *stream, int64_t time_ns);

void histories_forget(camsieve_stream *stream);

/* Before CUDA stops: forget those of all streams that lie on the GPU. */
void histories_leave_gpu(camsieve_engine *engine);

#endif
