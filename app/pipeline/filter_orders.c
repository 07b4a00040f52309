/* The filter thread's side of each command. */
#include "base/message.h"
#include "pipeline/filter.h"

#include <libavutil/avstring.h>
#include <stdio.h>

/* How long frames wait for an order that was announced. A preset's files may take far longer. */
#define ORDER_WAIT_NS (100 * NS_PER_MS)

#define RECORDING_HAS_BEGUN "recording; r stops"
#define WAITING_TO_SAVE "waiting for the first frame to save"

static void tell(struct answer *answer, const char *text)
{
    av_strlcpy(answer->text, text, sizeof answer->text);
}

static void refuse(struct answer *answer, const char *text)
{
    answer->is_refused = true;
    tell(answer, text);
}

/* ---- Settings ---- */

static void set_paused(struct pipeline *pipeline, bool paused)
{
    int64_t now_ns = clock_now_ns();
    pthread_mutex_lock(&pipeline->lock);
    pipeline->wants_pause = paused;
    if (paused) {
        pipeline->paused_since_ns = now_ns;
    } else {
        /* A frame has lain in the slot all this while: a live one is stale by now. */
        pipeline->paused_total_ns += now_ns - pipeline->paused_since_ns;
        pipeline->slot.arrival_ns = now_ns;
        if (pipeline->config->source->kind == SOURCE_LIVE)
            pipeline_discard_slot(pipeline);
    }
    pthread_mutex_unlock(&pipeline->lock);
    pthread_cond_signal(&pipeline->has_room);
}

static void cancel_snapshots(struct filter_thread *filter)
{
    if (filter->snapshots_due)
        message_on_screen("no snapshot was taken: the picture was changed before its first frame");
    filter->snapshots_due = 0;
}

/* By the size of the last frame, or else of those to come. True while neither is known. */
static bool fits(const struct filter_thread *filter, camsieve_chain *chain)
{
    struct size size = pipeline_input_size(filter->pipeline);
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {
        {CAMSIEVE_FORMAT_GREY, size.width, size.height}};
    return !size.width || camsieve_chain_shapes(chain, shapes) == CAMSIEVE_OK;
}

/* Use these settings. While the old chain cannot run either, a new one is not refused: the picture
 * would come back without what the user has asked for. */
static enum rendering try_settings(struct filter_thread *filter, const struct settings *wanted,
                                   bool is_followed)
{
    struct renderer *renderer = &filter->renderer;
    camsieve_chain *old = renderer->settings.chain;
    bool is_trial = wanted->chain != old && !renderer->problem[0];
    bool renders = filter->held.frame && !is_followed;
    if (is_trial && !renders && (filter->held.frame || fits(filter, old)) &&
        !fits(filter, wanted->chain))
        return RENDERING_REFUSED;

    /* A frame that came under black is not shown, if another can follow it. */
    if (renderer->settings.black && !wanted->black)
        renderer->is_veiled = filter->held_came_hidden && !wanted->paused && !filter->has_seen_end;
    filter->has_changed |= wanted->chain != old || wanted->black != renderer->settings.black;
    renderer_configure(renderer, wanted);
    if (renders)
        return filter_again(filter, is_trial);
    if (filter->held.frame)
        filter->stale_until_ns = clock_now_ns() + ORDER_WAIT_NS;
    return RENDERING_DONE;
}

/* False if the run has to end. */
static bool apply(struct filter_thread *filter, const struct order *order, bool is_followed,
                  struct answer *answer)
{
    const struct settings *wanted = &order->settings;
    const struct settings old = filter->renderer.settings;
    const bool had_changed = filter->has_changed;
    camsieve_chain_retain(old.chain);
    if (order->ends_hiding)
        outputs_uncover(&filter->pipeline->outputs);
    if (wanted->paused != old.paused)
        set_paused(filter->pipeline, wanted->paused);
    enum rendering rendering = try_settings(filter, wanted, is_followed);
    if (rendering == RENDERING_REFUSED) {
        answer->is_refused = true;
        snprintf(answer->text, sizeof answer->text, "%s; keeping the last chain",
                 camsieve_last_error());
        renderer_configure(&filter->renderer, &old);
        filter->has_changed = had_changed;
    } else if (wanted->chain != old.chain || wanted->black != old.black) {
        cancel_snapshots(filter);
    }
    camsieve_chain_release(old.chain);
    return rendering != RENDERING_FAILED;
}

