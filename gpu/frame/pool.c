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

struct buffer {
    camsieve_frame frame;
    struct pool *pool;
    uint8_t *memory;
    size_t bytes;
    bool wanted_pinned, pinned;
    uint64_t last_request; /* when a buffer like this one was last asked for */
    struct buffer *next;   /* in the list of idle ones */
};

struct pool {
    pthread_mutex_t lock;
    struct pinned_allocator allocator; /* all zero if the pool was given none */
    int max_frames;
    int in_use, idle_count;
    struct buffer *idle; /* the most recently used, and so most likely cached, first */
    uint64_t requests;
    size_t pinned_bytes, allocations;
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

static void free_buffer(struct buffer *buffer)
{
    if (buffer->pinned) {
        buffer->pool->pinned_bytes -= buffer->bytes;
        buffer->pool->allocator.release(buffer->memory);
    } else {
        free(buffer->memory);
    }
    free(buffer);
}

static struct buffer *unlink_idle(struct pool *pool, struct buffer **link)
{
    struct buffer *buffer = *link;
    *link = buffer->next;
    pool->idle_count--;
    return buffer;
}

/* Unlock the pool. If it is closed, free its idle buffers, and itself once no frame is in use. */
static void leave(struct pool *pool)
{
    while (pool->closed && pool->idle)
        free_buffer(unlink_idle(pool, &pool->idle));
    bool finished = pool->closed && !pool->in_use;
    pthread_mutex_unlock(&pool->lock);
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

static struct buffer *take_idle(struct pool *pool, size_t bytes, bool pinned)
{
    struct buffer **found = NULL;
    for (struct buffer **link = &pool->idle; *link; link = &(*link)->next) {
        if ((*link)->bytes != bytes || (*link)->wanted_pinned != pinned)
            continue;
        (*link)->last_request = pool->requests;
        if (!found)
            found = link;
    }
    return found ? unlink_idle(pool, found) : NULL;
}

/* Before a new buffer is allocated: free the stale ones, and the oldest if the pool is full. */
static void make_room(struct pool *pool)
{
    for (struct buffer **link = &pool->idle; *link;) {
        bool stale = pool->requests - (*link)->last_request > STALE_AFTER_REQUESTS;
        bool in_the_way = !(*link)->next && pool->in_use + pool->idle_count >= pool->max_frames;
        if (stale || in_the_way)
            free_buffer(unlink_idle(pool, link));
        else
            link = &(*link)->next;
    }
}

static struct buffer *new_buffer(struct pool *pool, size_t bytes, bool pinned)
{
    make_room(pool);
    struct buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return NULL;
    *buffer = (struct buffer){.pool = pool, .bytes = bytes, .wanted_pinned = pinned};
    if (pinned && pool->pinned_bytes + bytes <= PINNED_BUDGET_BYTES)
        buffer->memory = pool->allocator.allocate(pool->allocator.gpu, bytes);
    buffer->pinned = buffer->memory != NULL;
    if (buffer->pinned)
        pool->pinned_bytes += bytes;
    else
        buffer->memory = aligned_alloc(PAGE_BYTES, bytes);
    if (!buffer->memory) {
        free(buffer);
        return NULL;
    }
    pool->allocations++;
    return buffer;
}

static camsieve_status take_buffer(struct pool *pool, size_t bytes, struct buffer **buffer)
{
    if (pool->in_use >= pool->max_frames)
        return FAIL(CAMSIEVE_ERROR_POOL_EMPTY, "all %d frames of the pool are in use",
                    pool->max_frames);
    bool pinned = pool->allocator.allocate && !pool->pageable;
    pool->requests++;
    *buffer = take_idle(pool, bytes, pinned);
    if (!*buffer)
        *buffer = new_buffer(pool, bytes, pinned);
    if (!*buffer)
        return FAIL(CAMSIEVE_ERROR_MEMORY, "out of memory for a frame of %zu bytes", bytes);
    pool->in_use++;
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
    struct buffer *buffer = NULL;
    pthread_mutex_lock(&pool->lock);
    status = take_buffer(pool, image_bytes(&image) + SPARE_BYTES, &buffer);
    pthread_mutex_unlock(&pool->lock);
    if (status != CAMSIEVE_OK)
        return status;

    image_place(&image, buffer->memory);
    frame_init(&buffer->frame, &image, give_back, buffer);
    buffer->frame.mapped = buffer->pinned;
    *frame = &buffer->frame;
    return CAMSIEVE_OK;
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
    for (struct buffer **link = &pool->idle; *link;) {
        if ((*link)->pinned)
            free_buffer(unlink_idle(pool, link));
        else
            link = &(*link)->next;
    }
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
