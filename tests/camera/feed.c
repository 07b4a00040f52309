/* Writes one raw frame to a v4l2loopback device ten times a second, until it is killed.
 *
 *     feed DEVICE FOURCC WIDTH HEIGHT FILE
 */
#include <err.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static char frame[1 << 20];
    if (argc != 6)
        errx(2, "usage: feed DEVICE FOURCC WIDTH HEIGHT FILE");
    char name[5];
    snprintf(name, sizeof name, "%-4.4s", argv[2]);
    struct v4l2_format format = {
        V4L2_BUF_TYPE_VIDEO_OUTPUT,
        .fmt.pix = {.width = atoi(argv[3]),
                    .height = atoi(argv[4]),
                    .pixelformat = v4l2_fourcc(name[0], name[1], name[2], name[3])},
    };
    const int device = open(argv[1], O_RDWR), file = open(argv[5], O_RDONLY);
    const ssize_t size = read(file, frame, sizeof frame);
    if (size > 0 && ioctl(device, VIDIOC_S_FMT, &format) == 0)
        while (write(device, frame, size) > 0)
            usleep(100000);
    err(1, "cannot feed %s", argv[1]);
}
