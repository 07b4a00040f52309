/* A thread keeps a short queue of the reel's frames, decoded and scaled. The caller alone decides
 * which frame shows and when to jump, and waits if that frame is not there yet. So how far ahead
 * the thread is never changes a result.
 */
#include "source/file/clip.h"

#include "base/clock.h"
#include "base/thread.h"
#include "source/file/asset.h"
#include "source/file/demux.h"
#include "source/file/reel.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    /* The frame that shows, and enough after it to cover opening the file for the next pass. */
    QUEUE_LENGTH = 4,
    /* One call passes over no more than this before or after a jump. Then the clip plays on from
     * where it has got to. Encoders' defaults put key frames closer together than this. */
    MAX_FRAMES_PASSED = 300,
    /* Matroska rounds times to milliseconds. Without this, a clip with the input's own rate would
     * repeat one frame in three and skip the next. */
    ROUNDING_NS = NS_PER_MS - 1,
    RETRY_AFTER_NS = NS_PER_S,
};

#define MAX_POSITION_NS (INT64_MAX / 2)

struct entry {
    struct reel_place place;
    camsieve_frame *decoded; /* kept in case another size is asked for */
    camsieve_frame *scaled;  /* NULL at first */
};

struct clip {
    /* The thread's own, once it has started. */
    camsieve_engine *engine;
    camsieve_stream *stream;
    camsieve_chain *none;
    struct reel *reel;

    pthread_t thread;
    bool has_thread;
    atomic_bool is_closing;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work, has_result;
    struct entry queue[QUEUE_LENGTH]; /* the first is the one that shows */
    int count;
    bool has_failed; /* nothing more will be queued or scaled before a jump */
    struct fault fault;

    int width, height;   /* 0 until the first call */
    int64_t position_ns; /* on the reel's clock */
    int64_t asked_ns;    /* the caller's time that goes with it */
    bool has_reported;   /* the failure, at this time of the caller's: */
    int64_t reported_ns;
    bool wants_jump; /* to the position */
    struct reel_place jump_from;
};

static void release_entry(struct entry *entry)
{
    camsieve_frame_release(entry->decoded);
    camsieve_frame_release(entry->scaled);
}

static void drop_first(struct clip *clip)
{
    release_entry(&clip->queue[0]);
    memmove(clip->queue, clip->queue + 1, --clip->count * sizeof *clip->queue);
}

static bool is_scaled(const struct clip *clip, const struct entry *entry)
{
    return entry->scaled && camsieve_frame_width(entry->scaled) == clip->width &&
           camsieve_frame_height(entry->scaled) == clip->height;
}

/* ---- The thread. Each step is called with the lock, and gives it up while it works. ---- */

static void note_failure(struct clip *clip, const struct fault *fault)
{
    if (!clip->wants_jump) {
        clip->has_failed = true;
        clip->fault = *fault;
    }
}

static void jump(struct clip *clip)
{
    const struct reel_place from = clip->jump_from;
    const int64_t position_ns = clip->position_ns;
    struct fault fault;
    clip->wants_jump = false;
    pthread_mutex_unlock(&clip->lock);
    const bool has_jumped = reel_jump(clip->reel, &from, position_ns, &fault);
    pthread_mutex_lock(&clip->lock);
    if (!has_jumped)
        note_failure(clip, &fault);
}

static void decode(struct clip *clip)
{
    struct entry entry = {0};
    struct fault fault;
    pthread_mutex_unlock(&clip->lock);
    const bool is_read = reel_next(clip->reel, &entry.decoded, &entry.place, &fault);
    pthread_mutex_lock(&clip->lock);
    if (!is_read)
        note_failure(clip, &fault);
    else if (clip->wants_jump)
        release_entry(&entry);
    else
        clip->queue[clip->count++] = entry;
}

/* Frames that will only be passed over are not scaled. */
static struct entry *next_to_scale(struct clip *clip)
{
    for (struct entry *entry = clip->queue; entry < clip->queue + clip->count; entry++)
        if (entry->place.end_ns > clip->position_ns && !is_scaled(clip, entry))
            return entry;
    return NULL;
}

