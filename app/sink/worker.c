#include "sink/worker.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/thread_shortage.h"
#include "base/wait.h"
#include "sink/converter.h"
#include "sink/destination.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Two frames keep a conversion's threads busy; more would only push each other out of the cache. */
enum { CONVERSION_QUEUE = 2 };

struct queued_frame {
    camsieve_frame *frame;
    int64_t time_ns, duration_ns;
};

struct sink_worker {
    const struct sink_driver *driver;
    struct sink *sink;
    struct sink_config config;
    char path[PATH_MAX];
    int capacity;
    pthread_t thread;
    struct sink_converter converter; /* for that thread alone */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    struct queued_frame queue[MAX_SINK_QUEUE];
    int first, count;
    camsieve_shape first_shape; /* zeros until there is one, and then constant */
    camsieve_target negotiated; /* likewise */
    bool is_ending, is_done;
    struct sink_outcome outcome;
    sink_closed_handler on_closed; /* or NULL */
    void *closed_user;
};

enum action { ACTION_FRAME, ACTION_IDLE, ACTION_END };

int sink_worker_frames_held(const struct sink_driver *driver)
{
    /* The queue, the frame being written, and one that the driver keeps. */
    return (driver->is_stream ? MAX_SINK_QUEUE : 1) + 2;
}

static struct queued_frame dequeue(struct sink_worker *worker)
{
    struct queued_frame entry = worker->queue[worker->first];
    worker->first = (worker->first + 1) % MAX_SINK_QUEUE;
    worker->count--;
    return entry;
}

camsieve_target sink_worker_target(struct sink_worker *worker, camsieve_shape result)
{
    const struct sink_driver *driver = worker->driver;
    pthread_mutex_lock(&worker->lock);
    if (!worker->first_shape.width)
        worker->first_shape = result;
    camsieve_target negotiated = worker->negotiated;
    pthread_mutex_unlock(&worker->lock);

    if (worker->sink->format != CAMSIEVE_FORMAT_AUTO)
        negotiated.format = worker->sink->format;
    if (negotiated.width)
        return negotiated;
    /* Guessing a device's target could put bars into the picture that it then fits again. */
    if (!driver->choose_target)
        return sink_target(result.format, result.width, result.height);
    return driver->choose_target(&worker->config, driver->is_stream ? worker->first_shape : result);
}

/* ---- The worker's thread ---- */

static enum action next_action(struct sink_worker *worker, struct queued_frame *entry)
{
    int64_t idle_ns = worker->sink->idle_ns;
    int64_t deadline_ns = idle_ns ? clock_now_ns() + idle_ns : 0;
    pthread_mutex_lock(&worker->lock);
    while (worker->count == 0 && !worker->is_ending &&
           wait_for_signal(&worker->changed, &worker->lock, deadline_ns))
        continue;
    enum action action = worker->count       ? ACTION_FRAME
                         : worker->is_ending ? ACTION_END
                                             : ACTION_IDLE;
    if (action == ACTION_FRAME)
        *entry = dequeue(worker);
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->changed);
    return action;
}

static bool negotiate_once(struct sink_worker *worker)
{
    if (!worker->driver->negotiate || worker->negotiated.width)
        return true;
    camsieve_target target;
    if (!worker->driver->negotiate(worker->sink, worker->first_shape, &target))
        return false;
    pthread_mutex_lock(&worker->lock);
    worker->negotiated = target;
    pthread_mutex_unlock(&worker->lock);
    return true;
}

static bool write_frame(struct sink_worker *worker, const struct queued_frame *entry,
                        struct sink_outcome *counts)
{
    const camsieve_target target = sink_worker_target(worker, camsieve_frame_shape(entry->frame));
    camsieve_frame *frame;
    if (sink_converter_run(&worker->converter, entry->frame, target, &frame) != CAMSIEVE_OK) {
        message_on_screen("%s: cannot convert a frame: %s", destination_name(worker->path),
                          camsieve_last_error());
        return false;
    }
    worker->sink->duration_ns =
        entry->duration_ns ? entry->duration_ns : rate_time_ns(worker->config.rate, 1);
    const bool ok = worker->driver->write(worker->sink, frame, entry->time_ns);
    counts->frames += ok;
    counts->converted += ok && frame != entry->frame;
    camsieve_frame_release(frame);
    return ok;
}

static bool write_frames(struct sink_worker *worker, struct sink_outcome *counts)
{
    for (;;) {
        struct queued_frame entry;
        enum action action = next_action(worker, &entry);
        if (action == ACTION_END)
            return true;
        if (action == ACTION_IDLE) {
            if (!worker->driver->idle(worker->sink))
                return false;
            continue;
        }
        bool ok = negotiate_once(worker) && write_frame(worker, &entry, counts);
        camsieve_frame_release(entry.frame);
        if (!ok)
            return false;
    }
}

static void report(const struct sink_worker *worker, struct sink_outcome outcome)
{
    const struct output_file *file = &worker->sink->file;
    if (!outcome.ok || file->reader_has_left)
        return;
    if (outcome.dropped)
        message_on_screen("%s: dropped %" PRIu64 " of %" PRIu64 " frames, because writing was too "
                          "slow; try a smaller --size or a faster disk",
                          file->name, outcome.dropped, outcome.dropped + outcome.frames);
    if (worker->config.target.folder && outcome.frames)
        message_on_screen("saved %s", file->name);
}

