/* The capture thread: it reads the source and leaves each frame in the slot. A live frame replaces
 * one that still lies there; a file's frame waits its turn.
 */
#include "base/clock.h"
#include "base/message.h"
#include "base/wait.h"
#include "pipeline/shared.h"

#include <libavutil/avstring.h>
#include <string.h>

/* A file that is later than this, after a stall, goes on from where it is. */
#define MAX_LATENESS_NS (100 * NS_PER_MS)

/* A camera that is slower to start than this holds up later commands no longer. */
#define CAMERA_START_NS (3 * NS_PER_S)

struct capture_thread {
    struct pipeline *pipeline;
    bool is_live;
    int64_t origin_ns; /* when a file's time 0 is due, by played_ns() */
    int64_t frames_read;
    bool has_shown_first;
    struct source_request request; /* the last that a camera was given */

    /* While an order for another camera or mode waits for its first result; else 0. */
    int64_t answer_by_ns;
    uint64_t answer_at_frame;
};

/* A paused source is not read at all, since decoding is most of the cost. False at the end. */
static bool wait_while_paused(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (pipeline_is_paused(pipeline) && !pipeline->is_stopping)
        pthread_cond_wait(&pipeline->has_room, &pipeline->lock);
    bool goes_on = !pipeline->is_stopping;
    pthread_mutex_unlock(&pipeline->lock);
    return goes_on;
}

/* With the lock held. The frames that have been filtered or still may be. The number falls when a
 * run finds one damaged. */
static int64_t frames_kept(const struct pipeline *pipeline)
{
    const struct summary *summary = &pipeline->measured.summary;
    return (int64_t)(summary->frames_in - summary->dropped);
}

/* False if the frame is lost on its way to the windows. */
static bool wait_until_shown(struct pipeline *pipeline)
{
    const struct summary *summary = &pipeline->measured.summary;
    pthread_mutex_lock(&pipeline->lock);
    while (!summary->frames_shown && frames_kept(pipeline) && !pipeline->is_stopping)
        pthread_cond_wait(&pipeline->has_room, &pipeline->lock);
    bool is_shown = summary->frames_shown;
    pthread_mutex_unlock(&pipeline->lock);
    return is_shown;
}

/* What lies beyond --frames is not read, so damage there does not fail the run. At the limit, wait
 * for the run to end, or for a damaged frame that another has to make up for. False at the end. */
static bool wait_while_at_limit(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    while (frames_kept(pipeline) >= pipeline->config->frame_limit && !pipeline->is_stopping)
        pthread_cond_wait(&pipeline->has_room, &pipeline->lock);
    bool goes_on = !pipeline->is_stopping;
    pthread_mutex_unlock(&pipeline->lock);
    return goes_on;
}

/* With the lock held. */
static void set_sleeping(struct pipeline *pipeline, bool sleeps)
{
    if (pipeline->camera_sleeps != sleeps)
        pthread_cond_signal(&pipeline->has_work);
    pipeline->camera_sleeps = sleeps;
}

/* Tell a camera what is asked of it, and the windows how it is doing. False at the end. */
static bool send_request(struct capture_thread *capture)
{
    struct pipeline *pipeline = capture->pipeline;
    struct source *source = pipeline->config->source;
    bool is_wanted = outputs_are_wanted(&pipeline->outputs);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->source_state = source->state;
    if (is_wanted)
        set_sleeping(pipeline, false);
    capture->request.is_unwanted = !is_wanted || pipeline->is_resting;
    capture->request.is_paused = pipeline_is_paused(pipeline);
    bool goes_on = !pipeline->is_stopping;
    pthread_mutex_unlock(&pipeline->lock);
    if (!goes_on)
        return false;

    source->driver->apply(source, &capture->request);
    if (!is_wanted) {
        pthread_mutex_lock(&pipeline->lock);
        set_sleeping(pipeline, true);
        pthread_mutex_unlock(&pipeline->lock);
    }
    return true;
}

/* With the lock held. */
static bool awaits_new_picture(const struct capture_thread *capture)
{
    struct pipeline *pipeline = capture->pipeline;
    return pipeline->measured.summary.frames_out < capture->answer_at_frame &&
           clock_now_ns() < capture->answer_by_ns && !pipeline_is_paused(pipeline) &&
           !pipeline->camera_sleeps && !outputs_are_covered(&pipeline->outputs);
}

/* False if the camera has stayed the same. What the source says meanwhile is the reason. */
static bool go_to_next_camera(struct capture_thread *capture, struct answer *answer)
{
    struct source *source = capture->pipeline->config->source;
    struct camera_info *camera = &capture->pipeline->camera;
    source->driver->describe(source, camera);
    const struct camera_entry old = camera->current;
    struct source_request request = capture->request;
    request.camera_switches = 1;
    struct held_message held;
    message_hold(&held);
    source->driver->apply(source, &request);
    message_release(&held);

    source->driver->describe(source, camera);
    bool has_changed =
        strcmp(old.id, camera->current.id) != 0 || strcmp(old.name, camera->current.name) != 0;
    if (!has_changed)
        av_strlcpy(answer->text, held.text, sizeof answer->text);
    else if (held.text[0])
        message_on_screen("%s", held.text);
    return has_changed || !held.text[0];
}

/* A new camera or mode is answered once its picture has reached the outputs, so that a snapshot
 * after it shows that. One frame of the old one may still be in the filter thread's hands. */
