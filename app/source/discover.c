#include "source/discover.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { V4L2_MAJOR = 81, MAX_NODES = 256 };

/* What a device says of itself. */
struct node {
    int error; /* errno from opening it, or 0 */
    struct v4l2_capability about;
    bool has_colour;
};

static bool is_grey_format(uint32_t fourcc)
{
    return fourcc == V4L2_PIX_FMT_GREY || fourcc == V4L2_PIX_FMT_Y10 ||
           fourcc == V4L2_PIX_FMT_Y12 || fourcc == V4L2_PIX_FMT_Y16 || fourcc == V4L2_PIX_FMT_Z16;
}

static int open_node(const char *path)
{
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static struct node describe(const char *path)
{
    struct node node = {0};
    const int fd = open_node(path);
    if (fd < 0 || ioctl(fd, VIDIOC_QUERYCAP, &node.about) != 0)
        node.error = errno;
    struct v4l2_fmtdesc format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; !node.error && ioctl(fd, VIDIOC_ENUM_FMT, &format) == 0; format.index++)
        node.has_colour |= !is_grey_format(format.pixelformat);
    if (fd >= 0)
        close(fd);
    return node;
}

/* `capabilities` covers every node of the device; only `device_caps` speaks of this one. */
static bool captures(const struct node *node)
{
    return node->about.device_caps & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE);
}

static bool is_virtual(const struct node *node)
{
    return strcmp((const char *)node->about.driver, "v4l2 loopback") == 0;
}

static struct node describe_number(int number, char path[CAMERA_PATH_BYTES])
{
    snprintf(path, CAMERA_PATH_BYTES, "/dev/video%d", number);
    return describe(path);
}

bool camera_named(const char *input, char path[CAMERA_PATH_BYTES])
{
    if (input[0] && !input[strspn(input, "0123456789")]) {
        snprintf(path, CAMERA_PATH_BYTES, "/dev/video%lu", strtoul(input, NULL, 10));
        return true;
    }
    snprintf(path, CAMERA_PATH_BYTES, "%s", input);
    struct stat status;
    if (stat(input, &status) == 0)
        return S_ISCHR(status.st_mode) && major(status.st_rdev) == V4L2_MAJOR;
    return strstr(input, "/dev/video") == input || strstr(input, "/dev/v4l/") == input;
}

static int merit(const struct node *node)
{
    const uint32_t converts =
        V4L2_CAP_VIDEO_M2M | V4L2_CAP_VIDEO_M2M_MPLANE | V4L2_CAP_VIDEO_OUTPUT;
    if (node->error == EACCES)
        return 1;
    if (!captures(node) || is_virtual(node) || node->about.device_caps & converts)
        return 0;
    return node->has_colour ? 3 : 2;
}

bool camera_find_first(char path[CAMERA_PATH_BYTES])
{
    int best_merit = 0;
    for (int number = 0; number < MAX_NODES && best_merit < 3; number++) {
        char candidate[CAMERA_PATH_BYTES];
        const struct node node = describe_number(number, candidate);
        if (merit(&node) > best_merit) {
            best_merit = merit(&node);
            memcpy(path, candidate, CAMERA_PATH_BYTES);
        }
    }
    return best_merit > 0;
}

static void explain_error(int error, struct fault *fault)
{
    char other[CAMERA_PATH_BYTES];
    if (error == EACCES)
        fault_set(fault, "%s; run `sudo usermod -aG video $USER` and log in again",
                  strerror(error));
    else if (camera_find_first(other))
        fault_set(fault, "%s; there is a camera at %.32s", strerror(error), other);
    else
        fault_set(fault, "%s; plug a camera in, or try --demo", strerror(error));
}

static void explain_wrong_node(const struct node *wrong, struct fault *fault)
{
    const char *kind = wrong->about.device_caps & V4L2_CAP_META_CAPTURE
                           ? "it is a camera's metadata node"
                           : "it does not capture video";
    for (int number = 0; number < MAX_NODES; number++) {
        char path[CAMERA_PATH_BYTES];
        const struct node node = describe_number(number, path);
        if (captures(&node) && !memcmp(node.about.bus_info, wrong->about.bus_info, 32)) {
            fault_set(fault, "%s; its pictures come from %.32s", kind, path);
            return;
        }
    }
    fault_set(fault, "%s; %s", kind,
              is_virtual(wrong) ? "start the program that feeds this virtual camera"
                                : "try another /dev/video number");
}

/* Asking for no buffers changes nothing, and is refused while another program has some. */
static bool is_busy(const char *path)
{
    struct v4l2_requestbuffers none = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                       .memory = V4L2_MEMORY_MMAP};
    const int fd = open_node(path);
    const bool busy = fd >= 0 && ioctl(fd, VIDIOC_REQBUFS, &none) != 0 && errno == EBUSY;
    if (fd >= 0)
        close(fd);
    return busy;
}

bool camera_check(const char *path, char name[CAMERA_NAME_BYTES], struct fault *fault)
{
    const struct node node = describe(path);
    snprintf(name, CAMERA_NAME_BYTES, "%.32s", (const char *)node.about.card);
    if (node.error)
        explain_error(node.error, fault);
    else if (!captures(&node))
        explain_wrong_node(&node, fault);
    else if (!is_virtual(&node) && is_busy(path))
        fault_set(fault, "it is busy; close the program that uses it, which `fuser -v` can name");
    else
        return true;
    return false;
}
