#include "v4l2/ring.h"

#include "camsieve_private.h"
#include "v4l2/node.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

/* However many frames their readers hold, the driver keeps this many buffers to fill. */
enum { DRIVERS_RESERVE = 3 };

/* Memory from the pool, owned by the ring and by the frame that it is lent to, if any. */
struct loan {
    atomic_int owners;
    camsieve_frame *memory;
};

static void loan_release(void *user)
{
    struct loan *loan = user;
    if (atomic_fetch_sub(&loan->owners, 1) == 1) {
        camsieve_frame_release(loan->memory);
        free(loan);
    }
}

static bool is_lent(const struct ring_slot *slot)
{
    return slot->loan && atomic_load(&slot->loan->owners) > 1;
}

/* A grey frame of the greatest width is a run of whole pages, without padding. */
static int allocate(struct ring_slot *slot, camsieve_engine *engine, size_t bytes)
{
    const int rows = (int)howmany(bytes, CAMSIEVE_MAX_SIDE);
    slot->loan = calloc(1, sizeof *slot->loan);
    if (!slot->loan)
        return ENOMEM;
    atomic_init(&slot->loan->owners, 1);
    if (camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, CAMSIEVE_MAX_SIDE, rows,
                               &slot->loan->memory) != CAMSIEVE_OK)
        return ENOMEM;
    slot->data = camsieve_frame_plane(slot->loan->memory, 0);
    slot->size = (size_t)rows * CAMSIEVE_MAX_SIDE;
    return 0;
}

static struct v4l2_buffer buffer_at(const struct ring *ring, int index)
{
    return (struct v4l2_buffer){
        .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = ring->memory, .index = index};
}

static int map(struct ring *ring, int index)
{
    struct v4l2_buffer buffer = buffer_at(ring, index);
    const int error = node_ioctl(ring->fd, VIDIOC_QUERYBUF, &buffer);
    if (error)
        return error;
    void *data = mmap(NULL, buffer.length, PROT_READ, MAP_SHARED, ring->fd, buffer.m.offset);
    if (data == MAP_FAILED)
        return errno;
    ring->slots[index].data = data;
    ring->slots[index].size = buffer.length;
    return 0;
}

static int request(struct ring *ring, int count)
{
    struct v4l2_requestbuffers buffers = {
        .count = count, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = ring->memory};
    const int error = node_ioctl(ring->fd, VIDIOC_REQBUFS, &buffers);
    ring->count = error ? 0 : (int)MIN(buffers.count, RING_BUFFERS);
    return error;
}

static int switch_stream(const struct ring *ring, unsigned long on_or_off)
{
    return node_ioctl(ring->fd, on_or_off, &(int){V4L2_BUF_TYPE_VIDEO_CAPTURE});
}

int ring_start(struct ring *ring, int fd, enum v4l2_memory memory, camsieve_engine *engine,
               size_t bytes)
{
    *ring = (struct ring){.fd = fd, .memory = memory};
    int error = request(ring, RING_BUFFERS);
    if (!error && ring->count == 0)
        error = ENOMEM;
    for (int i = 0; !error && i < ring->count; i++)
        error =
            memory == V4L2_MEMORY_USERPTR ? allocate(&ring->slots[i], engine, bytes) : map(ring, i);
    if (!error)
        error = ring_refill(ring);
    if (!error)
        error = switch_stream(ring, VIDIOC_STREAMON);
    if (error) {
        ring_stop(ring);
        ring_free(ring);
    }
    return error;
}

void ring_stop(struct ring *ring)
{
    if (ring->count == 0)
        return;
    switch_stream(ring, VIDIOC_STREAMOFF);
    for (int i = 0; i < ring->count; i++)
        if (ring->slots[i].data && !ring->slots[i].loan)
            munmap(ring->slots[i].data, ring->slots[i].size);
    request(ring, 0);
}

void ring_free(struct ring *ring)
{
    for (int i = 0; i < RING_BUFFERS; i++)
        if (ring->slots[i].loan)
            loan_release(ring->slots[i].loan);
    *ring = (struct ring){0};
}

int ring_take(struct ring *ring, struct v4l2_buffer *buffer)
{
    *buffer = buffer_at(ring, 0);
    const int error = node_ioctl(ring->fd, VIDIOC_DQBUF, buffer);
    if (error)
        return error;
    if (buffer->index >= (unsigned)ring->count)
        return EIO;
    ring->slots[buffer->index].is_queued = false;
    buffer->bytesused = MIN(buffer->bytesused, ring->slots[buffer->index].size);
    return 0;
}

/* An index keeps its address, so the driver pins those pages only once. */
int ring_refill(struct ring *ring)
{
    for (int i = 0; i < ring->count; i++) {
        struct ring_slot *slot = &ring->slots[i];
        if (slot->is_queued || is_lent(slot))
            continue;
        struct v4l2_buffer buffer = buffer_at(ring, i);
        if (slot->loan) {
            buffer.m.userptr = (uintptr_t)slot->data;
            buffer.length = slot->size;
        }
        const int error = node_ioctl(ring->fd, VIDIOC_QBUF, &buffer);
        if (error)
            return error;
        slot->is_queued = true;
    }
    return 0;
}

static bool can_spare_a_buffer(const struct ring *ring)
{
    int unlent = 0;
    for (int i = 0; i < ring->count; i++)
        unlent += !is_lent(&ring->slots[i]);
    return unlent > DRIVERS_RESERVE;
}

enum fill ring_frame(struct ring *ring, int index, const struct buffer_layout *layout,
                     camsieve_engine *engine, camsieve_frame **frame, struct fault *fault)
{
    const struct ring_slot *slot = &ring->slots[index];
    if (slot->loan && can_spare_a_buffer(ring)) {
        *frame = format_wrap(layout, slot->data, loan_release, slot->loan);
        if (!*frame)
            return fault_no_memory(fault);
        atomic_fetch_add(&slot->loan->owners, 1);
        return FILL_DONE;
    }

    const enum fill fill =
        fill_acquire(engine, layout->format, layout->width, layout->height, frame, fault);
    if (fill != FILL_DONE)
        return fill;
    for (int plane = 0; plane < camsieve_format_planes(layout->format); plane++)
        fill_copy(fill_plane(*frame, plane), slot->data + layout->offsets[plane],
                  (ptrdiff_t)layout->strides[plane]);
    camsieve_frame_set_colour(*frame, layout->matrix, layout->range);
    return FILL_DONE;
}
