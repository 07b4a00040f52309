/* The filter thread: it takes the frame from the slot and whatever keys have asked for, and hands
 * the result to the windows and the outputs. It keeps the last frame, to filter it again.
 */
#include "base/clock.h"
#include "base/message.h"
#include "base/wait.h"
#include "media/rate.h"
#include "pipeline/render.h"
#include "pipeline/shared.h"

#include <sys/eventfd.h>

struct filter_thread {
    struct pipeline *pipeline;
    struct renderer renderer;
    struct timed_frame held;        /* the newest frame, with its time on the outputs' clock */
    camsieve_frame *result;         /* of that frame */
    int snapshots_due, toggles_due; /* from keys, and kept until there is a result */
    int64_t still_until_ns;         /* the latest time at which a recording got the held picture */
    int64_t stalled_ns;             /* added to a file's frame times, to come after those repeats */
    bool has_seen_end;
};

/* One turn's work, taken under the lock and done without it. */
struct work {
    struct timed_frame timed; /* no frame if there is no new one */
    struct requests requests;
    struct settings settings; /* with a reference to the chain, if requested */
    bool is_at_end;           /* the source has no more frames */
    /* The held frame is from before the camera slept, so the next program to read the virtual
     * camera must not see it. */
    bool held_is_private;
    bool is_holding; /* no frame will follow soon: a pause, or the end */
    bool camera_is_away;
};

static bool has_work_to_do(const struct filter_thread *filter)
{
    const struct pipeline *pipeline = filter->pipeline;
    const struct requests *requests = &pipeline->requests;
    if (requests->has_settings || requests->snapshots || requests->recording_toggles ||
        requests->failed_files)
        return true;
    if (pipeline->slot.frame)
        return !pipeline_is_paused(pipeline);
    return pipeline->source_has_ended && !filter->has_seen_end;
}

/* When a recording will need the picture again, if no frame has come by then; else 0. */
static int64_t standstill_deadline_ns(const struct filter_thread *filter)
{
    const struct outputs *outputs = &filter->pipeline->outputs;
    bool is_recording = outputs->recording || (outputs->named_since_ns && !filter->has_seen_end);
    return is_recording ? clock_now_ns() + STANDSTILL_NS : 0;
}

/* With the lock held. A file's or a pipe's own clock stands still in a pause or a stall, but a
 * recording's runs on. Later frames are shifted by the difference. Otherwise they would be written
 * 1 ms apart until they had caught up with the recording. */
static int64_t on_outputs_clock_ns(struct filter_thread *filter, int64_t time_ns)
{
    const struct source *source = filter->pipeline->config->source;
    if (source->kind == SOURCE_LIVE)
        return time_ns;
    time_ns += filter->pipeline->paused_total_ns;
    if (time_ns + filter->stalled_ns < filter->still_until_ns)
        filter->stalled_ns = filter->still_until_ns + rate_time_ns(source->rate, 1) - time_ns;
    return time_ns + filter->stalled_ns;
}

/* False when it is time to stop. Keys pressed just before that are still answered. */
static bool take_work(struct filter_thread *filter, struct work *work)
{
    struct pipeline *pipeline = filter->pipeline;
    int64_t deadline_ns = standstill_deadline_ns(filter);
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->is_stopping && !has_work_to_do(filter) &&
           wait_for_signal(&pipeline->has_work, &pipeline->lock, deadline_ns))
        continue;

    bool goes_on = !pipeline->is_stopping;
    *work = (struct work){.requests = pipeline->requests, .settings = pipeline->settings};
    pipeline->requests = (struct requests){0};
    if (work->requests.has_settings)
        camsieve_chain_retain(work->settings.chain);
    if (goes_on && pipeline->slot.frame && !pipeline_is_paused(pipeline)) {
        work->timed = pipeline->slot;
        pipeline->slot.frame = NULL;
        work->timed.time_ns = on_outputs_clock_ns(filter, work->timed.time_ns);
    }
    work->held_is_private = filter->held.arrival_ns <= pipeline->unwanted_at_ns;
    work->is_at_end = pipeline->source_has_ended && !pipeline->slot.frame;
    work->is_holding = work->is_at_end || pipeline_is_paused(pipeline);
    work->camera_is_away = pipeline->source_state.trouble != NULL;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->has_room);
    return goes_on;
}

