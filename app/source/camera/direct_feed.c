/* A camera read through V4L2 itself. */
#include "source/camera/camera.h"
#include "source/camera/diagnose.h"
#include "source/camera/feed.h"
#include "v4l2/ring.h"
#include "v4l2/timing.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

struct direct_feed {
    struct feed feed;
    const struct source_config *config;
    const char *path;
    int fd;
    size_t buffer_bytes;
    struct buffer_layout layout; /* of raw frames */
    struct jpeg_pool *jpegs;     /* NULL for raw frames */
    struct ring ring;
    bool has_sequence;
    uint32_t last_sequence;
};

/* Defined here, since the direct feed holds more frames than any other. */
int camera_frames_held(int threads)
{
    /* And the frame being read: a copy, or a JPEG and its pixels. */
    return MAX(RING_BUFFERS, jpeg_pool_frames_held(JPEG_LIVE, threads)) + 2;
}

/* ---- Reading ---- */

static bool is_intact(const struct direct_feed *direct, const struct v4l2_buffer *buffer,
                      struct fault *fault)
{
    if (buffer->flags & V4L2_BUF_FLAG_ERROR)
        fault_set(fault, "the driver has flagged it");
    else if (buffer->bytesused < MAX(direct->layout.bytes, 1))
        fault_set(fault, "it is cut short");
    else
        return true;
    return false;
}

/* Take all that the driver has filled. 0 if there is an intact buffer among it, else errno. */
static int take_newest(struct direct_feed *direct, struct v4l2_buffer *newest,
                       struct feed_result *result)
{
    bool is_found = false;
    for (int taken = 0; taken < direct->ring.count; taken++) {
        struct v4l2_buffer buffer;
        const int error = ring_take(&direct->ring, &buffer);
        if (error == EAGAIN)
            break;
        if (error)
            return error;
        if (direct->has_sequence)
            result->lost += timing_frames_missed(direct->last_sequence, buffer.sequence);
        direct->has_sequence = true;
        direct->last_sequence = buffer.sequence;

        if (is_intact(direct, &buffer, &result->fault)) {
            result->lost += is_found;
            is_found = true;
            *newest = buffer;
        } else {
            result->lost++;
        }
    }
    return is_found ? 0 : EAGAIN;
}

/* Make a frame of the buffer, or hand it to the JPEG pool. False if capture cannot go on. */
static bool pass_on(struct direct_feed *direct, const struct v4l2_buffer *buffer,
                    struct feed_result *result)
{
    result->arrival_ns = clock_now_ns();
    result->captured_ns = timing_captured_ns(buffer, result->arrival_ns);
    if (direct->jpegs) {
        const uint8_t *data = direct->ring.slots[buffer->index].data;
        const struct jpeg_times times = {result->captured_ns, .arrival = result->arrival_ns};
        result->lost += !jpeg_pool_submit(direct->jpegs, data, buffer->bytesused, times,
                                          direct->feed.needs_proof);
        return true;
    }
    const enum fill fill = ring_frame(&direct->ring, (int)buffer->index, &direct->layout,
                                      direct->config->engine, &result->frame, &result->fault);
    result->lost += fill != FILL_DONE;
    return fill != FILL_FAILED;
}

static enum feed_event broken(int error, struct feed_result *result)
{
    camsieve_frame_release(result->frame);
    result->frame = NULL;
    fault_set(&result->fault, "%s", strerror(error));
    return FEED_BROKEN;
}

static enum feed_event direct_read(struct feed *feed, bool discards, struct feed_result *result)
{
    struct direct_feed *direct = (struct direct_feed *)feed;
    struct pollfd watched[] = {{direct->fd, POLLIN, 0},
                               {direct->config->stop_fd, POLLIN, 0},
                               {direct->jpegs ? jpeg_pool_ready_fd(direct->jpegs) : -1, POLLIN, 0}};
    poll(watched, 3, FEED_WAIT_MS);

    struct v4l2_buffer newest = {0};
    int error = watched[0].revents ? take_newest(direct, &newest, result) : EAGAIN;
    if (error == EAGAIN)
        error = watched[0].revents & (POLLERR | POLLHUP) ? EIO : 0;
    else if (!error && discards)
        result->lost++;
    else if (!error && !pass_on(direct, &newest, result))
        return FEED_FAILED;
    if (!error)
        error = ring_refill(&direct->ring);

    if (error)
        return broken(error, result);
    if (direct->jpegs)
        return feed_collect_jpegs(direct->jpegs, result);
    return result->frame ? FEED_FRAME : FEED_QUIET;
}

/* ---- Starting and stopping ---- */

static int start_ring(struct direct_feed *direct, enum v4l2_memory memory)
{
    direct->feed.method = memory == V4L2_MEMORY_USERPTR ? "userptr" : "mmap";
    return ring_start(&direct->ring, direct->fd, memory, direct->config->engine,
                      direct->buffer_bytes);
}