static void empty_queue(struct clip *clip)
{
    while (clip->count)
        drop_first(clip);
}

static void scale(struct clip *clip, const struct entry *entry)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = CAMSIEVE_FORMAT_BGR;
    target.width = clip->width;
    target.height = clip->height;
    target.fit = CAMSIEVE_FIT_COVER;
    camsieve_frame *decoded = camsieve_frame_retain(entry->decoded), *scaled = NULL;
    pthread_mutex_unlock(&clip->lock);
    const camsieve_status status =
        camsieve_stream_run(clip->stream, clip->none, decoded, 0, &target, 1, &scaled);
    pthread_mutex_lock(&clip->lock);

    if (status != CAMSIEVE_OK) {
        struct fault fault;
        fault_set(&fault, "%s", camsieve_last_error());
        fault.lacks_memory = status == CAMSIEVE_ERROR_MEMORY;
        note_failure(clip, &fault);
        empty_queue(clip);
    }
    /* The entry may have moved up or gone meanwhile. */
    for (struct entry *same = clip->queue; same < clip->queue + clip->count; same++) {
        if (same->decoded == decoded) {
            camsieve_frame_release(same->scaled);
            same->scaled = camsieve_frame_retain(scaled);
        }
    }
    camsieve_frame_release(scaled);
    camsieve_frame_release(decoded);
}

static bool wants_more(const struct clip *clip)
{
    return clip->width && !clip->has_failed && clip->count < QUEUE_LENGTH &&
           !(clip->count && clip->queue[clip->count - 1].place.end_ns == INT64_MAX);
}

static void *work(void *argument)
{
    struct clip *clip = argument;
    pthread_mutex_lock(&clip->lock);
    while (!clip->is_closing) {
        const struct entry *unscaled = next_to_scale(clip);
        if (clip->wants_jump)
            jump(clip);
        else if (unscaled)
            scale(clip, unscaled);
        else if (wants_more(clip))
            decode(clip);
        else
            pthread_cond_wait(&clip->has_work, &clip->lock);
        pthread_cond_signal(&clip->has_result);
    }
    pthread_mutex_unlock(&clip->lock);
    return NULL;
}

/* ---- The caller, with the lock ---- */

static void await_thread(struct clip *clip)
{
    pthread_cond_signal(&clip->has_work);
    pthread_cond_wait(&clip->has_result, &clip->lock);
}

static void order_jump(struct clip *clip, struct reel_place from)
{
    empty_queue(clip);
    clip->has_failed = clip->has_reported = false;
    clip->wants_jump = true;
    clip->jump_from = from;
}

static void start_over(struct clip *clip)
{
    clip->position_ns = ROUNDING_NS;
    if (!clip->count || clip->queue[0].place.start_ns > 0)
        order_jump(clip, (struct reel_place){0});
}

static void move_to(struct clip *clip, int64_t time_ns)
{
    /* A failure may pass: the file was being written anew, or memory was short. */
    const bool is_retry =
        clip->has_reported && av_sat_sub64(time_ns, clip->reported_ns) >= RETRY_AFTER_NS;
    if (!clip->width)
        clip->position_ns = ROUNDING_NS;
    else if (time_ns < clip->asked_ns || is_retry)
        start_over(clip);
    else
        clip->position_ns =
            FFMIN(av_sat_add64(clip->position_ns, av_sat_sub64(time_ns, clip->asked_ns)),
                  MAX_POSITION_NS);
    clip->asked_ns = time_ns;
}

/* Pass over frames until the first in the queue is the one to show, and is scaled. False if the
 * clip has failed before that. */