/* Once it is done. */
static bool is_saved(const struct sink_worker *worker)
{
    return worker->outcome.ok && worker->outcome.frames && !worker->sink->file.reader_has_left;
}

static void *work(void *argument)
{
    struct sink_worker *worker = argument;
    struct output_file *file = &worker->sink->file;
    struct sink_outcome counts = {0};
    bool reached_end = write_frames(worker, &counts);
    bool ok = worker->driver->finish(worker->sink) && reached_end;
    ok = output_file_close(file) && (ok || file->reader_has_left);
    sink_converter_free(&worker->converter);

    pthread_mutex_lock(&worker->lock);
    while (worker->count)
        camsieve_frame_release(dequeue(worker).frame);
    worker->outcome.frames = counts.frames;
    worker->outcome.converted = counts.converted;
    worker->outcome.ok = ok;
    worker->is_done = true;
    struct sink_outcome outcome = worker->outcome;
    sink_closed_handler on_closed = worker->on_closed;
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    report(worker, outcome);
    if (on_closed)
        on_closed(worker->closed_user, file, is_saved(worker));
    if (!reached_end && worker->config.on_early_end)
        worker->config.on_early_end(worker->config.user, file);
    return NULL;
}

/* ---- The feeding thread ---- */

static void free_worker(struct sink_worker *worker)
{
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    free(worker->sink);
    free(worker);
}

static bool refuse_start(const char *path, int error)
{
    message_on_screen("%s: cannot start writing: %s", path,
                      error == EAGAIN ? THREAD_SHORTAGE : strerror(error));
    return false;
}

static bool prepare(struct sink_worker *worker, const struct sink_config *config)
{
    wait_condition_init(&worker->changed);
    pthread_mutex_init(&worker->lock, NULL);

    worker->capacity = 1;
    if (worker->driver->is_stream)
        worker->capacity = config->is_conversion ? CONVERSION_QUEUE : MAX_SINK_QUEUE;
    snprintf(worker->path, sizeof worker->path, "%s", config->target.path);
    worker->config = *config;
    worker->config.target.path = worker->path;
    worker->sink = calloc(1, worker->driver->size);
    if (!worker->sink)
        return refuse_start(worker->path, ENOMEM);
    worker->sink->config = &worker->config;
    return !worker->driver->open || worker->driver->open(worker->sink);
}

static bool launch(struct sink_worker *worker)
{
    int error = pthread_create(&worker->thread, NULL, work, worker);
    if (!error)
        return true;
    worker->driver->finish(worker->sink);
    return refuse_start(worker->path, error);
}

struct sink_worker *sink_worker_start(const struct sink_driver *driver,
                                      const struct sink_config *config)
{
    struct sink_worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        refuse_start(config->target.path, ENOMEM);
        return NULL;
    }
    worker->driver = driver;
    if (prepare(worker, config) && launch(worker))
        return worker;
    free_worker(worker);
    return NULL;
}

void sink_worker_send(struct sink_worker *worker, camsieve_frame *frame, int64_t time_ns,
                      int64_t duration_ns)
{
    bool is_stream = worker->driver->is_stream;
    pthread_mutex_lock(&worker->lock);
    if (!worker->first_shape.width)
        worker->first_shape = camsieve_frame_shape(frame);
    while (worker->count == worker->capacity && is_stream && worker->config.is_conversion)
        pthread_cond_wait(&worker->changed, &worker->lock);
    /* Dropping the oldest keeps the file close behind the camera, should we be killed. */
    if (worker->count == worker->capacity) {
        camsieve_frame_release(dequeue(worker).frame);
        worker->outcome.dropped += is_stream;
    }
    if (!worker->is_done)
        worker->queue[(worker->first + worker->count++) % MAX_SINK_QUEUE] =
            (struct queued_frame){camsieve_frame_retain(frame), time_ns, duration_ns};
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->changed);
}

void sink_worker_end(struct sink_worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->is_ending = true;
    pthread_mutex_unlock(&worker->lock);
    pthread_cond_signal(&worker->changed);
}

void sink_worker_end_and_tell(struct sink_worker *worker, sink_closed_handler on_closed, void *user)
{
    pthread_mutex_lock(&worker->lock);
    bool is_done = worker->is_done;
    if (!is_done) {
        worker->on_closed = on_closed;
        worker->closed_user = user;
    }
    pthread_mutex_unlock(&worker->lock);
    sink_worker_end(worker);
    if (is_done && on_closed)
        on_closed(user, &worker->sink->file, is_saved(worker));
}

bool sink_worker_is_done(struct sink_worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    bool is_done = worker->is_done;
    pthread_mutex_unlock(&worker->lock);
    return is_done;
}

struct sink_outcome sink_worker_join(struct sink_worker *worker)
{
    sink_worker_end(worker);
    pthread_join(worker->thread, NULL);
    struct sink_outcome outcome = worker->outcome;
    free_worker(worker);
    return outcome;
}
