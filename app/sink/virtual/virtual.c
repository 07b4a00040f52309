/* A virtual camera. Readers give up on one that falls silent, so whenever no new result comes, the
 * last one is sent again.
 */
#include "sink/virtual/virtual.h"
#include "base/clock.h"
#include "base/message.h"
#include "sink/virtual/packer.h"
#include "v4l2/loopback.h"
#include "v4l2/readers.h"

#include <errno.h>
#include <libavutil/avutil.h>
#include <string.h>
#include <unistd.h>

#define SHORTEST_REPEAT_NS (NS_PER_S / 60)
#define LONGEST_REPEAT_NS (NS_PER_S / 5)

/* Frame periods before the first repeat: a camera in dim light is late by one. */
enum { PATIENCE_PERIODS = 3 };

struct virtual_camera {
    struct sink sink;
    struct loopback device;
    int fd;
    struct packer packer;
    struct readers *readers; /* only on demand */
    bool shows_placeholder;
};

static bool fail(const struct virtual_camera *camera, const char *action, const char *cause)
{
    message_on_screen("%s: cannot %s: %s; close the programs that have this virtual camera open, "
                      "and start again",
                      camera->device.path, action, cause);
    return false;
}

static bool virtual_open(struct sink *sink)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    camera->fd = loopback_claim(sink->config->target.path, &camera->device);
    if (camera->fd < 0 || !sink->config->placeholder)
        return camera->fd >= 0;
    *sink->config->is_unread = true;
    int error = readers_watch(camera->fd, camera->device.path, &camera->readers);
    if (!error)
        return true;
    message("%s: cannot watch for readers: %s; run without --on-demand", camera->device.path,
            strerror(error));
    close(camera->fd);
    return false;
}

static void announce(const struct virtual_camera *camera, const struct v4l2_pix_format *asked,
                     const struct v4l2_pix_format *granted)
{
    const struct loopback *device = &camera->device;
    message("virtual camera: %s, \"%s\", %ux%u %s", device->path, device->name, granted->width,
            granted->height, av_fourcc2str(granted->pixelformat));
    if (granted->width != asked->width || granted->height != asked->height)
        message("%s: the picture is fitted to that size, since the device did not take %ux%u; it "
                "keeps its size while any program has it open",
                device->path, asked->width, asked->height);
    if (!loopback_is_exclusive(camera->fd))
        message("%s: Chrome will not list this camera; load v4l2loopback with exclusive_caps=1",
                device->path);
}

static bool pack(struct virtual_camera *camera, const camsieve_frame *frame)
{
    camera->shows_placeholder = frame == camera->sink.config->placeholder;
    return packer_pack(&camera->packer, frame) || fail(camera, "convert a frame", "out of memory");
}

/* One write is one frame, so the rest of a short one must not follow it. */
static bool send_packed(struct virtual_camera *camera, int periods_to_repeat)
{
    struct rate rate = camera->sink.config->rate;
    int64_t wait_ns = NS_PER_S * rate.seconds / rate.frames * periods_to_repeat;
    camera->sink.idle_ns = av_clip64(wait_ns, SHORTEST_REPEAT_NS, LONGEST_REPEAT_NS);
    if (camera->readers)
        *camera->sink.config->is_unread = !readers_are_present(camera->readers);
    return write(camera->fd, camera->packer.bytes, camera->packer.size) >= 0 || errno == EAGAIN ||
           errno == EINTR || fail(camera, "send a frame", strerror(errno));
}

static bool start(struct virtual_camera *camera, const camsieve_frame *first)
{
    int width = camsieve_frame_width(first), height = camsieve_frame_height(first);
    struct v4l2_pix_format asked = packer_preferred_format(width, height), granted = asked;
    int error = loopback_start(camera->fd, &granted, camera->sink.config->rate);
    if (error)
        return fail(camera, "set the format", strerror(error));
    const char *problem = packer_open(&camera->packer, &granted, width, height);
    if (problem) {
        message(
            "%s: it is fixed to %ux%u %s, and %s; close the programs that have it open, and run "
            "`v4l2-ctl -d %s -c keep_format=0`",
            camera->device.path, granted.width, granted.height, av_fourcc2str(granted.pixelformat),
            problem, camera->device.path);
        return false;
    }
    if (!pack(camera, first) || !send_packed(camera, PATIENCE_PERIODS))
        return false;
    announce(camera, &asked, &granted);
    return true;
}

static bool virtual_write(struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    (void)time_ns; /* the driver stamps each frame as it gets it */
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    if (!camera->packer.bytes)
        return start(camera, frame);
    return pack(camera, frame) && send_packed(camera, PATIENCE_PERIODS);
}

static bool virtual_idle(struct sink *sink)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    bool is_unread = camera->readers && *sink->config->is_unread;
    /* The next program to read the virtual camera must not see what the last one saw. */
    if (is_unread && !camera->shows_placeholder && !pack(camera, sink->config->placeholder))
        return false;
    return send_packed(camera, is_unread ? PATIENCE_PERIODS : 1);
}

static bool virtual_finish(struct sink *sink)
{
    struct virtual_camera *camera = (struct virtual_camera *)sink;
    readers_free(camera->readers);
    packer_free(&camera->packer);
    close(camera->fd);
    return true;
}

const struct sink_driver virtual_sink = {
    .claims = loopback_is_named,
    .size = sizeof(struct virtual_camera),
    .is_device = true,
    .open = virtual_open,
    .write = virtual_write,
    .idle = virtual_idle,
    .finish = virtual_finish,
};
