#include "v4l2/loopback.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/wait.h"
#include "v4l2/device_users.h"
#include "v4l2/loopback_buffers.h"
#include "v4l2/node.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define FLOW_WATCH_NS (250 * NS_PER_MS)
#define LOCK_PATIENCE_NS (250 * NS_PER_MS)
#define LOCK_RETRY_NS (5 * NS_PER_MS)
#define LOAD_COMMAND "sudo modprobe v4l2loopback exclusive_caps=1 card_label=camsieve"

/* ---- What a device is doing ---- */

/* The directions that it offers. With exclusive_caps=1, that is output until a producer starts and
 * capture from then on. */
static uint32_t directions(int fd)
{
    struct v4l2_capability about = {0};
    ioctl(fd, VIDIOC_QUERYCAP, &about);
    return about.device_caps & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_OUTPUT);
}

static bool has_picture(int fd)
{
    return ioctl(fd, VIDIOC_G_FMT, &(struct v4l2_format){.type = V4L2_BUF_TYPE_VIDEO_CAPTURE}) == 0;
}

static bool frames_flow(int fd)
{
    uint64_t before = loopback_buffer_stamps(fd);
    wait_until_ns(-1, clock_now_ns() + FLOW_WATCH_NS);
    return loopback_buffer_stamps(fd) != before;
}

/* The guardian of a run that has just been killed keeps the lock for a moment. */
static bool take_lock(int fd)
{
    const int64_t deadline_ns = clock_now_ns() + LOCK_PATIENCE_NS;
    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (clock_now_ns() >= deadline_ns)
            return false;
        wait_until_ns(-1, clock_now_ns() + LOCK_RETRY_NS);
    }
    return true;
}

/* From version 0.14 the driver tells, by refusing to stop another program's stream. Version 0.13
 * must not be asked: it would take the call for that program's own.
 *
 * Version 0.12 lets a second producer in, and mixes the frames of both, so it is for us to look.
 * A picture alone proves nothing: a reader or keep_format preserves it after its producer has gone.
 */
static bool is_fed(int fd, const struct stat *node)
{
    const bool is_camera_only = directions(fd) == V4L2_CAP_VIDEO_CAPTURE;
    if (!loopback_shows_buffers(fd))
        return ioctl(fd, VIDIOC_STREAMOFF, &(int){V4L2_BUF_TYPE_VIDEO_OUTPUT}) != 0 &&
               errno == EBUSY;
    return has_picture(fd) &&
           ((is_camera_only && device_users_find(node).count > 0) || frames_flow(fd));
}

static void find_producer(int fd, struct loopback *device)
{
    struct stat node = {0};
    fstat(fd, &node);
    device->is_in_use = !take_lock(fd) || is_fed(fd, &node);
    if (!device->is_in_use)
        return;
    struct device_users users = device_users_find(&node);
    if (users.count == 1)
        snprintf(device->producer, sizeof device->producer, "%s", users.list[0].name);
}

