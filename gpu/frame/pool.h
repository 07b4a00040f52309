/* The frames of one engine. A pool never holds more than max_frames buffers. It allocates each on
 * first need and then reuses it, so a steady stream allocates nothing.
 *
 * Any thread may acquire and release. The pool lives until it is closed and its last frame is back.
 * Pinning takes milliseconds, so memory is allocated and freed without holding up other threads.
 */
#ifndef GPU_FRAME_POOL_H
#define GPU_FRAME_POOL_H

#include "camsieve.h"

struct pool;

/* A source of pinned host memory that kernels on `gpu` reach through the same pointer. Frames may
 * outlive their engine, so both functions must work without it, and on any thread. */
struct pinned_allocator {
    void *(*allocate)(int gpu, size_t bytes); /* NULL on failure */
    void (*release)(void *memory);
    int gpu;
};

/* The pool keeps a copy of `pinned`. If that is NULL, every buffer is ordinary pageable memory.
 * Returns NULL if out of memory. */
struct pool *pool_create(int max_frames, const struct pinned_allocator *pinned);
void pool_close(struct pool *pool); /* accepts NULL */

camsieve_status pool_acquire(struct pool *pool, camsieve_format format, int width, int height,
                             camsieve_frame **frame);

/* A JPEG frame of this width and height, with room for `size` bytes and at least JPEG_SPARE_BYTES
 * more. The sizes of a stream's JPEGs vary, so it gets any idle buffer that fits reasonably. */
enum { JPEG_SPARE_BYTES = 4096 };
camsieve_status pool_acquire_jpeg(struct pool *pool, int width, int height, size_t size,
                                  camsieve_frame **frame);

void pool_set_pageable(struct pool *pool, bool pageable);

/* Free the pinned buffers that are idle. False if others are still in use, or on their way. */
bool pool_free_pinned(struct pool *pool);

size_t pool_allocations(struct pool *pool);

#endif
