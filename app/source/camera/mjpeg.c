#include "source/camera/mjpeg.h"

#include "media/jpeg.h"

#include <libavutil/mem.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

struct picture {
    uint8_t *data;
    unsigned room;
    size_t size;
    int64_t captured_ns, arrival_ns;
    uint64_t number;
};

struct mjpeg {
    const struct source_config *config;
    pthread_t threads[MAX_MJPEG_THREADS];
    int thread_count;
    int ready_fd;

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t has_work;
    struct picture waiting;
    bool is_waiting, is_closing, has_failed;
    uint64_t submitted, newest_decoded;
    struct feed_result done;
};

/* With the lock held. */
static void publish(struct mjpeg *mjpeg, const struct picture *picture, enum fill fill,
                    camsieve_frame *frame, const struct fault *fault)
{
    struct feed_result *done = &mjpeg->done;
    camsieve_frame *unwanted = frame;
    if (frame && picture->number > mjpeg->newest_decoded) {
        mjpeg->newest_decoded = picture->number;
        unwanted = done->frame;
        done->frame = frame;
        done->captured_ns = picture->captured_ns;
        done->arrival_ns = picture->arrival_ns;
    }
    done->lost += !frame || unwanted;
    camsieve_frame_release(unwanted);
    if (fill == FILL_BROKEN || fill == FILL_FAILED)
        done->fault = *fault;
    mjpeg->has_failed |= fill == FILL_FAILED;
    eventfd_write(mjpeg->ready_fd, 1);
}

static void *decode_pictures(void *argument)
{
    struct mjpeg *mjpeg = argument;
    struct picture picture = {0};
    pthread_mutex_lock(&mjpeg->lock);
    while (!mjpeg->is_closing) {
        if (!mjpeg->is_waiting) {
            pthread_cond_wait(&mjpeg->has_work, &mjpeg->lock);
            continue;
        }
        /* The last picture's memory goes to take the next one. */
        const struct picture spent = picture;
        picture = mjpeg->waiting;
        mjpeg->waiting = spent;
        mjpeg->is_waiting = false;
        pthread_mutex_unlock(&mjpeg->lock);

        camsieve_frame *frame;
        struct fault fault;
        const enum fill fill = jpeg_decode(mjpeg->config->engine, picture.data, picture.size,
                                           mjpeg->config->luma_only, &frame, &fault);
        pthread_mutex_lock(&mjpeg->lock);
        publish(mjpeg, &picture, fill, frame, &fault);
    }
    pthread_mutex_unlock(&mjpeg->lock);
    av_free(picture.data);
    return NULL;
}

struct mjpeg *mjpeg_start(const struct source_config *config)
{
    struct mjpeg *mjpeg = malloc(sizeof *mjpeg);
    if (!mjpeg)
        return NULL;
    *mjpeg =
        (struct mjpeg){config, .ready_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                       .lock = PTHREAD_MUTEX_INITIALIZER, .has_work = PTHREAD_COND_INITIALIZER};
    while (mjpeg->ready_fd >= 0 && mjpeg->thread_count < MIN(config->threads, MAX_MJPEG_THREADS) &&
           pthread_create(&mjpeg->threads[mjpeg->thread_count], NULL, decode_pictures, mjpeg) == 0)
        mjpeg->thread_count++;
    if (mjpeg->thread_count > 0)
        return mjpeg;
    mjpeg_close(mjpeg);
    return NULL;
}

void mjpeg_close(struct mjpeg *mjpeg)
{
    if (!mjpeg)
        return;
    pthread_mutex_lock(&mjpeg->lock);
    mjpeg->is_closing = true;
    pthread_mutex_unlock(&mjpeg->lock);
    pthread_cond_broadcast(&mjpeg->has_work);
    for (int i = 0; i < mjpeg->thread_count; i++)
        pthread_join(mjpeg->threads[i], NULL);

    if (mjpeg->ready_fd >= 0)
        close(mjpeg->ready_fd);
    camsieve_frame_release(mjpeg->done.frame);
    av_free(mjpeg->waiting.data);
    pthread_cond_destroy(&mjpeg->has_work);
    pthread_mutex_destroy(&mjpeg->lock);
    free(mjpeg);
}

bool mjpeg_submit(struct mjpeg *mjpeg, const uint8_t *data, size_t size,
                  const struct feed_result *result)
{
    pthread_mutex_lock(&mjpeg->lock);
    struct picture *picture = &mjpeg->waiting;
    mjpeg->done.lost += mjpeg->is_waiting;
    av_fast_malloc(&picture->data, &picture->room, size);
    const bool has_room = mjpeg->is_waiting = picture->data != NULL;
    if (has_room) {
        memcpy(picture->data, data, size);
        picture->size = size;
        picture->captured_ns = result->captured_ns;
        picture->arrival_ns = result->arrival_ns;
        picture->number = ++mjpeg->submitted;
    }
    pthread_mutex_unlock(&mjpeg->lock);
    pthread_cond_signal(&mjpeg->has_work);
    return has_room;
}

int mjpeg_ready_fd(const struct mjpeg *mjpeg)
{
    return mjpeg->ready_fd;
}

enum feed_event mjpeg_collect(struct mjpeg *mjpeg, struct feed_result *result)
{
    pthread_mutex_lock(&mjpeg->lock);
    struct feed_result done = mjpeg->done;
    mjpeg->done = (struct feed_result){0};
    eventfd_read(mjpeg->ready_fd, &(eventfd_t){0});
    const bool has_failed = mjpeg->has_failed;
    pthread_mutex_unlock(&mjpeg->lock);

    done.lost += result->lost;
    if (!done.fault.text[0])
        done.fault = result->fault;
    *result = done;
    return result->frame ? FEED_FRAME : has_failed ? FEED_FAILED : FEED_QUIET;
}