static bool await_frame(struct clip *clip)
{
    /* A jump made before the length is known may only find that. One more is then needed. */
    bool has_jumped = false, knew_length = false;
    for (int passed = 0; clip->count || !clip->has_failed;) {
        if (!clip->count) {
            await_thread(clip);
            continue;
        }
        const struct reel_place place = clip->queue[0].place;
        if (place.end_ns > clip->position_ns) {
            if (is_scaled(clip, &clip->queue[0]))
                return true;
            await_thread(clip);
        } else if ((!has_jumped || (place.length_ns && !knew_length)) &&
                   reel_jump_pays(clip->reel, &place, clip->position_ns)) {
            order_jump(clip, place);
            has_jumped = true;
            knew_length = place.length_ns > 0;
            passed = 0;
        } else if (passed++ < MAX_FRAMES_PASSED) {
            drop_first(clip);
        } else {
            clip->position_ns = FFMIN(place.start_ns + ROUNDING_NS, place.end_ns - 1);
        }
    }
    return false;
}

static camsieve_status frame_at(void *user, int64_t time_ns, int width, int height,
                                camsieve_frame **frame, char *problem, size_t size)
{
    struct clip *clip = user;
    struct fault fault;
    if (width < 1 || height < 1) {
        fault_set(&fault, "a frame of %dx%d has no pixels", width, height);
        return asset_fail(&fault, problem, size);
    }
    camsieve_status status = CAMSIEVE_OK;
    pthread_mutex_lock(&clip->lock);
    move_to(clip, time_ns);
    clip->width = width;
    clip->height = height;
    if (await_frame(clip)) {
        *frame = camsieve_frame_retain(clip->queue[0].scaled);
    } else {
        status = asset_fail(&clip->fault, problem, size);
        clip->reported_ns = clip->has_reported ? clip->reported_ns : time_ns;
        clip->has_reported = true;
    }
    pthread_mutex_unlock(&clip->lock);
    pthread_cond_signal(&clip->has_work);
    return status;
}

/* ---- Opening and closing ---- */

static void close_clip(void *user)
{
    struct clip *clip = user;
    pthread_mutex_lock(&clip->lock);
    clip->is_closing = true;
    pthread_mutex_unlock(&clip->lock);
    pthread_cond_signal(&clip->has_work);
    if (clip->has_thread)
        pthread_join(clip->thread, NULL);

    empty_queue(clip);
    reel_close(clip->reel);
    camsieve_stream_destroy(clip->stream);
    camsieve_chain_release(clip->none);
    camsieve_engine_destroy(clip->engine);
    pthread_cond_destroy(&clip->has_work);
    pthread_cond_destroy(&clip->has_result);
    pthread_mutex_destroy(&clip->lock);
    free(clip);
}

/* A still succeeds without a reel or a thread. */
static bool start(struct clip *clip, const char *path, struct fault *fault)
{
    if (!asset_create_engine(&clip->engine, fault) ||
        !reel_open(path, clip->engine, &clip->is_closing, &clip->reel, fault))
        return false;
    if (!clip->reel)
        return true;
    camsieve_status status = camsieve_chain_parse("none", &clip->none, NULL);
    if (status == CAMSIEVE_OK)
        status = camsieve_stream_create(clip->engine, &clip->stream);
    if (fill_from_status(status, fault) != FILL_DONE)
        return false;
    clip->has_thread = thread_start_without_signals(&clip->thread, work, clip) == 0;
    if (!clip->has_thread)
        fault_no_threads(fault);
    return clip->has_thread;
}

camsieve_status clip_open(void *user, const char *path, camsieve_clip *opened, char *problem,
                          size_t size)
{
    (void)user;
    *opened = (camsieve_clip){0};
    struct fault fault;
    if (!asset_check_path(path, &fault))
        return asset_fail(&fault, problem, size);
    if (access(path, F_OK) != 0 || demux_glance_finds_still(path))
        return CAMSIEVE_OK;

    struct clip *clip = malloc(sizeof *clip);
    if (!clip) {
        fault_no_memory(&fault);
        return asset_fail(&fault, problem, size);
    }
    *clip = (struct clip){.lock = PTHREAD_MUTEX_INITIALIZER,
                          .has_work = PTHREAD_COND_INITIALIZER,
                          .has_result = PTHREAD_COND_INITIALIZER};
    const bool is_read = start(clip, path, &fault);
    if (clip->has_thread)
        *opened = (camsieve_clip){frame_at, close_clip, clip};
    else
        close_clip(clip);
    return is_read ? CAMSIEVE_OK : asset_fail(&fault, problem, size);
}
