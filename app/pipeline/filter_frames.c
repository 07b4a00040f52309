/* The filter thread's results: making them, and handing them to the windows and the outputs. */
#include "base/wait.h"
#include "pipeline/filter.h"

#include <libavutil/avstring.h>
#include <sys/eventfd.h>

static void measure(struct filter_thread *filter, int64_t start_ns, int64_t end_ns)
{
    struct measurements *measured = &filter->pipeline->measured;
    struct summary *summary = &measured->summary;
    int64_t latency_ns = end_ns - filter->held.arrival_ns;
    measured->last_result_ns = end_ns - filter->pipeline->paused_total_ns;
    if (summary->frames_out++ == 0) {
        measured->first_result_ns = measured->last_result_ns;
        measured->first_arrival_ns = measured->last_result_ns - latency_ns;
    }
    summary->position_ns = filter->held.time_ns;
    histogram_add(&measured->filter_times, end_ns - start_ns);
    histogram_add(&measured->latencies, latency_ns);
    recent_add(&measured->recent_filter_times, end_ns, end_ns - start_ns);
    recent_add(&measured->recent_latencies, end_ns, latency_ns);
}

void filter_report(const struct filter_thread *filter)
{
    struct pipeline *pipeline = filter->pipeline;
    pipeline->recording_since_ns = outputs_recording_since_ns(&pipeline->outputs);
    av_strlcpy(pipeline->problems.chain, filter->renderer.problem, sizeof pipeline->problems.chain);
    av_strlcpy(pipeline->problems.cuda, filter->renderer.backend.problem,
               sizeof pipeline->problems.cuda);
}

/* With the lock held. If the windows have not taken the scene before, *scene becomes that one, for
 * the caller to release. */
static void show(struct pipeline *pipeline, struct scene *scene)
{
    if (!pipeline->config->has_windows)
        return;
    struct scene unseen = pipeline->scene;
    pipeline->scene = *scene;
    *scene = unseen;
    eventfd_write(pipeline->scene_fd, 1);
}

static void publish(struct filter_thread *filter, struct scene *scene, bool is_new,
                    int64_t start_ns)
{
    struct pipeline *pipeline = filter->pipeline;
    struct summary *summary = &pipeline->measured.summary;
    int64_t end_ns = clock_now_ns();
    pthread_mutex_lock(&pipeline->lock);
    if (is_new)
        measure(filter, start_ns, end_ns);
    summary->backend = camsieve_engine_backend(pipeline->config->engine);
    summary->width = camsieve_frame_width(filter->result);
    summary->height = camsieve_frame_height(filter->result);
    summary->source_width = camsieve_frame_width(filter->held.frame);
    summary->source_height = camsieve_frame_height(filter->held.frame);
    filter_report(filter);
    show(pipeline, scene);
    pthread_mutex_unlock(&pipeline->lock);
}

/* The pool is sized never to run dry, but if it does, frames come back. */
static enum rendering filter_held(struct filter_thread *filter, bool is_new, bool is_trial)
{
    struct scene scene;
    int64_t start_ns = clock_now_ns();
    enum rendering rendering;
    while ((rendering = renderer_run(&filter->renderer, filter->held.frame, is_trial, &scene)) ==
           RENDERING_LACKS_FRAMES)
        if (!wait_until_ns(filter->pipeline->config->stop->fd, clock_now_ns() + POOL_RETRY_NS))
            return RENDERING_FAILED;
    if (rendering == RENDERING_FAILED)
        pipeline_fail(filter->pipeline);
    if (rendering != RENDERING_DONE)
        return rendering;
    filter->stale_until_ns = 0;
    camsieve_frame_release(filter->result);
    filter->result = camsieve_frame_retain(scene.panes[scene.pane_count - 1].frame);
    publish(filter, &scene, is_new, start_ns);
    scene_release(&scene);
    return RENDERING_DONE;
}