/* ---- Results ---- */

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

/* Give the scene to the windows. If they have not taken the one before, *scene becomes that one,
 * for the caller to release. */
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
    if (pipeline->config->has_windows) {
        struct scene unseen = pipeline->scene;
        pipeline->scene = *scene;
        *scene = unseen;
        eventfd_write(pipeline->scene_fd, 1);
    }
    pthread_mutex_unlock(&pipeline->lock);
}

/* Filter the held frame. The pool is sized never to run dry, but if it does, frames come back. */
static bool filter_held(struct filter_thread *filter, bool is_new)
{
    struct scene scene;
    int64_t start_ns = clock_now_ns();
    camsieve_status status;
    while ((status = renderer_run(&filter->renderer, filter->held.frame, &scene)) ==
           CAMSIEVE_ERROR_POOL_EMPTY)
        if (!wait_until_ns(filter->pipeline->config->stop->fd, clock_now_ns() + POOL_RETRY_NS))
            return false;
    if (status != CAMSIEVE_OK) {
        pipeline_fail(filter->pipeline);
        return false;
    }
    camsieve_frame_release(filter->result);
    filter->result = camsieve_frame_retain(scene.panes[scene.pane_count - 1].frame);
    publish(filter, &scene, is_new, start_ns);
    scene_release(&scene);
    return true;
}

/* The input, if the chain leaves it alone and outputs can take it without a trip through BGR. */
static camsieve_frame *unfiltered_yuv(const struct filter_thread *filter)
{
    camsieve_frame *input = filter->held.frame;
    camsieve_format format = camsieve_frame_format(input);
    bool is_suitable = (format == CAMSIEVE_FORMAT_YUV420 || format == CAMSIEVE_FORMAT_NV12) &&
                       camsieve_frame_matrix(input) == CAMSIEVE_MATRIX_BT601 &&
                       camsieve_frame_range(input) == CAMSIEVE_RANGE_LIMITED;
    bool is_untouched =
        camsieve_chain_length(filter->renderer.good_chain) == 0 && !filter->renderer.settings.black;
    return is_suitable && is_untouched ? input : NULL;
}

static struct delivery delivery_at_arrival(const struct filter_thread *filter)
{
    return (struct delivery){filter->result, unfiltered_yuv(filter),
                             .chain = filter->renderer.good_chain, .time_ns = filter->held.time_ns,
                             .duration_ns = filter->held.duration_ns};
}

static struct delivery delivery_now(const struct filter_thread *filter)
{
    struct delivery delivery = delivery_at_arrival(filter);
    delivery.time_ns += clock_now_ns() - filter->held.arrival_ns;
    return delivery;
}

static struct delivery delivery_to_record(struct filter_thread *filter)
{
    struct delivery delivery = delivery_now(filter);
    filter->still_until_ns = delivery.time_ns;
    return delivery;
}

/* ---- Work ---- */

static bool filter_new_frame(struct filter_thread *filter, struct timed_frame timed)
{
    camsieve_frame_release(filter->held.frame);
    filter->held = timed;
    if (!filter_held(filter, true)) { /* the run ends before this frame */
        pthread_mutex_lock(&filter->pipeline->lock);
        filter->pipeline->measured.summary.frames_in--;
        pthread_mutex_unlock(&filter->pipeline->lock);
        return false;
    }
    struct delivery delivery = delivery_at_arrival(filter);
    outputs_send(&filter->pipeline->outputs, &delivery);
    return true;
}

