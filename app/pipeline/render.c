#include "pipeline/render.h"

#include "base/message.h"
#include "pipeline/black.h"

#include <libavutil/avstring.h>
#include <string.h>

void renderer_init(struct renderer *renderer, const struct pipeline_config *config)
{
    *renderer = (struct renderer){.config = config};
    backend_init(&renderer->backend, config);
    renderer_configure(renderer, &config->settings);
}

void renderer_configure(struct renderer *renderer, const struct settings *settings)
{
    camsieve_chain *old = renderer->settings.chain;
    renderer->settings = *settings;
    camsieve_chain_retain(settings->chain);
    camsieve_chain_release(old);
    backend_configure(&renderer->backend, settings);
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

/* The panes that the settings ask for, without their frames. */
static struct scene plan_scene(const struct renderer *renderer)
{
    struct scene scene = {
        .chain = camsieve_chain_retain(renderer->settings.chain),
        .view = renderer->config->has_windows ? renderer->settings.view : VIEW_SINGLE,
    };
    scene_choose_stages(&scene, camsieve_chain_length(scene.chain));
    return scene;
}

static camsieve_status run_chain(struct renderer *renderer, camsieve_frame *input,
                                 struct scene *scene)
{
    const struct pipeline_config *config = renderer->config;
    camsieve_output outputs[MAX_PANES];
    camsieve_frame *results[MAX_PANES];
    for (int i = 0; i < scene->pane_count; i++)
        outputs[i] = (camsieve_output){scene->panes[i].stage, CAMSIEVE_FORMAT_AUTO};

    camsieve_status status =
        config->run_chain(config->engine, scene->chain, input, outputs, scene->pane_count, results);
    for (int i = 0; status == CAMSIEVE_OK && i < scene->pane_count; i++)
        scene->panes[i].frame = results[i];
    return status;
}

/* ---- Black ---- */

static camsieve_status prepare_black(struct renderer *renderer, camsieve_format format, int width,
                                     int height)
{
    camsieve_frame *black = renderer->black;
    if (black && camsieve_frame_format(black) == format && camsieve_frame_width(black) == width &&
        camsieve_frame_height(black) == height)
        return CAMSIEVE_OK;

    camsieve_status status = acquire_black(renderer->config->engine, format, width, height, &black);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_frame_release(renderer->black);
    renderer->black = black;
    return CAMSIEVE_OK;
}

static void paint_black(const struct renderer *renderer, struct pane *pane)
{
    camsieve_frame_release(pane->frame);
    pane->frame = camsieve_frame_retain(renderer->black);
}

/* The source's pane stays, even where the chain is empty, so that one can still see oneself. */
static camsieve_status black_out(struct renderer *renderer, struct scene *scene)
{
    int last = scene->pane_count - 1;
    const camsieve_frame *result = scene->panes[last].frame;
    camsieve_status status =
        prepare_black(renderer, camsieve_frame_format(result), camsieve_frame_width(result),
                      camsieve_frame_height(result));
    for (int i = last ? 1 : 0; status == CAMSIEVE_OK && i <= last; i++)
        if (scene->panes[i].stage == scene->panes[last].stage)
            paint_black(renderer, &scene->panes[i]);
    return status;
}

/* In colour, since a file that began grey would stay so. */
static camsieve_status stand_in(struct renderer *renderer, const camsieve_frame *input,
                                struct scene *scene)
{
    char problem[sizeof renderer->problem];
    av_strlcpy(problem, camsieve_last_error(), sizeof problem);
    camsieve_status status =
        prepare_black(renderer, CAMSIEVE_FORMAT_BGR,
                      renderer->width ? renderer->width : camsieve_frame_width(input),
                      renderer->height ? renderer->height : camsieve_frame_height(input));
    if (status != CAMSIEVE_OK)
        return status;
    for (int i = 0; i < scene->pane_count; i++)
        paint_black(renderer, &scene->panes[i]);
    if (strcmp(problem, renderer->problem) != 0)
        message("sending black: %s", problem);
    av_strlcpy(renderer->problem, problem, sizeof renderer->problem);
    return CAMSIEVE_OK;
}

/* ---- A scene ---- */

static camsieve_status make_scene(struct renderer *renderer, camsieve_frame *input,
                                  struct scene *scene)
{
    camsieve_status status = run_chain(renderer, input, scene);
    if (status == CAMSIEVE_OK && (renderer->settings.black || renderer->is_veiled))
        status = black_out(renderer, scene);
    if (status != CAMSIEVE_OK)
        return status;
    const camsieve_frame *result = scene->panes[scene->pane_count - 1].frame;
    renderer->width = camsieve_frame_width(result);
    renderer->height = camsieve_frame_height(result);
    if (renderer->problem[0])
        message("the chain works again");
    renderer->problem[0] = '\0';
    return CAMSIEVE_OK;
}

static bool is_too_much(camsieve_status status)
{
    return status == CAMSIEVE_ERROR_CHAIN || status == CAMSIEVE_ERROR_LIMIT ||
           status == CAMSIEVE_ERROR_MEMORY;
}

/* A chain that fails on the very first frame is a mistake on the command line, unless a command
 * has chosen it, or a call may have begun on black. */
static bool is_under_way(const struct renderer *renderer)
{
    const struct pipeline_config *config = renderer->config;
    return !config->is_conversion &&
           (renderer->width || renderer->settings.chain != config->settings.chain ||
            pipeline_starts_black(config));
}

static void report_failure(camsieve_status status)
{
    if (status == CAMSIEVE_ERROR_CUDA)
        message("%s; run again, or use -b cpu", camsieve_last_error());
    else if (status == CAMSIEVE_ERROR_MEMORY)
        message("%s; use a smaller size or, if the GPU is short of it, -b cpu",
                camsieve_last_error());
    else
        message("cannot filter the frame: %s", camsieve_last_error());
}

enum rendering renderer_run(struct renderer *renderer, camsieve_frame *input, bool is_trial,
                            struct scene *scene)
{
    camsieve_status status;
    *scene = (struct scene){0};
    do {
        scene_release(scene);
        *scene = plan_scene(renderer);
        status = make_scene(renderer, input, scene);
    } while (!(is_trial && is_too_much(status)) && backend_fall_back(&renderer->backend, status));

    if (!is_trial && is_too_much(status) && is_under_way(renderer))
        status = stand_in(renderer, input, scene);
    if (status == CAMSIEVE_OK)
        return RENDERING_DONE;
    scene_release(scene);
    if (status == CAMSIEVE_ERROR_POOL_EMPTY)
        return RENDERING_LACKS_FRAMES;
    if (is_trial && is_too_much(status))
        return RENDERING_REFUSED;
    report_failure(status);
    return RENDERING_FAILED;
}

void renderer_forget(struct renderer *renderer)
{
    camsieve_frame_release(renderer->black);
    renderer->black = NULL;
    renderer->problem[0] = '\0';
}

void renderer_free(struct renderer *renderer)
{
    renderer_forget(renderer);
    camsieve_chain_release(renderer->settings.chain);
}

void scene_release(struct scene *scene)
{
    for (int i = 0; i < scene->pane_count; i++)
        camsieve_frame_release(scene->panes[i].frame);
    camsieve_chain_release(scene->chain);
    *scene = (struct scene){0};
}
