#include "pipeline/render.h"

#include "base/message.h"

#include <libavutil/avstring.h>
#include <malloc.h>
#include <string.h>

bool renderer_init(struct renderer *renderer, const struct pipeline_config *config)
{
    *renderer = (struct renderer){.config = config};
    backend_init(&renderer->backend, config);
    renderer_configure(renderer, &config->settings);
    if (camsieve_stream_create(config->engine, &renderer->stream) == CAMSIEVE_OK &&
        camsieve_chain_parse("none", &renderer->empty_chain, NULL) == CAMSIEVE_OK)
        return true;
    message("cannot start the filters: %s", camsieve_last_error());
    return false;
}

void renderer_configure(struct renderer *renderer, const struct settings *settings)
{
    camsieve_chain *old = renderer->settings.chain;
    renderer->knows_shapes &= settings->chain == old;
    renderer->settings = *settings;
    camsieve_chain_retain(settings->chain);
    camsieve_chain_release(old);
    /* Earlier chains' histories and clips leave large holes in the heap, which it would keep. */
    if (old && old != settings->chain)
        malloc_trim(0);
    backend_configure(&renderer->backend, settings);
}

void renderer_forget(struct renderer *renderer)
{
    camsieve_stream_reset(renderer->stream);
    renderer->problem[0] = '\0';
}

void renderer_free(struct renderer *renderer)
{
    camsieve_stream_destroy(renderer->stream);
    camsieve_chain_release(renderer->empty_chain);
    camsieve_chain_release(renderer->settings.chain);
}

/* ---- Targets ---- */

struct target_list {
    int count;
    camsieve_target targets[CAMSIEVE_MAX_TARGETS];
    camsieve_frame **places[CAMSIEVE_MAX_TARGETS]; /* for the results; NULL to discard one */
};

_Static_assert(SCENE_FRAMES + MAX_FED_SINKS + 1 <= CAMSIEVE_MAX_TARGETS, "one run serves them all");

/* The new target is the result at its own size. */
static camsieve_target *add_target(struct target_list *list, camsieve_frame **place)
{
    list->places[list->count] = place;
    list->targets[list->count] = (camsieve_target)CAMSIEVE_TARGET_INIT;
    return &list->targets[list->count++];
}

/* Under black the source's pane stays, even where the chain is empty, so that one can still see
 * oneself. */
static void add_panes(const struct renderer *renderer, const camsieve_shape shapes[], bool is_black,
                      struct scene *scene, struct target_list *list)
{
    camsieve_chain *chain = renderer->settings.chain;
    *scene = (struct scene){camsieve_chain_retain(chain), .view = renderer->settings.view};
    scene_choose_stages(scene, camsieve_chain_length(chain));
    for (int i = 0; i < scene->pane_count; i++) {
        struct pane *pane = &scene->panes[i];
        bool is_source = i == 0 && scene->pane_count > 1;
        pane->stage_size = (struct size){shapes[pane->stage].width, shapes[pane->stage].height};

        camsieve_target *target = add_target(list, &pane->frame);
        target->stage = pane->stage;
        target->width = renderer->pane_sizes.of[i].width;
        target->height = renderer->pane_sizes.of[i].height;
        target->fit = CAMSIEVE_FIT_INSIDE;
        target->black = is_black && !is_source && pane->stage == camsieve_chain_length(chain);
    }
}

static void add_thumbnail(const struct renderer *renderer, const camsieve_shape shapes[],
                          bool is_black, struct scene *scene, struct target_list *list)
{
    const camsieve_chain *chain = renderer->settings.chain;
    camsieve_target *target = add_target(list, &scene->thumbnail);
    target->stage = 0;
    while (target->stage < camsieve_chain_length(chain) &&
           camsieve_chain_stage_role(chain, target->stage + 1) != CAMSIEVE_ROLE_LOOK)
        target->stage++;
    scene->thumbnail_stage = target->stage;
    scene->thumbnail_stage_size =
        (struct size){shapes[target->stage].width, shapes[target->stage].height};
    target->format = CAMSIEVE_FORMAT_BGR;
    target->width = renderer->pane_sizes.thumbnail.width;
    target->height = renderer->pane_sizes.thumbnail.height;
    target->fit = CAMSIEVE_FIT_INSIDE;
    target->black = is_black;
}

