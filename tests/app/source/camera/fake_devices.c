/* What /dev, sysfs and ioctl() tell of the fake cameras. Every other path is the machine's own. */
#include "fake.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <limits.h>
#include <linux/videodev2.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* No real camera has such a minor number, so no real program seems to hold a fake one. */
enum { V4L2_MAJOR = 81, FIRST_MINOR = 1000, MAX_DESCRIPTORS = 1024 };

#define DEVICE_PREFIX "/dev/video"
#define CLASS_PREFIX "/sys/class/video4linux/video"
#define SYSFS_PREFIX "/sys/dev/char/81:"

static struct fake_camera *plugged[FAKE_NUMBERS];
static struct fake_camera *opened[MAX_DESCRIPTORS];

void fake_plug(struct fake_camera *camera, int number)
{
    static int instances;
    if (plugged[camera->number] == camera)
        plugged[camera->number] = NULL;
    plugged[number] = camera;
    camera->number = number;
    camera->instance = ++instances;
    camera->gone_ns = INT64_MAX;
    camera->brightness = 128;
    camera->gain = 0;
    camera->gain_is_automatic = 1;
}

void fake_unplug(struct fake_camera *camera, int delay_ms)
{
    camera->gone_ns = fake_time.now_ns + delay_ms * NS_PER_MS;
}

void fake_unplug_all(void)
{
    memset(plugged, 0, sizeof plugged);
}

static struct fake_camera *camera_numbered(long number)
{
    struct fake_camera *camera = number >= 0 && number < FAKE_NUMBERS ? plugged[number] : NULL;
    if (camera && fake_time.now_ns < camera->gone_ns)
        return camera;
    errno = ENOENT;
    return NULL;
}

static bool is_device(const char *path)
{
    return av_strstart(path, DEVICE_PREFIX, NULL);
}

struct fake_camera *fake_camera_at(const char *path)
{
    return camera_numbered(strtol(path + strlen(DEVICE_PREFIX), NULL, 10));
}

/* ---- /dev ---- */

FAKE(access);
int __wrap_access(const char *path, int mode)
{
    const char *number;
    if (av_strstart(path, CLASS_PREFIX, &number)) { /* an attribute of v4l2loopback's */
        const struct fake_camera *camera = camera_numbered(strtol(number, NULL, 10));
        return camera && camera->is_virtual ? 0 : -1;
    }
    if (!is_device(path))
        return __real_access(path, mode);
    return fake_camera_at(path) ? 0 : -1;
}

FAKE(stat);
int __wrap_stat(const char *path, struct stat *status)
{
    if (!is_device(path))
        return __real_stat(path, status);
    const struct fake_camera *camera = fake_camera_at(path);
    if (!camera)
        return -1;
    *status = (struct stat){.st_mode = S_IFCHR,
                            .st_ino = camera->instance,
                            .st_rdev = makedev(V4L2_MAJOR, FIRST_MINOR + camera->number)};
    return 0;
}

/* These tests create no file, so there is never a mode to pass on. */
FAKE(open);
int __wrap_open(const char *path, int flags, ...)
{
    if (!is_device(path))
        return __real_open(path, flags);
    struct fake_camera *camera = fake_camera_at(path);
    if (camera)
        camera->opens++;
    if (camera && camera->open_error)
        errno = camera->open_error;
    if (!camera || camera->open_error)
        return -1;
    const int fd = __real_open("/dev/null", flags);
    if (fd < 0 || fd >= MAX_DESCRIPTORS)
        abort();
    opened[fd] = camera;
    return fd;
}

/* ---- sysfs ---- */

/* The camera whose folder the path is in, and the rest of the path. */
static const struct fake_camera *camera_in_sysfs(const char *path, char **rest)
{
    return camera_numbered(strtol(path + strlen(SYSFS_PREFIX), rest, 10) - FIRST_MINOR);
}

FAKE(fopen);
FILE *__wrap_fopen(const char *path, const char *mode)
{
    if (!av_strstart(path, SYSFS_PREFIX, NULL))
        return __real_fopen(path, mode);
    static char value[128];
    char *attribute;
    const struct fake_camera *camera = camera_in_sysfs(path, &attribute);
    if (camera && !strcmp(attribute, "/name"))
        snprintf(value, sizeof value, "%s\n", camera->name);
    else if (camera && !strcmp(attribute, "/device/../idProduct"))
        snprintf(value, sizeof value, "%04x\n", camera->model);
    else if (camera && camera->serial && !strcmp(attribute, "/device/../serial"))
        snprintf(value, sizeof value, "%s\n", camera->serial);
    else
        return NULL;
    return fmemopen(value, strlen(value), "r");
}

FAKE(realpath);
char *__wrap_realpath(const char *path, char *resolved)
{
    if (is_device(path)) {
        av_strlcpy(resolved, path, PATH_MAX);
        return fake_camera_at(path) ? resolved : NULL;
    }
    if (!av_strstart(path, SYSFS_PREFIX, NULL))
        return __real_realpath(path, resolved);
    const struct fake_camera *camera = camera_in_sysfs(path, NULL);
    if (camera)
        snprintf(resolved, PATH_MAX, "/sys/devices/usb1/1-%d", camera->port);
    return camera ? resolved : NULL;
}

