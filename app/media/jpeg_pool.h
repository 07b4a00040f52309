/* Makes JPEG frames of a camera's or a file's bytes, and hands them back in the order given. Its
 * threads decode them ahead, a whole one each. A frame that the GPU will decode skips the threads,
 * and can be taken at once. One thread at a time submits and takes.
 */
#ifndef APP_MEDIA_JPEG_POOL_H
#define APP_MEDIA_JPEG_POOL_H

#include "media/fill.h"

enum jpeg_use {
    JPEG_LIVE,  /* the caller never waits: a JPEG that no thread has begun gives way to a newer */
    JPEG_VIDEO, /* none is lost: submit only while the pool wants more */
};

/* The caller's own, in any unit. They come back with the frame. */
struct jpeg_times {
    int64_t timestamp, duration, arrival;
};

struct jpeg_result {
    enum fill fill;        /* after FILL_DONE a run may yet find damage, if it has to decode */
    camsieve_frame *frame; /* NULL unless FILL_DONE; the taker releases it */
    struct fault fault;
    struct jpeg_times times;
};

struct jpeg_pool;

/* The most of the engine's frames that a pool with this many threads holds at once. */
int jpeg_pool_frames_held(enum jpeg_use use, int threads);

/* It makes do with the threads that it gets, but a live pool needs one. On failure NULL, with errno
 * EAGAIN for a lack of threads. */
struct jpeg_pool *jpeg_pool_create(enum jpeg_use use, int threads, camsieve_engine *engine);
void jpeg_pool_destroy(struct jpeg_pool *pool); /* accepts NULL */

/* False if it is full, or if the oldest frame has skipped the threads: take that first. */
bool jpeg_pool_wants_more(const struct jpeg_pool *pool);

/* It copies the bytes. With `needs_proof` the JPEG is decoded whatever the engine would do with it.
 * From a live pool, false means that a JPEG was lost: an older one, or in a full pool this one.
 * From a video's, it means that the engine has no free frame: submit this one again later. */
bool jpeg_pool_submit(struct jpeg_pool *pool, const uint8_t *data, size_t size,
                      struct jpeg_times times, bool needs_proof);

/* The oldest result; false if there is none. A live pool also answers false while that is being
 * decoded. A video's waits for it, and never gives FILL_POOL_EMPTY. */
bool jpeg_pool_take(struct jpeg_pool *pool, struct jpeg_result *result);

/* For poll(): readable if a thread has finished a JPEG since jpeg_pool_take() was last called. */
int jpeg_pool_ready_fd(const struct jpeg_pool *pool);

#endif