static bool update_result(struct filter_thread *filter, const struct work *work)
{
    const struct settings *old = &filter->renderer.settings;
    bool result_differs = work->settings.chain != old->chain || work->settings.black != old->black;
    if (work->requests.has_settings) {
        renderer_configure(&filter->renderer, &work->settings);
        camsieve_chain_release(work->settings.chain);
    }
    if (work->timed.frame)
        return filter_new_frame(filter, work->timed);
    if (!work->requests.has_settings || !filter->result)
        return true;

    if (!filter_held(filter, false))
        return false;
    struct delivery delivery = delivery_now(filter);
    delivery.is_interim = !work->is_holding;
    if (result_differs && !work->held_is_private)
        outputs_send(&filter->pipeline->outputs, &delivery);
    return true;
}

/* A source that is merely slow needs no repeats: its next frame tells how long this one lasted. */
static void repeat_result(struct filter_thread *filter, const struct work *work)
{
    if (work->timed.frame || !filter->result || !(work->is_holding || work->camera_is_away))
        return;
    struct delivery current = delivery_to_record(filter);
    outputs_repeat_result(&filter->pipeline->outputs, &current, work->is_at_end);
}

static void toggle_recording(struct filter_thread *filter)
{
    struct outputs *outputs = &filter->pipeline->outputs;
    struct delivery current = delivery_to_record(filter);
    if (outputs->recording)
        outputs_stop_recording(outputs, &current);
    else
        outputs_start_recording(outputs, &current);
}

static void answer_keys(struct filter_thread *filter, const struct requests *requests)
{
    filter->snapshots_due += requests->snapshots;
    filter->toggles_due += requests->recording_toggles;
    if (!filter->result) {
        if (requests->snapshots || requests->recording_toggles)
            message_on_screen("waiting for the first frame to save");
        return;
    }
    for (; filter->snapshots_due > 0; filter->snapshots_due--) {
        struct delivery current = delivery_now(filter);
        outputs_snapshot(&filter->pipeline->outputs, &current);
    }
    for (; filter->toggles_due > 0; filter->toggles_due--)
        toggle_recording(filter);
}

/* Publish the state of the recording after a turn. False if the run is over. */
static bool conclude(struct filter_thread *filter, const struct work *work)
{
    struct pipeline *pipeline = filter->pipeline;
    const struct pipeline_config *config = pipeline->config;
    filter->has_seen_end = work->is_at_end;
    pthread_mutex_lock(&pipeline->lock);
    pipeline->recording_since_ns = outputs_recording_since_ns(&pipeline->outputs);
    int64_t frames_out = (int64_t)pipeline->measured.summary.frames_out;
    bool has_failed = pipeline->has_failed;
    pthread_mutex_unlock(&pipeline->lock);

    if (config->frame_limit && frames_out >= config->frame_limit)
        return false;
    if (!work->is_at_end)
        return true;
    if (frames_out == 0 && !has_failed && !stop_is_requested(config->stop)) {
        message("the input ended before its first frame; check that it holds a picture or video");
        pipeline_fail(pipeline);
    }
    return config->holds_last_frame && frames_out > 0 && !has_failed;
}

void *filter_thread_main(void *argument)
{
    struct pipeline *pipeline = argument;
    struct filter_thread filter = {pipeline, .renderer = {.config = pipeline->config}};
    renderer_configure(&filter.renderer, &pipeline->config->settings);
    for (bool goes_on = true; goes_on;) {
        struct work work;
        goes_on = take_work(&filter, &work);
        if (!update_result(&filter, &work))
            break;
        outputs_notice_failure(&pipeline->outputs);
        repeat_result(&filter, &work);
        answer_keys(&filter, &work.requests);
        goes_on = conclude(&filter, &work) && goes_on;
    }
    if (pipeline->outputs.recording)
        toggle_recording(&filter);
    pipeline_stop_threads(pipeline);

    camsieve_chain *chain = filter.renderer.good_chain;
    pipeline->last_chain = camsieve_chain_retain(chain ? chain : filter.renderer.settings.chain);
    camsieve_frame_release(filter.held.frame);
    camsieve_frame_release(filter.result);
    renderer_free(&filter.renderer);
    return NULL;
}
