#include "pipeline/backend.h"

#include "base/message.h"

#include <libavutil/avstring.h>

void backend_init(struct backend *backend, const struct pipeline_config *config)
{
    const char *problem = camsieve_engine_cuda_problem(config->engine);
    *backend = (struct backend){config, .had_cuda = !problem};
    av_strlcpy(backend->problem, problem ? problem : "", sizeof backend->problem);
}

/* The options and the commands give only values that the engine takes. */
void backend_configure(struct backend *backend, const struct settings *settings)
{
    camsieve_engine *engine = backend->config->engine;
    bool has_cuda = !camsieve_engine_cuda_problem(engine);
    camsieve_engine_set_backend(engine, has_cuda ? settings->backend : CAMSIEVE_BACKEND_CPU);
    camsieve_engine_set_transfer(engine, settings->transfer);
    camsieve_engine_set_kernel(engine, settings->kernel, settings->block_width,
                               settings->block_height);
}

static void announce_loss(const struct backend *backend)
{
    message_on_screen("filtering on the CPU: %s", backend->problem);
}

bool backend_fall_back(struct backend *backend, camsieve_status status)
{
    camsieve_engine *engine = backend->config->engine;
    if ((status != CAMSIEVE_ERROR_CUDA && status != CAMSIEVE_ERROR_MEMORY) ||
        camsieve_engine_backend(engine) != CAMSIEVE_BACKEND_CUDA || backend->config->needs_cuda)
        return false;
    av_strlcpy(backend->problem, camsieve_last_error(), sizeof backend->problem);
    camsieve_engine_stop_cuda(engine, backend->problem);
    announce_loss(backend);
    return true;
}

void backend_rest(struct backend *backend)
{
    if (!backend->had_cuda)
        return;
    backend->is_stopping_cuda =
        !camsieve_engine_stop_cuda(backend->config->engine, "the camera is off");
}

bool backend_wake(struct backend *backend, const struct settings *settings)
{
    if (!backend->had_cuda)
        return true;
    backend->is_stopping_cuda = false;
    bool was_lost = backend->problem[0];
    bool has_cuda = camsieve_engine_restart_cuda(backend->config->engine) == CAMSIEVE_OK;
    av_strlcpy(backend->problem, has_cuda ? "" : camsieve_last_error(), sizeof backend->problem);
    backend_configure(backend, settings);
    if (has_cuda || was_lost || settings->backend != CAMSIEVE_BACKEND_CUDA)
        return true;
    if (backend->config->needs_cuda)
        message("cannot use CUDA: %s; -b cpu runs without it", backend->problem);
    else
        announce_loss(backend);
    return !backend->config->needs_cuda;
}
