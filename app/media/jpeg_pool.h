/* Threads that decode JPEGs, a whole one each, and hand the frames back in the order given. Cameras
 * and files both use it. One thread at a time submits and takes.
 */
#ifndef APP_MEDIA_JPEG_POOL_H
#define APP_MEDIA_JPEG_POOL_H

#include "media/fill.h"

enum jpeg_use {
    JPEG_LIVE,  /* the caller never waits: a JPEG that no thread has begun gives way to a newer one
                 */
    JPEG_VIDEO, /* none is lost: submit only while the pool is not full */
    JPEG_STILL, /* likewise, and a damaged picture is salvaged */
};

/* The caller's own, in any unit. They come back with the frame. */
struct jpeg_times {
    int64_t timestamp, duration, arrival;
};

struct jpeg_result {
    enum fill fill;        /* as from jpeg_decode() or jpeg_salvage() */
    camsieve_frame *frame; /* or NULL; the taker releases it */
    struct fault fault;
    struct jpeg_times times;
};

struct jpeg_pool;

/* The most frames that a pool with this many threads holds at once. */
int jpeg_pool_frames_held(enum jpeg_use use, int threads);

/* It makes do with the threads that it gets, but a live pool needs one. On failure NULL, with errno
 * EAGAIN for a lack of threads. */
struct jpeg_pool *jpeg_pool_create(enum jpeg_use use, int threads, camsieve_engine *engine,
                                   bool luma_only);
void jpeg_pool_destroy(struct jpeg_pool *pool); /* accepts NULL */

bool jpeg_pool_is_full(const struct jpeg_pool *pool);

/* It copies the bytes. False if a live JPEG was lost: an older one, or in a full pool this one. */
bool jpeg_pool_submit(struct jpeg_pool *pool, const uint8_t *data, size_t size,
                      struct jpeg_times times);

/* The oldest result; false if there is none. A live pool also answers false while that is being
 * decoded. Any other waits for it, and after FILL_POOL_EMPTY keeps the JPEG for the next call. */
bool jpeg_pool_take(struct jpeg_pool *pool, struct jpeg_result *result);

/* For poll(): readable if a JPEG has been decoded since jpeg_pool_take() was last called. */
int jpeg_pool_ready_fd(const struct jpeg_pool *pool);

#endif
