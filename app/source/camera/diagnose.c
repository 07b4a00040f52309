#include "source/camera/diagnose.h"

#include "v4l2/device_users.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A program that only shows the camera's settings has it open too: prefer those that stream. */
static void list_users(const char *path, char *list, size_t size)
{
    struct stat device;
    if (stat(path, &device) != 0)
        return;
    const struct device_users users = device_users_find(&device);
    for (int must_stream = 1; must_stream >= 0 && !list[0]; must_stream--) {
        for (int i = 0; i < users.count; i++) {
            const struct device_user *user = &users.list[i];
            if (!must_stream || device_user_has_mapped(user, &device))
                av_strlcatf(list, size, "%s%s (process %d)", list[0] ? ", " : "", user->name,
                            user->pid);
        }
    }
}

static void explain_busy(const char *path, struct fault *fault)
{
    char users[128] = "";
    list_users(path, users, sizeof users);
    if (users[0])
        fault_set(fault, "it is busy, held by %s; close that program or turn its video off", users);
    else
        fault_set(
            fault,
            "it is busy; close the program that uses it, which `sudo fuser -v %.64s` can name",
            path);
}

static void explain_absence(int error, struct fault *fault)
{
    char other[PATH_MAX];
    if (node_find_first(other))
        fault_set(fault, "%s; there is a camera at %.32s", strerror(error), other);
    else
        fault_set(fault, "%s; plug a camera in, or try --demo", strerror(error));
}

void diagnose_error(const char *path, int error, struct fault *fault)
{
    switch (error) {
    case EBUSY:
        explain_busy(path, fault);
        break;
    case EACCES:
        fault_set(fault, "%s; run `sudo usermod -aG video $USER` and log in again",
                  strerror(error));
        break;
    case ENOENT:
    case ENODEV:
    case ENXIO:
        explain_absence(error, fault);
        break;
    case ENOSPC:
        fault_set(fault, "USB has no bandwidth left for it; try a smaller -s, or another port");
        break;
    default:
        fault_set(fault, "%s; plug it in again, or try another -s", strerror(error));
    }
}

static void explain_wrong_node(const struct node *wrong, struct fault *fault)
{
    const char *kind = wrong->abilities & V4L2_CAP_META_CAPTURE ? "it is a camera's metadata node"
                                                                : "it does not capture video";
    /* A laptop's colour and infrared sensors share a bus address: take the nearest node before. */
    char device[PATH_MAX] = "", partner[PATH_MAX] = "";
    int numbers[MAX_NODES];
    const bool is_resolved = realpath(wrong->path, device);
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        char path[PATH_MAX];
        struct node node;
        node_path(numbers[i], path);
        if (partner[0] && is_resolved && strverscmp(path, device) > 0)
            break;
        node_describe(path, &node);
        if (node_captures(&node) && strcmp(node.bus, wrong->bus) == 0)
            memcpy(partner, path, PATH_MAX);
    }
    if (partner[0])
        fault_set(fault, "%s; its pictures come from %.32s", kind, partner);
    else
        fault_set(fault, "%s; %s", kind,
                  node_is_virtual(wrong) ? "start the program that feeds this virtual camera"
                                         : "--list-devices shows the cameras");
}

/* Asking for no buffers changes nothing, and is refused while another program has some. */
static bool is_busy(const char *path)
{
    struct v4l2_requestbuffers none = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
                                       .memory = V4L2_MEMORY_MMAP};
    const int fd = node_open(path);
    if (fd < 0)
        return false;
    const int error = node_ioctl(fd, VIDIOC_REQBUFS, &none);
    close(fd);
    return error == EBUSY;
}

bool diagnose_node(const struct node *node, struct fault *fault)
{
    if (node->error)
        diagnose_error(node->path, node->error, fault);
    else if (!node_captures(node))
        explain_wrong_node(node, fault);
    else if (!node_is_virtual(node) && is_busy(node->path))
        explain_busy(node->path, fault);
    else
        return true;
    return false;
}