/* What _FORTIFY_SOURCE makes of realpath(). NOLINTBEGIN(bugprone-reserved-identifier) */
char *__wrap___realpath_chk(const char *path, char *resolved, size_t size);
char *__wrap___realpath_chk(const char *path, char *resolved, size_t size)
{
    return __wrap_realpath(path, resolved);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- The driver. Each of these returns 0 or errno ---- */

static int describe(const struct fake_camera *camera, struct v4l2_capability *about)
{
    av_strlcpy((char *)about->card, camera->name, sizeof about->card);
    av_strlcpy((char *)about->driver, camera->is_virtual ? "v4l2 loopback" : "uvcvideo",
               sizeof about->driver);
    about->device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    return 0;
}

static int list_format(const struct fake_camera *camera, struct v4l2_fmtdesc *format)
{
    format->pixelformat = camera->is_grey ? V4L2_PIX_FMT_GREY : V4L2_PIX_FMT_YUYV;
    return format->index == 0 ? 0 : EINVAL;
}

static int list_size(struct v4l2_frmsizeenum *size)
{
    size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size->discrete = (struct v4l2_frmsize_discrete){320 << !!size->index, 240 << !!size->index};
    return size->index < 2 ? 0 : EINVAL;
}

static int list_rate(const struct fake_camera *camera, struct v4l2_frmivalenum *rate)
{
    rate->type = V4L2_FRMIVAL_TYPE_DISCRETE;
    rate->discrete = (struct v4l2_fract){camera->rate.seconds, camera->rate.frames};
    return rate->index == 0 && camera->rate.frames ? 0 : EINVAL;
}

static int list_gain_control(const struct fake_camera *camera, struct v4l2_query_ext_ctrl *about)
{
    const struct v4l2_query_ext_ctrl controls[] = {
        {V4L2_CID_BRIGHTNESS, V4L2_CTRL_TYPE_INTEGER, "Brightness", .maximum = 255, .step = 1},
        {V4L2_CID_DO_WHITE_BALANCE, V4L2_CTRL_TYPE_BUTTON, "Reset",
         .flags = V4L2_CTRL_FLAG_WRITE_ONLY},
        {V4L2_CID_AUTOGAIN, V4L2_CTRL_TYPE_BOOLEAN, "Gain, Automatic", .maximum = 1,
         .default_value = 1},
        {V4L2_CID_GAIN, V4L2_CTRL_TYPE_INTEGER, "Gain", .maximum = 100, .step = 10,
         .flags = camera->gain_is_automatic ? V4L2_CTRL_FLAG_INACTIVE : 0},
    };
    for (int i = 0; i < 4 && about->id & V4L2_CTRL_FLAG_NEXT_CTRL; i++) {
        if (controls[i].id > (about->id & ~V4L2_CTRL_FLAG_NEXT_CTRL)) {
            *about = controls[i];
            return 0;
        }
    }
    return EINVAL;
}

static int list_control(const struct fake_camera *camera, struct v4l2_query_ext_ctrl *about)
{
    const struct v4l2_query_ext_ctrl controls[] = {
        {V4L2_CID_BRIGHTNESS, V4L2_CTRL_TYPE_INTEGER, "Brightness", .maximum = 255, .step = 1},
        {.id = V4L2_CID_CONTRAST},
        {camera->later_id, V4L2_CTRL_TYPE_INTEGER, "Later", .maximum = 255, .step = 1},
    };
    const uint32_t id = about->id & ~V4L2_CTRL_FLAG_NEXT_CTRL;
    for (int i = 0; i < (camera->contrast_error ? 3 : camera->has_brightness); i++) {
        if (id == about->id ? controls[i].id != id : controls[i].id <= id)
            continue;
        if (controls[i].id == V4L2_CID_CONTRAST)
            return camera->contrast_error;
        *about = controls[i];
        return 0;
    }
    return EINVAL;
}

static int *value_of(struct fake_camera *camera, uint32_t id)
{
    switch (id) {
    case V4L2_CID_BRIGHTNESS:
        return &camera->brightness;
    case V4L2_CID_AUTOGAIN:
        return &camera->gain_is_automatic;
    case V4L2_CID_GAIN:
        return &camera->gain;
    default:
        return &camera->later;
    }
}

static int get_control(struct fake_camera *camera, struct v4l2_ext_control *control)
{
    control->value = *value_of(camera, control->id);
    return control->id == V4L2_CID_DO_WHITE_BALANCE ? EACCES : 0;
}

static int set_control(struct fake_camera *camera, struct v4l2_ext_control *control)
{
    if (control->id == V4L2_CID_GAIN && camera->gain_is_automatic)
        return EACCES;
    if (control->id == V4L2_CID_GAIN)
        control->value -= control->value % 10;
    camera->resets += control->id == V4L2_CID_DO_WHITE_BALANCE;
    *value_of(camera, control->id) = control->value;
    return 0;
}

static int answer(struct fake_camera *camera, unsigned long request, void *argument)
{
    switch (request) {
    case VIDIOC_QUERYCAP:
        return describe(camera, argument);
    case VIDIOC_ENUM_FMT:
        return list_format(camera, argument);
    case VIDIOC_ENUM_FRAMESIZES:
        return list_size(argument);
    case VIDIOC_ENUM_FRAMEINTERVALS:
        return list_rate(camera, argument);
    case VIDIOC_REQBUFS:
        return camera->is_busy ? EBUSY : 0;
    case VIDIOC_QUERY_EXT_CTRL:
        return (camera->has_gain ? list_gain_control : list_control)(camera, argument);
    case VIDIOC_G_EXT_CTRLS:
        return get_control(camera, ((struct v4l2_ext_controls *)argument)->controls);
    case VIDIOC_S_EXT_CTRLS:
        return set_control(camera, ((struct v4l2_ext_controls *)argument)->controls);
    default:
        return ENOTTY;
    }
}

/* These tests control no device but a camera. */
FAKE(ioctl);
int __wrap_ioctl(int fd, unsigned long request, ...)
{
    va_list arguments;
    va_start(arguments, request);
    errno = answer(opened[fd], request, va_arg(arguments, void *));
    va_end(arguments);
    return errno ? -1 : 0;
}
