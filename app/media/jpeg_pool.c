#include "media/jpeg_pool.h"

#include "camsieve_jpeg.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MAX_WORKERS = 32,
    MAX_LIVE_WORKERS = 4,
    SPARE_SLOTS = 2, /* work for whoever finishes before the oldest frame is done */
};

struct jpeg_slot {
    struct jpeg_result result;
    bool skips_threads;
    atomic_bool is_done;
};

struct jpeg_pool {
    enum jpeg_use use;
    camsieve_engine *engine;
    int length, worker_count;
    int ready_fd;
    pthread_t workers[MAX_WORKERS];
    struct jpeg_slot slots[MAX_WORKERS + SPARE_SLOTS]; /* JPEG n lies in slot n % length */
    uint64_t taken;

    pthread_mutex_t lock; /* guards the rest; the caller's thread alone writes `submitted` */
    pthread_cond_t has_work;
    uint64_t submitted, started;
    bool is_closing;
};

/* With one thread, a file is decoded on its reader's. A camera's reader must stay free. */
static int workers_for(enum jpeg_use use, int threads)
{
    if (use == JPEG_LIVE)
        return MIN(threads, MAX_LIVE_WORKERS);
    return threads > 1 ? MIN(threads, MAX_WORKERS) : 0;
}

static int slots_for(enum jpeg_use use, int threads)
{
    return workers_for(use, threads) ? workers_for(use, threads) + SPARE_SLOTS : 1;
}

int jpeg_pool_frames_held(enum jpeg_use use, int threads)
{
    return 2 * slots_for(use, threads); /* the bytes, and the pixels */
}

static void decode(const struct jpeg_pool *pool, struct jpeg_result *result)
{
    const camsieve_status status = camsieve_jpeg_decode_ahead(pool->engine, result->frame);
    if (status == CAMSIEVE_ERROR_POOL_EMPTY && pool->use == JPEG_VIDEO)
        return; /* it is left to the run */
    result->fill = fill_from_status(status, &result->fault);
    if (result->fill != FILL_DONE) {
        camsieve_frame_release(result->frame);
        result->frame = NULL;
    }
}

/* With the lock held. A slot that skips the threads is passed at once, since it may be taken and
 * used again before any of them wakes. */
static void pass_skipping_slots(struct jpeg_pool *pool)
{
    while (pool->started < pool->submitted &&
           pool->slots[pool->started % pool->length].skips_threads)
        pool->started++;
}

static void *work(void *argument)
{
    struct jpeg_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        if (pool->started == pool->submitted) {
            pthread_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        struct jpeg_slot *slot = &pool->slots[pool->started++ % pool->length];
        pass_skipping_slots(pool);
        pthread_mutex_unlock(&pool->lock);
        decode(pool, &slot->result);
        slot->is_done = true;
        eventfd_write(pool->ready_fd, 1);
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

struct jpeg_pool *jpeg_pool_create(enum jpeg_use use, int threads, camsieve_engine *engine)
{
    struct jpeg_pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (struct jpeg_pool){.use = use,
                               .engine = engine,
                               .length = slots_for(use, threads),
                               .ready_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .has_work = PTHREAD_COND_INITIALIZER};
    /* Fewer workers than wanted only make it slower. */
    while (pool->ready_fd >= 0 && pool->worker_count < workers_for(use, threads) &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    if (pool->worker_count > 0 || use != JPEG_LIVE)
        return pool;
    const int error = pool->ready_fd < 0 ? errno : EAGAIN;
    jpeg_pool_destroy(pool);
    errno = error;
    return NULL;
}

void jpeg_pool_destroy(struct jpeg_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->has_work);
    for (int i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);

    for (int i = 0; i < pool->length; i++)
        camsieve_frame_release(pool->slots[i].result.frame);
    if (pool->ready_fd >= 0)
        close(pool->ready_fd);
    pthread_cond_destroy(&pool->has_work);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

static bool is_full(const struct jpeg_pool *pool)
{
    return pool->submitted - pool->taken == (uint64_t)pool->length;
}

bool jpeg_pool_wants_more(const struct jpeg_pool *pool)
{
    return pool->taken == pool->submitted ||
           !(is_full(pool) || pool->slots[pool->taken % pool->length].skips_threads);
}

/* Take back the newest JPEG, if no thread has begun it. */
static bool withdraw(struct jpeg_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    const bool was_waiting = pool->started < pool->submitted;
    pool->submitted -= was_waiting;
    pthread_mutex_unlock(&pool->lock);
    if (was_waiting) {
        struct jpeg_result *result = &pool->slots[pool->submitted % pool->length].result;
        camsieve_frame_release(result->frame);
        result->frame = NULL;
    }
    return was_waiting;
}

bool jpeg_pool_submit(struct jpeg_pool *pool, const uint8_t *data, size_t size,
                      struct jpeg_times times, bool needs_proof)
{
    const bool displaces = pool->use == JPEG_LIVE && withdraw(pool);
    if (is_full(pool))
        return false;
    struct jpeg_result result = {.times = times};
    result.fill = fill_from_status(
        camsieve_frame_from_jpeg(pool->engine, data, size, &result.frame), &result.fault);
    if (result.fill == FILL_POOL_EMPTY && pool->use == JPEG_VIDEO)
        return false;
    const bool needs_thread =
        result.frame && (needs_proof || camsieve_jpeg_needs_cpu(pool->engine, result.frame));

    pthread_mutex_lock(&pool->lock);
    struct jpeg_slot *slot = &pool->slots[pool->submitted++ % pool->length];
    slot->result = result;
    slot->skips_threads = !needs_thread;
    slot->is_done = !needs_thread;
    pass_skipping_slots(pool);
    pthread_mutex_unlock(&pool->lock);
    if (needs_thread)
        pthread_cond_signal(&pool->has_work);
    return !displaces;
}

/* The descriptor is emptied first, so that it tells of whatever is finished after this look. */
static bool is_oldest_done(const struct jpeg_pool *pool)
{
    eventfd_read(pool->ready_fd, &(eventfd_t){0});
    return pool->taken < pool->submitted && pool->slots[pool->taken % pool->length].is_done;
}

bool jpeg_pool_take(struct jpeg_pool *pool, struct jpeg_result *result)
{
    const bool is_live = pool->use == JPEG_LIVE;
    if (is_live ? !is_oldest_done(pool) : pool->taken == pool->submitted)
        return false;

    struct jpeg_slot *oldest = &pool->slots[pool->taken % pool->length];
    while (!is_live && pool->worker_count && !is_oldest_done(pool))
        poll(&(struct pollfd){pool->ready_fd, POLLIN, 0}, 1, -1);
    if (!pool->worker_count && !oldest->skips_threads)
        decode(pool, &oldest->result);
    *result = oldest->result;
    oldest->result.frame = NULL;
    pool->taken++;
    return true;
}

int jpeg_pool_ready_fd(const struct jpeg_pool *pool)
{
    return pool->ready_fd;
}
