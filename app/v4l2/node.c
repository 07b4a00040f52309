#include "v4l2/node.h"

#include "v4l2/format.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { V4L2_MAJOR = 81 };

enum suitability { NO_CAMERA, FORBIDDEN, INFRARED, COLOUR };

int node_open(const char *path)
{
    return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

int node_ioctl(int fd, unsigned long request, void *argument)
{
    while (ioctl(fd, request, argument) != 0)
        if (errno != EINTR)
            return errno;
    return 0;
}

static bool offers_colour(int fd)
{
    struct v4l2_fmtdesc format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; node_ioctl(fd, VIDIOC_ENUM_FMT, &format) == 0; format.index++)
        if (!format_is_grey(format.pixelformat))
            return true;
    return false;
}

/* Some laptops' infrared sensors pack their grey as YUYV, and only the name gives them away. */
static bool is_named_infrared(const char *name)
{
    return strstr(name, " IR ") || strncmp(name, "IR ", 3) == 0 || strcasestr(name, "infrared");
}

void node_describe(const char *path, struct node *node)
{
    *node = (struct node){0};
    snprintf(node->path, sizeof node->path, "%s", path);
    const int fd = node_open(path);
    if (fd < 0) {
        node->error = errno;
        return;
    }
    struct v4l2_capability about = {0};
    node->error = node_ioctl(fd, VIDIOC_QUERYCAP, &about);
    memcpy(node->name, about.card, sizeof about.card);
    /* Some names end in blanks, which nobody would type. */
    for (size_t length = strlen(node->name); length && node->name[length - 1] == ' '; length--)
        node->name[length - 1] = '\0';
    memcpy(node->driver, about.driver, sizeof about.driver);
    memcpy(node->bus, about.bus_info, sizeof about.bus_info);
    /* `capabilities` covers every node of the device. */
    node->abilities = about.device_caps;
    node->is_infrared = is_named_infrared(node->name) || !offers_colour(fd);
    close(fd);
}

static bool is_number(const char *text)
{
    return text[0] && !text[strspn(text, "0123456789")];
}

int node_numbers(int numbers[MAX_NODES])
{
    int count = 0;
    for (int number = 0; number < MAX_NODES; number++) {
        char path[PATH_MAX];
        node_path(number, path);
        if (access(path, F_OK) == 0)
            numbers[count++] = number;
    }
    return count;
}

void node_path(int number, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "/dev/video%d", number);
}

bool node_is_path(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISCHR(status.st_mode) && major(status.st_rdev) == V4L2_MAJOR;
    return av_strstart(path, "/dev/video", NULL) || av_strstart(path, "/dev/v4l/", NULL);
}

bool node_named(const char *input, char path[PATH_MAX])
{
    if (is_number(input)) {
        snprintf(path, PATH_MAX, "/dev/video%lu", strtoul(input, NULL, 10));
        return true;
    }
    snprintf(path, PATH_MAX, "%s", input);
    return node_is_path(input);
}

bool node_captures(const struct node *node)
{
    return node->abilities & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_CAPTURE_MPLANE);
}

bool node_is_virtual(const struct node *node)
{
    return strcmp(node->driver, "v4l2 loopback") == 0;
}

/* Only v4l2loopback has this attribute. */
bool node_number_is_virtual(int number)
{
    char path[64];
    snprintf(path, sizeof path, "/sys/class/video4linux/video%d/max_openers", number);
    return access(path, F_OK) == 0;
}

bool node_is_real_camera(const struct node *node)
{
    const __u32 converts = V4L2_CAP_VIDEO_M2M | V4L2_CAP_VIDEO_M2M_MPLANE | V4L2_CAP_VIDEO_OUTPUT;
    /* A media controller's node, such as a laptop's raw sensor, streams only after libcamera has
     * set it up. */
    return node_captures(node) && !node_is_virtual(node) &&
           !(node->abilities & (converts | V4L2_CAP_IO_MC));
}

static enum suitability suitability_of(const struct node *node)
{
    if (node->error == EACCES)
        return FORBIDDEN;
    if (!node_is_real_camera(node))
        return NO_CAMERA;
    return node->is_infrared ? INFRARED : COLOUR;
}

bool node_find_first(char path[PATH_MAX])
{
    int numbers[MAX_NODES];
    enum suitability best = NO_CAMERA;
    for (int i = 0, count = node_numbers(numbers); i < count && best != COLOUR; i++) {
        char candidate[PATH_MAX];
        struct node node;
        if (node_number_is_virtual(numbers[i]))
            continue;
        node_path(numbers[i], candidate);
        node_describe(candidate, &node);
        if (suitability_of(&node) > best) {
            best = suitability_of(&node);
            memcpy(path, candidate, PATH_MAX);
        }
    }
    return best != NO_CAMERA;
}