/* ---- Files ---- */

static void take_snapshot(struct filter_thread *filter)
{
    camsieve_frame *frame = filter_full_size(filter);
    struct delivery current = filter_delivery_now(filter);
    if (frame)
        outputs_snapshot(&filter->pipeline->outputs, &current, frame);
}

/* The last rendering had no target for this recording, so its sink converts the first frame. */
static void start_recording(struct filter_thread *filter)
{
    camsieve_frame *frame = filter_full_size(filter);
    if (!frame)
        return;
    camsieve_frame_release(filter->results[RECORDING_INDEX]);
    filter->results[RECORDING_INDEX] = camsieve_frame_retain(frame);
    struct delivery current = filter_delivery_to_record(filter);
    outputs_start_recording(&filter->pipeline->outputs, &current);
}

void filter_stop_recording(struct filter_thread *filter)
{
    struct delivery current = filter_delivery_to_record(filter);
    outputs_stop_recording(&filter->pipeline->outputs, &current);
}

void filter_save_what_is_due(struct filter_thread *filter)
{
    struct outputs *outputs = &filter->pipeline->outputs;
    if (!filter->held.frame)
        return;
    for (; filter->snapshots_due > 0; filter->snapshots_due--)
        take_snapshot(filter);
    if (!outputs->recording_is_due)
        return;
    start_recording(filter);
    if (outputs->recording)
        message_on_screen(RECORDING_HAS_BEGUN);
    outputs->recording_is_due = false;
}

/* A snapshot must not lie in wait for the next call. */
static void snapshot(struct filter_thread *filter, struct answer *answer)
{
    if (filter->held.frame) {
        take_snapshot(filter);
    } else if (!outputs_are_wanted(&filter->pipeline->outputs)) {
        refuse(answer, "the camera is off, so there is nothing to save");
    } else {
        filter->snapshots_due++;
        tell(answer, WAITING_TO_SAVE);
    }
}

static void toggle_recording(struct filter_thread *filter, struct answer *answer)
{
    struct outputs *outputs = &filter->pipeline->outputs;
    if (outputs->recording) {
        filter_stop_recording(filter);
    } else if (filter->take_was_lost) { /* whoever meant to stop it must not start another */
        filter->take_was_lost = false;
        tell(answer, "that recording had ended; r starts another");
    } else if (filter->held.frame) {
        start_recording(filter);
    } else {
        outputs->recording_is_due = !outputs->recording_is_due;
        tell(answer, outputs->recording_is_due ? WAITING_TO_SAVE : "nothing was recorded");
    }
}

/* ---- All orders ---- */

static void next_camera(struct pipeline *pipeline, struct answer *answer)
{
    if (!pipeline->config->source->driver->apply) {
        refuse(answer, "the input is not a camera; start camsieve on one to switch between them");
        return;
    }
    pthread_mutex_lock(&pipeline->lock);
    pipeline->camera_switches++;
    pthread_mutex_unlock(&pipeline->lock);
}

/* Where a file cannot be begun, the outputs' message is the refusal. */
static void obey_file_order(struct filter_thread *filter, enum order_kind kind,
                            struct answer *answer)
{
    struct held_message held;
    message_hold(&held);
    (kind == ORDER_SNAPSHOT ? snapshot : toggle_recording)(filter, answer);
    message_release(&held);
    if (held.text[0])
        refuse(answer, held.text);
    else if (kind == ORDER_TOGGLE_RECORDING && filter->pipeline->outputs.recording)
        tell(answer, RECORDING_HAS_BEGUN);
}

bool filter_obey(struct filter_thread *filter, const struct order *order, bool is_followed)
{
    struct answer answer = {0};
    if (order->kind == ORDER_SETTINGS && !apply(filter, order, is_followed, &answer))
        return false;
    if (order->kind == ORDER_SNAPSHOT || order->kind == ORDER_TOGGLE_RECORDING) {
        if (filter->stale_until_ns && filter_again(filter, false) != RENDERING_DONE)
            return false;
        obey_file_order(filter, order->kind, &answer);
    }
    if (order->kind == ORDER_NEXT_CAMERA)
        next_camera(filter->pipeline, &answer);
    pipeline_answer(filter->pipeline, &answer);
    return true;
}
