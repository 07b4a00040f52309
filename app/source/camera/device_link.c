/* A link to a V4L2 device, which is found again under any /dev/videoN. */
#include "source/camera/diagnose.h"
#include "source/camera/link.h"

#include <errno.h>
#include <unistd.h>

/* A virtual camera is not remembered: next time it may be our own output. */
static void identify(struct link *link)
{
    identity_read(link->node.path, &link->identity);
    device_list_update(&link->others, NULL);
    if (!node_is_virtual(&link->node))
        identity_lasting_id(&link->identity, &link->others, link->lasting_id);
}

static bool is_at(const struct link *link, const struct node *node)
{
    struct identity now;
    return !finder_is_pipewire(node->path) && identity_read(node->path, &now) &&
           identity_is_same(&now, &link->identity);
}

static bool is_present(struct link *link)
{
    /* The list has only /dev/videoN, and a device file may be called anything. */
    return device_list_update(&link->others, &link->identity) || is_at(link, &link->node);
}

static bool find(struct link *link)
{
    if (is_at(link, &link->node)) {
        device_list_update(&link->others, &link->identity);
        return true;
    }

    struct device_list now = {0};
    device_list_update(&now, NULL);
    const struct identity *found = device_list_find(&now, &link->identity, &link->others);
    if (found) {
        node_path(found->number, link->node.path);
        identify(link);
    }
    device_list_free(&now);
    return found;
}

static const char *absence(struct link *link)
{
    (void)link;
    return "was unplugged";
}

static struct feed *open_feed(struct link *link, struct fault *fault)
{
    const struct source_config *config = link->finder->config;
    struct node node;
    node_describe(link->node.path, &node);
    if (!diagnose_node(&node, fault))
        return NULL;
    link->node = node;

    struct feed *feed = NULL;
    bool needs_videoio = config->capture == CAPTURE_OPENCV;
    if (!needs_videoio)
        feed = direct_feed_open(config, &link->node, &link->wanted, &needs_videoio, fault);
    if (needs_videoio && config->capture != CAPTURE_V4L2)
        feed = videoio_feed_open(config, &link->node, &link->wanted, fault);
    return feed;
}

static int open_device(const struct link *link, struct fault *fault)
{
    const int fd = node_open(link->node.path);
    if (fd < 0)
        diagnose_error(link->node.path, errno, fault);
    return fd;
}

static bool finish_reading(int fd, bool has_memory, struct fault *fault)
{
    close(fd);
    if (!has_memory)
        fault_no_memory(fault);
    return has_memory;
}

static bool read_modes(struct link *link, const struct mode *wanted, struct mode_list *list,
                       struct fault *fault)
{
    *list = (struct mode_list){0};
    const int fd = open_device(link, fault);
    return fd >= 0 && finish_reading(fd, mode_enumerate(fd, wanted, list), fault);
}

static bool read_controls(struct link *link, struct control_list *list, struct fault *fault)
{
    *list = (struct control_list){0};
    const int fd = open_device(link, fault);
    return fd >= 0 && finish_reading(fd, control_enumerate(fd, list), fault);
}

static int set_control(struct link *link, const struct v4l2_query_ext_ctrl *about, int64_t *value)
{
    const int fd = node_open(link->node.path);
    if (fd < 0)
        return errno;
    const int error = control_set(fd, about, value);
    close(fd);
    return error;
}

const struct link_driver device_link = {identify,  is_at,      is_present,    find,       absence,
                                        open_feed, read_modes, read_controls, set_control};
