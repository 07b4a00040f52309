#include "frame/pool.h"

#include "base/error.h"
#include "frame/format.h"
#include "frame/frame.h"

#include <pthread.h>
#include <stdlib.h>

/* Pinned memory cannot be swapped out. Past this much, frames are pageable and CUDA copies them. */
#define PINNED_BUDGET_BYTES ((size_t)2 << 30)

/* An idle buffer is left over from an old format or size if none like it was asked for in this
 * many requests. */
enum { STALE_AFTER_REQUESTS = 64 };

/* Vector code, such as libswscale's, reads a little beyond a frame's last row. */
enum { SPARE_BYTES = PAGE_BYTES };

/* An idle buffer serves a JPEG if it is at most this many times as large as a new one would be. */
enum { MAX_JPEG_OVERSIZE = 4 };

struct buffer {
    camsieve_frame frame;
    struct pool *pool;
    uint8_t *memory;
    size_t bytes;
    bool is_for_jpeg, wanted_pinned;
    void (*unpin)(void *memory); /* NULL for pageable memory */
    uint64_t last_request;       /* when a buffer like this one was last asked for */
    struct buffer *next;         /* in the list of idle ones, or of those to be freed */
};

struct request {
    size_t bytes;                   /* of a new buffer */
    size_t least_bytes, most_bytes; /* of an idle one that will do */
    bool is_for_jpeg;
};

struct pool {
    pthread_mutex_t lock;
    struct pinned_allocator allocator; /* all zero if the pool was given none */
    int max_frames;
    int in_use, idle_count;
    struct buffer *idle; /* the most recently used, and so most likely cached, first */
    uint64_t requests;
    size_t pinned_bytes; /* from before they are allocated until after they are freed */
    size_t allocations;
    bool pageable, closed;
};

struct pool *pool_create(int max_frames, const struct pinned_allocator *pinned)
{
    struct pool *pool = malloc(sizeof *pool);
    if (!pool)
        return NULL;
    *pool = (struct pool){.lock = PTHREAD_MUTEX_INITIALIZER, .max_frames = max_frames};
    if (pinned)
        pool->allocator = *pinned;
    return pool;
}

/* Without the lock. It returns how many pinned bytes it has freed. */
static size_t free_buffers(struct buffer *list)
{
    size_t pinned_bytes = 0;
    while (list) {
        struct buffer *buffer = list;
        list = buffer->next;
        if (buffer->unpin) {
            pinned_bytes += buffer->bytes;
            buffer->unpin(buffer->memory);
        } else {
            free(buffer->memory);
        }
        free(buffer);
    }
    return pinned_bytes;
}

static struct buffer *unlink_idle(struct pool *pool, struct buffer **link)
{
    struct buffer *buffer = *link;
    *link = buffer->next;
    pool->idle_count--;
    return buffer;
}

static void move_idle(struct pool *pool, struct buffer **link, struct buffer **list)
{
    struct buffer *buffer = unlink_idle(pool, link);
    buffer->next = *list;
    *list = buffer;
}

/* Free a list of buffers. The lock is held before and after, but not meanwhile. */
static void discard(struct pool *pool, struct buffer *list)
{
    pthread_mutex_unlock(&pool->lock);
    size_t pinned_bytes = free_buffers(list);
    pthread_mutex_lock(&pool->lock);
    pool->pinned_bytes -= pinned_bytes;
}

/* Unlock the pool. If it is closed, free its idle buffers, and itself once no frame is in use. */
static void leave(struct pool *pool)
{
    struct buffer *unwanted = NULL;
    while (pool->closed && pool->idle)
        move_idle(pool, &pool->idle, &unwanted);
    bool finished = pool->closed && !pool->in_use;
    pthread_mutex_unlock(&pool->lock);
    free_buffers(unwanted);
    if (finished) {
        pthread_mutex_destroy(&pool->lock);
        free(pool);
    }
}

void pool_close(struct pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    leave(pool);
}

static void give_back(void *user)
{
    struct buffer *buffer = user;
    struct pool *pool = buffer->pool;
    pthread_mutex_lock(&pool->lock);
    buffer->last_request = pool->requests;
    buffer->next = pool->idle;
    pool->idle = buffer;
    pool->idle_count++;
    pool->in_use--;
    leave(pool);
}

static struct buffer *take_idle(struct pool *pool, const struct request *request, bool pinned)
{
    struct buffer **found = NULL;
    for (struct buffer **link = &pool->idle; *link; link = &(*link)->next) {
        if ((*link)->bytes < request->least_bytes || (*link)->bytes > request->most_bytes ||
            (*link)->is_for_jpeg != request->is_for_jpeg || (*link)->wanted_pinned != pinned)
            continue;
        (*link)->last_request = pool->requests;
        if (!found)
            found = link;
    }
    return found ? unlink_idle(pool, found) : NULL;
}

/* Before a new buffer is allocated, which in_use counts already: free the stale ones, and the
 * oldest if the pool is full. */
static void make_room(struct pool *pool)
{
    struct buffer *unwanted = NULL;
    for (struct buffer **link = &pool->idle; *link;) {
        bool stale = pool->requests - (*link)->last_request > STALE_AFTER_REQUESTS;
        bool in_the_way = !(*link)->next && pool->in_use + pool->idle_count > pool->max_frames;
        if (stale || in_the_way)
            move_idle(pool, link, &unwanted);
        else
            link = &(*link)->next;
    }
    discard(pool, unwanted);
}