static void obey_camera_order(struct capture_thread *capture)
{
    struct pipeline *pipeline = capture->pipeline;
    struct source *source = pipeline->config->source;
    struct answer answer = {0};
    pthread_mutex_lock(&pipeline->lock);
    const struct order *order = pipeline_camera_order(pipeline);
    if (order && !capture->answer_by_ns) {
        const struct camera_change change = order->camera;
        bool is_next = order->kind == ORDER_NEXT_CAMERA;
        pthread_mutex_unlock(&pipeline->lock);
        answer.is_refused =
            is_next ? !go_to_next_camera(capture, &answer)
                    : !source->driver->change(source, &change, answer.text, sizeof answer.text);
        pthread_mutex_lock(&pipeline->lock);
        if (!answer.is_refused &&
            (is_next || change.kind == CAMERA_CHOOSE || change.kind == CAMERA_MODE)) {
            pipeline_discard_slot(pipeline);
            capture->answer_at_frame = pipeline->measured.summary.frames_out + 2;
            capture->answer_by_ns = clock_now_ns() + CAMERA_START_NS;
        }
    }
    if (order && !awaits_new_picture(capture)) {
        capture->answer_by_ns = 0;
        pipeline_answer_camera_order(pipeline, &answer);
    }
    pthread_mutex_unlock(&pipeline->lock);
}

/* A clock that stands still in a pause, so that a file has nothing to catch up on after one. */
static int64_t played_ns(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    int64_t until_ns = pipeline->wants_pause ? pipeline->paused_since_ns : clock_now_ns();
    int64_t time_ns = until_ns - pipeline->paused_total_ns;
    pthread_mutex_unlock(&pipeline->lock);
    return time_ns;
}

static void wait_until_due(struct capture_thread *capture, struct timed_frame *timed)
{
    int64_t now_ns = played_ns(capture->pipeline);
    if (capture->frames_read == 0 || now_ns - capture->origin_ns - timed->time_ns > MAX_LATENESS_NS)
        capture->origin_ns = now_ns - timed->time_ns;
    int64_t early_ns = capture->origin_ns + timed->time_ns - now_ns;
    wait_until_ns(capture->pipeline->config->stop->fd, clock_now_ns() + early_ns);
}

static void post(struct capture_thread *capture, struct timed_frame timed)
{
    struct pipeline *pipeline = capture->pipeline;
    pthread_mutex_lock(&pipeline->lock);
    while (!capture->is_live && pipeline->slot.frame && !pipeline->is_stopping)
        pthread_cond_wait(&pipeline->has_room, &pipeline->lock);
    /* A file that is played is read ahead: its frame arrives when it is handed over. */
    if (!capture->is_live && !pipeline->config->is_conversion)
        timed.arrival_ns = clock_now_ns();

    camsieve_frame *unwanted = timed.frame;
    if (!pipeline->is_stopping) {
        unwanted = pipeline->slot.frame;
        pipeline->slot = timed;
        pipeline->source_state = pipeline->config->source->state;
        pipeline->measured.summary.frames_in++;
        pipeline->measured.summary.dropped += unwanted != NULL;
        recent_add(&pipeline->measured.arrivals, timed.arrival_ns, 0);
    }
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->has_work);
    camsieve_frame_release(unwanted);
}

static void count_drop(struct pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->measured.summary.frames_in += !pipeline->is_stopping;
    pipeline->measured.summary.dropped += !pipeline->is_stopping;
    recent_add(&pipeline->measured.arrivals, clock_now_ns(), 0);
    pthread_mutex_unlock(&pipeline->lock);
}

static enum source_event capture_one(struct capture_thread *capture)
{
    const struct pipeline_config *config = capture->pipeline->config;
    if (!capture->is_live && config->frame_limit && !wait_while_at_limit(capture->pipeline))
        return SOURCE_END;
    if (!(config->source->driver->apply ? send_request(capture)
                                        : wait_while_paused(capture->pipeline)))
        return SOURCE_END;
    obey_camera_order(capture);

    struct timed_frame timed;
    enum source_event event = source_read(config->source, &timed);
    if (event == SOURCE_FRAME) {
        if (!capture->is_live && !config->is_conversion)
            wait_until_due(capture, &timed);
        post(capture, timed);
        capture->frames_read++;
        if (config->waits_for_windows && !capture->has_shown_first) {
            capture->has_shown_first = wait_until_shown(capture->pipeline);
            /* Or a file would catch up. */
            capture->origin_ns = played_ns(capture->pipeline) - timed.time_ns;
        }
    } else if (event == SOURCE_DROPPED) {
        count_drop(capture->pipeline);
    } else if (event == SOURCE_AGAIN && !capture->is_live) {
        wait_until_ns(config->stop->fd, clock_now_ns() + POOL_RETRY_NS);
    }
    return event;
}

void *capture_thread_main(void *argument)
{
    struct pipeline *pipeline = argument;
    struct capture_thread capture = {pipeline,
                                     .is_live = pipeline->config->source->kind == SOURCE_LIVE};
    enum source_event event;
    do
        event = capture_one(&capture);
    while (event != SOURCE_END && event != SOURCE_FAILED);

    /* Ctrl+C also ends the program that feeds our pipe, perhaps in mid-frame. */
    bool has_failed = event == SOURCE_FAILED && !stop_is_requested(pipeline->config->stop);
    pthread_mutex_lock(&pipeline->lock);
    pipeline->source_has_ended = true;
    pipeline->has_failed |= has_failed;
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->has_work);
    return NULL;
}
