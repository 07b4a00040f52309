/* Writes out all that lies in a device's buffers, as any program could that maps them.
 *
 *     buffers DEVICE >raw
 */
#include <err.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: buffers DEVICE");
    struct v4l2_requestbuffers request = {
        .count = VIDEO_MAX_FRAME, .type = V4L2_BUF_TYPE_VIDEO_CAPTURE, .memory = V4L2_MEMORY_MMAP};
    const int fd = open(argv[1], O_RDWR);
    if (fd < 0 || ioctl(fd, VIDIOC_REQBUFS, &request) != 0)
        err(1, "%s has no buffers", argv[1]);
    for (unsigned index = 0; index < request.count; index++) {
        struct v4l2_buffer buffer = {index, request.type, .memory = request.memory};
        if (ioctl(fd, VIDIOC_QUERYBUF, &buffer) != 0)
            err(1, "buffer %u", index);
        const void *data = mmap(NULL, buffer.length, PROT_READ, MAP_SHARED, fd, buffer.m.offset);
        if (data == MAP_FAILED || fwrite(data, buffer.length, 1, stdout) != 1)
            err(1, "buffer %u", index);
    }
    return 0;
}