/* The input, if the chain leaves it alone and outputs can take it without a trip through BGR. */
static camsieve_frame *unfiltered_yuv(const struct filter_thread *filter)
{
    const struct renderer *renderer = &filter->renderer;
    camsieve_frame *input = filter->held.frame;
    camsieve_format format = camsieve_frame_format(input);
    bool is_suitable = (format == CAMSIEVE_FORMAT_YUV420 || format == CAMSIEVE_FORMAT_NV12) &&
                       camsieve_frame_matrix(input) == CAMSIEVE_MATRIX_BT601 &&
                       camsieve_frame_range(input) == CAMSIEVE_RANGE_LIMITED;
    bool is_untouched =
        camsieve_chain_length(renderer->settings.chain) == 0 && filter->result != renderer->black;
    return is_suitable && is_untouched ? input : NULL;
}

static struct delivery delivery_at_arrival(const struct filter_thread *filter)
{
    return (struct delivery){
        filter->result, unfiltered_yuv(filter), .chain = filter->renderer.settings.chain,
        .time_ns = filter->held.time_ns, .duration_ns = filter->held.duration_ns};
}

struct delivery filter_delivery_now(const struct filter_thread *filter)
{
    struct delivery delivery = delivery_at_arrival(filter);
    delivery.time_ns += clock_now_ns() - filter->held.arrival_ns;
    return delivery;
}

struct delivery filter_delivery_to_record(struct filter_thread *filter)
{
    struct delivery delivery = filter_delivery_now(filter);
    filter->still_until_ns = delivery.time_ns;
    return delivery;
}

bool filter_new_frame(struct filter_thread *filter, struct timed_frame timed)
{
    camsieve_frame_release(filter->held.frame);
    filter->held = timed;
    filter->held_came_hidden = filter->renderer.settings.black;
    filter->renderer.is_veiled = false;
    filter->input_width = camsieve_frame_width(timed.frame);
    filter->input_height = camsieve_frame_height(timed.frame);
    if (filter_held(filter, true, false) != RENDERING_DONE) { /* the run ends before this frame */
        pthread_mutex_lock(&filter->pipeline->lock);
        filter->pipeline->measured.summary.frames_in--;
        pthread_mutex_unlock(&filter->pipeline->lock);
        return false;
    }
    struct delivery delivery = delivery_at_arrival(filter);
    outputs_send(&filter->pipeline->outputs, &delivery);
    filter->has_changed = filter->owes_streams = false;
    return true;
}

static bool next_frame_is_expected(const struct filter_thread *filter)
{
    return !filter->is_still && clock_now_ns() < filter->expects_frame_until_ns;
}

void filter_pay_streams(struct filter_thread *filter)
{
    if (!filter->owes_streams || next_frame_is_expected(filter))
        return;
    struct delivery delivery = filter_delivery_to_record(filter);
    outputs_send(&filter->pipeline->outputs, &delivery);
    filter->owes_streams = false;
}

enum rendering filter_again(struct filter_thread *filter, bool is_trial)
{
    enum rendering rendering = filter_held(filter, false, is_trial);
    if (rendering != RENDERING_DONE || !filter->has_changed)
        return rendering;
    if (!filter->owes_streams)
        filter->expects_frame_until_ns = clock_now_ns() + STANDSTILL_NS;
    filter->has_changed = false;
    filter->owes_streams = true;
    if (filter->is_still) {
        filter_pay_streams(filter);
    } else {
        struct delivery delivery = filter_delivery_now(filter);
        delivery.is_interim = true;
        outputs_send(&filter->pipeline->outputs, &delivery);
    }
    return RENDERING_DONE;
}

void filter_forget(struct filter_thread *filter)
{
    if (!filter->result)
        return;
    camsieve_frame_release(filter->held.frame);
    camsieve_frame_release(filter->result);
    filter->held.frame = filter->result = NULL;
    filter->stale_until_ns = 0;
    filter->owes_streams = false;
    renderer_forget(&filter->renderer);

    struct scene empty = {.pane_count = 1};
    pthread_mutex_lock(&filter->pipeline->lock);
    show(filter->pipeline, &empty);
    pthread_mutex_unlock(&filter->pipeline->lock);
    scene_release(&empty);
}