static bool direct_start(struct feed *feed, struct fault *fault)
{
    struct direct_feed *direct = (struct direct_feed *)feed;
    if (format_is_jpeg(feed->mode.fourcc)) {
        /* The driver asks for buffers of a raw frame's size, and a JPEG fills a tenth of that. So
         * its bytes are copied into a small frame of the pool. */
        direct->jpegs = feed_create_jpegs(direct->config, fault);
        if (!direct->jpegs)
            return false;
    } else if (start_ring(direct, V4L2_MEMORY_USERPTR) == 0) {
        return true;
    }
    const int error = start_ring(direct, V4L2_MEMORY_MMAP);
    if (error)
        diagnose_error(direct->path, error, fault);
    return !error;
}

static void direct_close(struct feed *feed)
{
    struct direct_feed *direct = (struct direct_feed *)feed;
    ring_stop(&direct->ring);
    if (direct->fd >= 0)
        close(direct->fd);
    ring_free(&direct->ring);
    jpeg_pool_destroy(direct->jpegs);
    free(direct);
}

/* ---- Agreeing on a mode. Each step returns 0 or errno, and ENOTSUP for an unreadable camera ----
 */

static int choose_mode(struct direct_feed *direct, const struct mode *wanted)
{
    struct v4l2_capability about = {0};
    const int error = node_ioctl(direct->fd, VIDIOC_QUERYCAP, &about);
    if (error || !(about.device_caps & V4L2_CAP_STREAMING))
        return error ? error : ENOTSUP;

    struct mode_list list;
    const bool is_complete = mode_enumerate(direct->fd, wanted, &list);
    const struct mode *best = mode_choose(&list, wanted);
    if (best)
        direct->feed.mode = *best;
    free(list.modes);
    return !is_complete ? ENOMEM : best ? 0 : ENOTSUP;
}

/* A driver grants what it likes, so all is read back. */
static int set_format(struct direct_feed *direct)
{
    struct mode *mode = &direct->feed.mode;
    struct v4l2_format format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    struct v4l2_pix_format *pixels = &format.fmt.pix;
    /* A camera that is in this mode already keeps the padding and colours that it was given. */
    if (node_ioctl(direct->fd, VIDIOC_G_FMT, &format) != 0 || pixels->pixelformat != mode->fourcc ||
        pixels->width != (unsigned)mode->width || pixels->height != (unsigned)mode->height)
        *pixels = (struct v4l2_pix_format){.width = mode->width,
                                           .height = mode->height,
                                           .pixelformat = mode->fourcc,
                                           .field = V4L2_FIELD_NONE};
    const int error = node_ioctl(direct->fd, VIDIOC_S_FMT, &format);
    if (error)
        return error;
    if (!format_is_jpeg(pixels->pixelformat) && !format_layout(pixels, &direct->layout))
        return ENOTSUP;
    *mode = (struct mode){pixels->pixelformat, (int)pixels->width, (int)pixels->height, mode->rate};
    direct->buffer_bytes = MAX(pixels->sizeimage, direct->layout.bytes);
    return 0;
}

/* A rate that cannot be set is no reason to give up. That of a virtual camera is its feeder's. */
static void set_rate(struct direct_feed *direct, bool is_virtual)
{
    struct rate *rate = &direct->feed.mode.rate;
    struct v4l2_streamparm stream = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    struct v4l2_fract *interval = &stream.parm.capture.timeperframe;
    *interval = (struct v4l2_fract){rate->seconds, rate->frames};
    if (rate->frames && !is_virtual)
        node_ioctl(direct->fd, VIDIOC_S_PARM, &stream);
    if (node_ioctl(direct->fd, VIDIOC_G_PARM, &stream) == 0)
        *rate = mode_rate(*interval);
}

struct feed *direct_feed_open(const struct source_config *config, const struct node *node,
                              const struct mode *wanted, bool *needs_videoio, struct fault *fault)
{
    static const struct feed_driver driver = {direct_start, direct_read, .close = direct_close};
    struct direct_feed *direct = malloc(sizeof *direct);
    if (!direct) {
        fault_no_memory(fault);
        return NULL;
    }
    *direct =
        (struct direct_feed){{.driver = &driver}, config, node->path, .fd = node_open(node->path)};
    int error = direct->fd < 0 ? errno : choose_mode(direct, wanted);
    if (!error)
        error = set_format(direct);
    if (!error) {
        set_rate(direct, node_is_virtual(node));
        return &direct->feed;
    }

    direct_close(&direct->feed);
    *needs_videoio = error == ENOTSUP;
    if (*needs_videoio)
        fault_set(fault, "it has no format that direct capture can read; try --capture auto");
    else
        diagnose_error(node->path, error, fault);
    return NULL;
}