static int open_device(struct loopback *device)
{
    int fd = open(device->path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    device->error = fd < 0 ? errno : 0;
    if (fd >= 0)
        find_producer(fd, device);
    return fd;
}

/* ---- Finding devices ---- */

static bool identify(int number, struct loopback *device)
{
    char path[64];
    *device = (struct loopback){0};
    snprintf(device->path, sizeof device->path, "/dev/video%d", number);
    if (!node_number_is_virtual(number))
        return false;
    snprintf(path, sizeof path, "/sys/class/video4linux/video%d/name", number);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    if (fgets(device->name, sizeof device->name, file))
        device->name[strcspn(device->name, "\n")] = '\0';
    fclose(file);
    return true;
}

static int identify_all(struct loopback list[MAX_LOOPBACKS])
{
    int count = 0;
    for (int number = 0; number < MAX_NODES && count < MAX_LOOPBACKS; number++)
        count += identify(number, &list[count]);
    return count;
}

int loopback_list(struct loopback list[MAX_LOOPBACKS])
{
    int count = identify_all(list);
    for (int i = 0; i < count; i++) {
        int fd = open_device(&list[i]);
        if (fd >= 0)
            close(fd);
    }
    return count;
}

bool loopback_has_free(void)
{
    struct loopback list[MAX_LOOPBACKS];
    const int count = identify_all(list);
    bool has_free = false;
    for (int i = 0; i < count && !has_free; i++) {
        struct stat node;
        int fd = open(list[i].path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            continue;
        has_free = fstat(fd, &node) == 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && !is_fed(fd, &node);
        close(fd);
    }
    return has_free;
}

bool loopback_is_first_free(const char *name)
{
    return strcasecmp(name, "virtual") == 0;
}

bool loopback_is_named(const char *name)
{
    return loopback_is_first_free(name) || node_is_path(name);
}

static bool is_same_device(const char *path, const char *other_path)
{
    struct stat file, other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_rdev == other.st_rdev;
}

/* ---- Refusals ---- */

static void explain_absence(const char *name)
{
    if (access("/sys/module/v4l2loopback", F_OK) == 0) {
        message("%s: the v4l2loopback module has made no device; load it again:", name);
        message("    sudo modprobe -r v4l2loopback");
    } else {
        message(
            "%s: a virtual camera needs the v4l2loopback module, which is not loaded; on Debian "
            "and Ubuntu, run:",
            name);
        message("    sudo apt install v4l2loopback-dkms linux-headers-$(uname -r)");
    }
    message("    " LOAD_COMMAND);
    message("or use -o pipewire, which needs no module, for programs that read PipeWire's cameras");
}

static void explain_refusal(const struct loopback *device)
{
    if (device->is_in_use)
        message("%s: %s already feeds this virtual camera; stop it, or make more cameras with "
                "v4l2loopback's devices= option",
                device->path, *device->producer ? device->producer : "another program");
    else
        message("%s: cannot open the virtual camera: %s; %s", device->path, strerror(device->error),
                device->error == EACCES  ? "run `sudo usermod -aG video $USER` and log in again"
                : device->error == EBUSY ? "close some of the programs that have it open"
                                         : "in a container, pass the device in");
}

/* ---- Producing ---- */

static bool stream_on(int fd)
{
    return ioctl(fd, VIDIOC_STREAMON, &(int){V4L2_BUF_TYPE_VIDEO_OUTPUT}) == 0;
}

/* Version 0.12 takes a producer for gone only if it had called STREAMON. After one that had not,
 * such as FFmpeg, the device offers no direction and refuses every format. Calling STREAMON
 * on a second descriptor and closing that resets the device, although the call itself fails. */
static void revive(int fd, const struct loopback *device)
{
    int other_fd = directions(fd) ? -1 : open(device->path, O_RDWR | O_CLOEXEC);
    if (other_fd < 0)
        return;
    stream_on(other_fd);
    close(other_fd);
    directions(fd); /* the kernel learns of the change only from this query */
}

static int claim(struct loopback *device)
{
    int fd = open_device(device);
    if (fd >= 0 && device->is_in_use) {
        close(fd);
        return -1;
    }
    if (fd >= 0)
        revive(fd, device);
    return fd;
}

int loopback_claim(const char *name, struct loopback *device)
{
    struct loopback list[MAX_LOOPBACKS];
    int count = identify_all(list);
    const struct loopback *refused = NULL;
    for (int i = 0; i < count; i++) {
        if (!loopback_is_first_free(name) && !is_same_device(name, list[i].path))
            continue;
        int fd = claim(&list[i]);
        *device = list[i];
        if (fd >= 0)
            return fd;
        refused = refused ? refused : &list[i];
    }
    if (refused)
        explain_refusal(refused);
    else if (count == 0)
        explain_absence(name);
    else
        message("%s: %s; there is one at %s, and -o virtual finds it", name,
                access(name, F_OK) == 0 ? "this is not a virtual camera" : "no such virtual camera",
                list[0].path);
    return -1;
}

int loopback_start(int fd, struct v4l2_pix_format *format, struct rate rate)
{
    struct v4l2_format request = {V4L2_BUF_TYPE_VIDEO_OUTPUT, .fmt.pix = *format};
    struct v4l2_streamparm timing = {
        V4L2_BUF_TYPE_VIDEO_OUTPUT,
        .parm.output.timeperframe = {(uint32_t)rate.seconds, (uint32_t)rate.frames},
    };
    /* A device whose format is fixed may answer with that, or say that it is busy. */
    if ((ioctl(fd, VIDIOC_S_FMT, &request) != 0 && errno != EBUSY) ||
        ioctl(fd, VIDIOC_G_FMT, &request) != 0)
        return errno;
    *format = request.fmt.pix;
    ioctl(fd, VIDIOC_S_PARM, &timing);
    /* Version 0.12 needs this, as revive() explains. From 0.14 it is refused, and not needed. */
    stream_on(fd);
    return 0;
}

bool loopback_is_exclusive(int fd)
{
    return !(directions(fd) & V4L2_CAP_VIDEO_OUTPUT);
}
