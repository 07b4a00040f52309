#include "v4l2/loopback_buffers.h"

#include <linux/videodev2.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

static bool query(int fd, uint32_t index, struct v4l2_buffer *buffer)
{
    *buffer = (struct v4l2_buffer){index, V4L2_BUF_TYPE_VIDEO_OUTPUT, .memory = V4L2_MEMORY_MMAP};
    return index < VIDEO_MAX_FRAME && ioctl(fd, VIDIOC_QUERYBUF, buffer) == 0;
}

bool loopback_shows_buffers(int fd)
{
    struct v4l2_buffer buffer;
    return query(fd, 0, &buffer);
}

uint64_t loopback_buffer_stamps(int fd)
{
    uint64_t sum = 0;
    struct v4l2_buffer buffer;
    for (uint32_t index = 0; query(fd, index, &buffer); index++)
        sum += (uint64_t)buffer.timestamp.tv_sec + (uint64_t)buffer.timestamp.tv_usec;
    return sum;
}

static void overwrite(int fd, const struct v4l2_buffer *buffer, const void *frame, size_t size)
{
    char *data =
        mmap(NULL, buffer->length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, buffer->m.offset);
    if (data == MAP_FAILED)
        return;
    size = MIN(size, buffer->length);
    memcpy(data, frame, size);
    memset(data + size, 0, buffer->length - size);
    munmap(data, buffer->length);
}

/* write() gives the buffers their length in turn, and wakes the reader. But it leaves the end of a
 * longer JPEG, and passes over the buffers beyond the number that a reader has asked for. */
void loopback_fill_buffers(int fd, const void *frame, size_t size)
{
    struct v4l2_buffer buffer;
    for (uint32_t index = 0; query(fd, index, &buffer); index++)
        if (write(fd, frame, size) < 0)
            break;
    for (uint32_t index = 0; query(fd, index, &buffer); index++)
        overwrite(fd, &buffer, frame, size);
}
