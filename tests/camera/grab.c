/* Takes frames from a camera in whatever format it is set to, and writes the first as grey or BGR.
 * It holds them all, more than the driver has buffers, and says how many were not copied.
 *
 *     grab DEVICE userptr|mmap >raw
 */
#include "v4l2/node.h"
#include "v4l2/ring.h"

#include <err.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = RING_BUFFERS + 2, PATIENCE_MS = 60000 };

static void write_picture(camsieve_engine *engine, camsieve_frame *frame)
{
    camsieve_chain *chain;
    camsieve_frame *result;
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    if (camsieve_chain_parse("none", &chain, NULL) ||
        camsieve_run(engine, chain, frame, &output, 1, &result))
        errx(1, "%s", camsieve_last_error());
    const struct plane plane = fill_plane(result, 0);
    for (int y = 0; y < plane.rows; y++)
        fwrite(plane.data + y * plane.stride, plane.sample_bytes, plane.columns, stdout);
    camsieve_frame_release(result);
    camsieve_chain_release(chain);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: grab DEVICE userptr|mmap");
    const enum v4l2_memory memory =
        strcmp(argv[2], "mmap") ? V4L2_MEMORY_USERPTR : V4L2_MEMORY_MMAP;
    const int fd = node_open(argv[1]);
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    struct buffer_layout layout;
    struct ring ring;
    camsieve_engine *engine;
    if (node_ioctl(fd, VIDIOC_G_FMT, &format) || !format_layout(&format.fmt.pix, &layout) ||
        camsieve_engine_create(NULL, &engine) ||
        ring_start(&ring, fd, memory, engine, format.fmt.pix.sizeimage))
        errx(1, "cannot stream from %s", argv[1]);

    camsieve_frame *frames[FRAMES];
    int in_place = 0;
    for (int i = 0; i < FRAMES; i++) {
        struct v4l2_buffer buffer;
        struct fault fault;
        poll(&(struct pollfd){fd, POLLIN, 0}, 1, PATIENCE_MS);
        if (ring_take(&ring, &buffer) ||
            ring_frame(&ring, (int)buffer.index, &layout, engine, &frames[i], &fault) !=
                FILL_DONE ||
            ring_refill(&ring))
            errx(1, "frame %d did not come", i);
        in_place += camsieve_frame_plane(frames[i], 0) == ring.slots[buffer.index].data;
    }
    ring_stop(&ring);
    ring_free(&ring);

    /* The first may be the driver's own buffer, and has outlived the stream. */
    write_picture(engine, frames[0]);
    fprintf(stderr, "%d in place\n", in_place);
    for (int i = 0; i < FRAMES; i++)
        camsieve_frame_release(frames[i]);
    camsieve_engine_destroy(engine);
    return 0;
}
