/* Which back end filters. The settings say which one is wanted, but CUDA may be lost in mid-run, as
 * after a suspend, and is given up while the camera sleeps. It belongs to the filter thread.
 */
#ifndef APP_PIPELINE_BACKEND_H
#define APP_PIPELINE_BACKEND_H

#include "pipeline/lifecycle.h"

struct backend {
    const struct pipeline_config *config;
    char problem[PROBLEM_SIZE]; /* why CUDA cannot be chosen; empty if it can, even in a sleep */
    bool had_cuda;              /* at the start */
    bool is_stopping_cuda;      /* backend_rest() has to be called again */
};

void backend_init(struct backend *backend, const struct pipeline_config *config);

void backend_configure(struct backend *backend, const struct settings *settings);

/* After a run has failed with this status: if CUDA is at fault and was not insisted on, say so, go
 * over to the CPU and return true. */
bool backend_fall_back(struct backend *backend, camsieve_status status);

/* Give up CUDA, so that the GPU can power down; and try it again, even if it was lost before.
 * The second is false, after a message, if the run cannot go on. */
void backend_rest(struct backend *backend);
bool backend_wake(struct backend *backend, const struct settings *settings);

#endif