/* Without the lock. A buffer that cannot be pinned is pageable. NULL if out of memory. */
static struct buffer *allocate(struct pool *pool, size_t bytes, bool pins)
{
    struct buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer = (struct buffer){.pool = pool, .bytes = bytes};
    if (pins)
        buffer->memory = pool->allocator.allocate(pool->allocator.gpu, bytes);
    if (buffer->memory)
        buffer->unpin = pool->allocator.release;
    else
        buffer->memory = aligned_alloc(PAGE_BYTES, bytes);
    if (buffer->memory)
        return buffer;
    free(buffer);
    return NULL;
}

static bool wants_pinned(const struct pool *pool)
{
    return pool->allocator.allocate && !pool->pageable;
}

/* The lock is held before and after, but not meanwhile. */
static struct buffer *new_buffer(struct pool *pool, const struct request *request)
{
    make_room(pool);
    bool wanted_pinned = wants_pinned(pool);
    bool pins = wanted_pinned && pool->pinned_bytes + request->bytes <= PINNED_BUDGET_BYTES;
    if (pins)
        pool->pinned_bytes += request->bytes;

    pthread_mutex_unlock(&pool->lock);
    struct buffer *buffer = allocate(pool, request->bytes, pins);
    pthread_mutex_lock(&pool->lock);

    if (pins && !(buffer && buffer->unpin))
        pool->pinned_bytes -= request->bytes;
    if (!buffer)
        return NULL;
    buffer->is_for_jpeg = request->is_for_jpeg;
    buffer->wanted_pinned = wanted_pinned;
    pool->allocations++;
    return buffer;
}

static camsieve_status take_buffer(struct pool *pool, const struct request *request,
                                   struct buffer **buffer)
{
    if (pool->in_use >= pool->max_frames)
        return FAIL(CAMSIEVE_ERROR_POOL_EMPTY, "all %d frames of the pool are in use",
                    pool->max_frames);
    pool->in_use++;
    pool->requests++;
    *buffer = take_idle(pool, request, wants_pinned(pool));
    if (!*buffer)
        *buffer = new_buffer(pool, request);
    if (*buffer)
        return CAMSIEVE_OK;
    pool->in_use--;
    return FAIL(CAMSIEVE_ERROR_MEMORY, "out of memory for a frame of %zu bytes", request->bytes);
}

/* `image` has a format and a size, and for a JPEG its stride. */
static camsieve_status acquire(struct pool *pool, const struct request *request, struct image image,
                               camsieve_frame **frame)
{
    struct buffer *buffer = NULL;
    pthread_mutex_lock(&pool->lock);
    camsieve_status status = take_buffer(pool, request, &buffer);
    leave(pool);
    if (status != CAMSIEVE_OK)
        return status;

    if (request->is_for_jpeg)
        image.planes[0] = buffer->memory;
    else
        image_place(&image, buffer->memory);
    frame_init(&buffer->frame, &image, give_back, buffer);
    buffer->frame.mapped = buffer->unpin != NULL;
    *frame = &buffer->frame;
    return CAMSIEVE_OK;
}

camsieve_status pool_acquire(struct pool *pool, camsieve_format format, int width, int height,
                             camsieve_frame **frame)
{
    *frame = NULL;
    camsieve_status status = format_check(format, width, height);
    if (status != CAMSIEVE_OK)
        return status;
    struct image image = {.format = format, .width = width, .height = height};
    size_t bytes = image_bytes(&image) + SPARE_BYTES;
    return acquire(pool, &(struct request){bytes, bytes, bytes, false}, image, frame);
}

camsieve_status pool_acquire_jpeg(struct pool *pool, int width, int height, size_t size,
                                  camsieve_frame **frame)
{
    *frame = NULL;
    camsieve_status status = camsieve_check_size(width, height);
    if (status != CAMSIEVE_OK)
        return status;
    /* New buffers come in powers of two. Cameras seldom exceed four bits a pixel, so with room for
     * that much the first buffers of a stream are usually its last. */
    size_t least_bytes = size + JPEG_SPARE_BYTES, bytes = PAGE_BYTES;
    while (bytes < least_bytes || bytes < (size_t)width * (size_t)height / 2)
        bytes *= 2;
    struct image image = {CAMSIEVE_FORMAT_JPEG, width, height, .strides = {size}};
    return acquire(pool, &(struct request){bytes, least_bytes, MAX_JPEG_OVERSIZE * bytes, true},
                   image, frame);
}

void pool_set_pageable(struct pool *pool, bool pageable)
{
    pthread_mutex_lock(&pool->lock);
    pool->pageable = pageable;
    pthread_mutex_unlock(&pool->lock);
}

bool pool_free_pinned(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    struct buffer *unwanted = NULL;
    for (struct buffer **link = &pool->idle; *link;) {
        if ((*link)->unpin)
            move_idle(pool, link, &unwanted);
        else
            link = &(*link)->next;
    }
    discard(pool, unwanted);
    bool none_is_left = pool->pinned_bytes == 0;
    pthread_mutex_unlock(&pool->lock);
    return none_is_left;
}

size_t pool_allocations(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    size_t allocations = pool->allocations;
    pthread_mutex_unlock(&pool->lock);
    return allocations;
}
