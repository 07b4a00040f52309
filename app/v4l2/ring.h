/* The buffers that go round between a V4L2 driver and us.
 *
 * With USERPTR they are frames from the pool, so the driver writes into the very memory that the
 * filters read, pinned where CUDA works. With MMAP they are the driver's, and a frame is a copy.
 * For one thread; but any thread may release a frame, even after the ring has been closed.
 */
#ifndef APP_V4L2_RING_H
#define APP_V4L2_RING_H

#include "media/fill.h"
#include "v4l2/format.h"

enum { RING_BUFFERS = 8 };

struct ring {
    int fd;
    enum v4l2_memory memory;
    int count; /* 0 while it is closed */
    struct ring_slot {
        uint8_t *data;
        size_t size;
        struct loan *loan; /* only with USERPTR */
        bool is_queued;
    } slots[RING_BUFFERS];
};

/* Where a function here returns an int, that is 0 or errno. */

/* Get buffers of at least `bytes`, and begin to stream. After a failure it may be tried again. */
int ring_start(struct ring *ring, int fd, enum v4l2_memory memory, camsieve_engine *engine,
               size_t bytes);

/* Stop streaming; then give the memory back to the pool. Close the device between the two: after a
 * disconnect a driver may refuse to stop, and write on until then. Both accept a zeroed ring. */
void ring_stop(struct ring *ring);
void ring_free(struct ring *ring);

/* The oldest buffer that the driver has filled, or EAGAIN. It is ours until ring_refill(). */
int ring_take(struct ring *ring, struct v4l2_buffer *buffer);

/* Give the driver every buffer that no frame needs. */
int ring_refill(struct ring *ring);

/* A frame with the pixels of a buffer that was taken. */
enum fill ring_frame(struct ring *ring, int index, const struct buffer_layout *layout,
                     camsieve_engine *engine, camsieve_frame **frame, struct fault *fault);

#endif
