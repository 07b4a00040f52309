#include "pipeline/render.h"

#include "base/message.h"

#include <string.h>

static void replace_chain(camsieve_chain **held, camsieve_chain *chain)
{
    camsieve_chain *old = *held;
    *held = chain ? camsieve_chain_retain(chain) : NULL;
    camsieve_chain_release(old);
}

static void check_setting(camsieve_status status, const char *what)
{
    if (status != CAMSIEVE_OK)
        message_on_screen("cannot change the %s: %s", what, camsieve_last_error());
}

void renderer_configure(struct renderer *renderer, const struct settings *settings)
{
    camsieve_engine *engine = renderer->config->engine;
    struct settings old = renderer->settings;
    renderer->settings = *settings;
    camsieve_chain_retain(settings->chain);
    camsieve_chain_release(old.chain);

    if (settings->backend != old.backend)
        check_setting(camsieve_engine_set_backend(engine, settings->backend), "back end");
    if (settings->transfer != old.transfer)
        check_setting(camsieve_engine_set_transfer(engine, settings->transfer), "transfer");
    if (settings->kernel != old.kernel || settings->block_width != old.block_width ||
        settings->block_height != old.block_height)
        check_setting(camsieve_engine_set_kernel(engine, settings->kernel, settings->block_width,
                                                 settings->block_height),
                      "kernels");
}

void scene_choose_stages(struct scene *scene, int length)
{
    scene->pane_count = scene->view == VIEW_SINGLE ? 1 : scene->view == VIEW_SPLIT ? 2 : MAX_PANES;
    int last = scene->pane_count - 1;
    int skipped = length > last ? length - last : 0;
    for (int i = 1; i < last; i++)
        scene->panes[i].stage = i < length ? skipped + i : length;
    scene->panes[last].stage = length;
}

static camsieve_status run_chain(struct renderer *renderer, camsieve_chain *chain,
                                 camsieve_frame *input, struct scene *scene)
{
    const struct pipeline_config *config = renderer->config;
    *scene = (struct scene){.view = config->has_windows ? renderer->settings.view : VIEW_SINGLE};
    scene_choose_stages(scene, camsieve_chain_length(chain));
    camsieve_output outputs[MAX_PANES];
    camsieve_frame *results[MAX_PANES];
    for (int i = 0; i < scene->pane_count; i++)
        outputs[i] = (camsieve_output){scene->panes[i].stage, CAMSIEVE_FORMAT_AUTO};

    camsieve_status status =
        config->run_chain(config->engine, chain, input, outputs, scene->pane_count, results);
    if (status != CAMSIEVE_OK)
        return status;
    for (int i = 0; i < scene->pane_count; i++)
        scene->panes[i].frame = results[i];
    scene->chain = camsieve_chain_retain(chain);
    replace_chain(&renderer->good_chain, chain);
    return CAMSIEVE_OK;
}

static camsieve_status run_best_chain(struct renderer *renderer, camsieve_frame *input,
                                      struct scene *scene)
{
    camsieve_chain *chain = renderer->settings.chain;
    if (chain != renderer->failed_chain) {
        replace_chain(&renderer->failed_chain, NULL);
        camsieve_status status = run_chain(renderer, chain, input, scene);
        bool is_new = renderer->good_chain && chain != renderer->good_chain;
        bool is_too_much = status == CAMSIEVE_ERROR_CHAIN || status == CAMSIEVE_ERROR_LIMIT ||
                           status == CAMSIEVE_ERROR_MEMORY;
        if (!is_new || !is_too_much)
            return status;
        message_on_screen("%s; keeping the last chain", camsieve_last_error());
        replace_chain(&renderer->failed_chain, chain);
    }
    return run_chain(renderer, renderer->good_chain, input, scene);
}

static camsieve_status prepare_black(struct renderer *renderer, const camsieve_frame *result)
{
    camsieve_format format = camsieve_frame_format(result);
    int width = camsieve_frame_width(result), height = camsieve_frame_height(result);
    camsieve_frame *black = renderer->black;
    if (black && camsieve_frame_format(black) == format && camsieve_frame_width(black) == width &&
        camsieve_frame_height(black) == height)
        return CAMSIEVE_OK;

    camsieve_status status =
        camsieve_frame_acquire(renderer->config->engine, format, width, height, &black);
    if (status != CAMSIEVE_OK)
        return status;
    memset(camsieve_frame_plane(black, 0), 0, camsieve_frame_stride(black, 0) * (size_t)height);
    camsieve_frame_release(renderer->black);
    renderer->black = black;
    return CAMSIEVE_OK;
}

/* The source's pane stays, even where the chain is empty, so that one can still see oneself. */
static camsieve_status black_out(struct renderer *renderer, struct scene *scene)
{
    int last = scene->pane_count - 1;
    camsieve_status status = prepare_black(renderer, scene->panes[last].frame);
    for (int i = last ? 1 : 0; status == CAMSIEVE_OK && i <= last; i++) {
        if (scene->panes[i].stage == scene->panes[last].stage) {
            camsieve_frame_release(scene->panes[i].frame);
            scene->panes[i].frame = camsieve_frame_retain(renderer->black);
        }
    }
    return status;
}

camsieve_status renderer_run(struct renderer *renderer, camsieve_frame *input, struct scene *scene)
{
    camsieve_status status = run_best_chain(renderer, input, scene);
    if (status == CAMSIEVE_OK && renderer->settings.black)
        status = black_out(renderer, scene);
    if (status == CAMSIEVE_OK)
        return status;

    if (status == CAMSIEVE_ERROR_CUDA)
        message("%s; run again, or use -b cpu", camsieve_last_error());
    else if (status == CAMSIEVE_ERROR_MEMORY)
        message("%s; use a smaller size or, if the GPU is short of it, -b cpu",
                camsieve_last_error());
    else if (status != CAMSIEVE_ERROR_POOL_EMPTY)
        message("cannot filter the frame: %s", camsieve_last_error());
    scene_release(scene);
    return status;
}

void renderer_free(struct renderer *renderer)
{
    camsieve_chain_release(renderer->settings.chain);
    camsieve_chain_release(renderer->good_chain);
    camsieve_chain_release(renderer->failed_chain);
    camsieve_frame_release(renderer->black);
}

void scene_release(struct scene *scene)
{
    for (int i = 0; i < scene->pane_count; i++)
        camsieve_frame_release(scene->panes[i].frame);
    camsieve_chain_release(scene->chain);
    *scene = (struct scene){0};
}