/* A target for each pane and each sink, given the shape of each stage. */
static void add_consumers(const struct renderer *renderer, const struct render_request *request,
                          const camsieve_shape shapes[], bool is_black, struct rendered *rendered,
                          struct target_list *list)
{
    if (renderer->config->has_windows)
        add_panes(renderer, shapes, is_black, &rendered->scene, list);
    if (renderer->pane_sizes.thumbnail.width)
        add_thumbnail(renderer, shapes, is_black, &rendered->scene, list);
    camsieve_shape result = shapes[camsieve_chain_length(renderer->settings.chain)];
    for (int i = 0; i < MAX_FED_SINKS; i++) {
        if (!request->sinks[i])
            continue;
        camsieve_target *target = add_target(list, &rendered->frames[i]);
        *target = sink_worker_target(request->sinks[i], result);
        target->stage = CAMSIEVE_STAGE_LAST;
        target->black = is_black;
    }
}

static camsieve_status run_targets(struct renderer *renderer, camsieve_chain *chain,
                                   const struct render_request *request,
                                   const struct target_list *list)
{
    camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
    camsieve_status status =
        renderer->config->run_stream(renderer->stream, chain, request->input, request->time_ns,
                                     list->targets, list->count, results);
    for (int i = 0; status == CAMSIEVE_OK && i < list->count; i++) {
        if (list->places[i])
            *list->places[i] = results[i];
        else
            camsieve_frame_release(results[i]);
    }
    return status;
}

/* Fill the targets with black, as if the stages had this shape. It needs neither the chain to fit
 * nor the input to be sound. */
static camsieve_status run_black(struct renderer *renderer, const struct render_request *request,
                                 camsieve_shape shape, struct target_list *list)
{
    for (int i = 0; i < list->count; i++) {
        camsieve_target *target = &list->targets[i];
        target->stage = 0;
        target->fit = CAMSIEVE_FIT_BARS;
        target->black = true;
        if (target->format == CAMSIEVE_FORMAT_AUTO)
            target->format = shape.format;
        if (!target->width) {
            target->width = shape.width;
            target->height = shape.height;
        }
    }
    return list->count ? run_targets(renderer, renderer->empty_chain, request, list) : CAMSIEVE_OK;
}

/* ---- The chain ---- */

static camsieve_status check_decodes(struct renderer *renderer,
                                     const struct render_request *request)
{
    struct target_list list = {0};
    add_target(&list, NULL)->format = CAMSIEVE_FORMAT_GREY;
    return run_targets(renderer, renderer->empty_chain, request, &list);
}

/* A JPEG's new size may itself be damage. It is believed only once the frame has decoded, since it
 * could fix an output's size for good, or end a run whose chain it does not fit. */
static camsieve_status find_shapes(struct renderer *renderer, const struct render_request *request)
{
    camsieve_shape input = camsieve_frame_shape(request->input), *known = &renderer->shapes[0];
    camsieve_status status = CAMSIEVE_OK;
    if (input.format != known->format || input.width != known->width ||
        input.height != known->height) {
        if (camsieve_frame_format(request->input) == CAMSIEVE_FORMAT_JPEG)
            status = check_decodes(renderer, request);
        if (status != CAMSIEVE_OK)
            return status;
        *known = input;
        renderer->knows_shapes = false;
    }
    if (!renderer->knows_shapes)
        status = camsieve_chain_shapes(renderer->settings.chain, renderer->shapes);
    renderer->knows_shapes = status == CAMSIEVE_OK;
    return status;
}

static camsieve_status run_chain(struct renderer *renderer, const struct render_request *request,
                                 struct rendered *rendered)
{
    camsieve_status status = find_shapes(renderer, request);
    if (status != CAMSIEVE_OK)
        return status;

    bool is_black = renderer->settings.black || renderer->is_veiled;
    struct target_list list = {0};
    add_consumers(renderer, request, renderer->shapes, is_black, rendered, &list);
    /* A run that nobody watches still filters, for its figures. And only filtering shows whether
     * the memory holds a new chain. */
    if (list.count == 0 || (is_black && request->purpose == RENDER_TRIAL))
        add_target(&list, NULL);
    status = run_targets(renderer, renderer->settings.chain, request, &list);
    if (status != CAMSIEVE_OK)
        return status;

    renderer->result = renderer->shapes[camsieve_chain_length(renderer->settings.chain)];
    renderer->result_is_black = is_black;
    if (renderer->problem[0])
        message("the chain works again");
    renderer->problem[0] = '\0';
    return CAMSIEVE_OK;
}

/* ---- Failures ---- */

/* Black for everyone, in the last result's size. In colour, since a file that began grey would stay
 * so. */
static camsieve_status stand_in(struct renderer *renderer, const struct render_request *request,
                                struct rendered *rendered)
{
    camsieve_shape shape =
        renderer->result.width ? renderer->result : camsieve_frame_shape(request->input);
    shape.format = CAMSIEVE_FORMAT_BGR;
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1];
    for (int stage = 0; stage <= CAMSIEVE_MAX_STAGES; stage++)
        shapes[stage] = shape;

    struct target_list list = {0};
    add_consumers(renderer, request, shapes, true, rendered, &list);
    camsieve_status status = run_black(renderer, request, shape, &list);
    if (status == CAMSIEVE_OK) {
        renderer->result = shape;
        renderer->result_is_black = true;
    }
    return status;
}

static camsieve_status stand_in_for_chain(struct renderer *renderer,
                                          const struct render_request *request,
                                          struct rendered *rendered, const char *why)
{
    char problem[PROBLEM_SIZE]; /* `why` may be the engine's last error */
    av_strlcpy(problem, why, sizeof problem);
    camsieve_status status = stand_in(renderer, request, rendered);
    if (status != CAMSIEVE_OK)
        return status;
    if (strcmp(problem, renderer->problem) != 0)
        message("sending black: %s", problem);
    av_strlcpy(renderer->problem, problem, sizeof renderer->problem);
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
           (renderer->result.width || renderer->settings.chain != config->settings.chain ||
            config->chain_is_remembered || pipeline_starts_black(config));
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

/* ---- Rendering ---- */

static camsieve_status render(struct renderer *renderer, const struct render_request *request,
                              struct rendered *rendered)
{
    const struct chain_gap *gap = renderer->settings.gap;
    camsieve_status status;
    do {
        status = gap ? stand_in_for_chain(renderer, request, rendered, gap->why)
                     : run_chain(renderer, request, rendered);
        if (status != CAMSIEVE_OK)
            scene_release(&rendered->scene);
        if (request->purpose == RENDER_TRIAL && is_too_much(status))
            return status;
    } while (backend_fall_back(&renderer->backend, status));

    if (status == CAMSIEVE_ERROR_DAMAGED && request->purpose != RENDER_NEW_FRAME) {
        av_strlcpy(rendered->damage, camsieve_last_error(), sizeof rendered->damage);
        return stand_in(renderer, request, rendered);
    }
    if (!is_too_much(status) || !is_under_way(renderer))
        return status;
    return stand_in_for_chain(renderer, request, rendered, camsieve_last_error());
}

enum rendering renderer_run(struct renderer *renderer, const struct render_request *request,
                            struct rendered *rendered)
{
    *rendered = (struct rendered){0};
    camsieve_status status = render(renderer, request, rendered);
    if (status == CAMSIEVE_OK)
        return RENDERING_DONE;
    scene_release(&rendered->scene);
    if (status == CAMSIEVE_ERROR_POOL_EMPTY)
        return RENDERING_LACKS_FRAMES;
    if (status == CAMSIEVE_ERROR_DAMAGED)
        return RENDERING_DAMAGED;
    if (request->purpose == RENDER_TRIAL && is_too_much(status))
        return RENDERING_REFUSED;
    report_failure(status);
    return RENDERING_FAILED;
}

bool renderer_make_full_size(struct renderer *renderer, camsieve_frame *input, int64_t time_ns,
                             camsieve_frame **frame)
{
    const struct render_request request = {RENDER_AGAIN, input, .time_ns = time_ns};
    struct target_list list = {0};
    add_target(&list, frame);
    camsieve_status status;
    do
        status = renderer->result_is_black
                     ? run_black(renderer, &request, renderer->result, &list)
                     : run_targets(renderer, renderer->settings.chain, &request, &list);
    while (backend_fall_back(&renderer->backend, status));
    return status == CAMSIEVE_OK;
}
