#include "source/camera/link.h"

#include "source/camera/diagnose.h"

#include <unistd.h>

static bool gather_adjustments(struct link *link, int fd)
{
    const struct source_config *config = link->config;
    const struct node *node = &link->node;
    const char *saved[MAX_CONTROLS];
    const int saved_count =
        config->camera_controls
            ? config->camera_controls(config->camera_controls_user, node->name,
                                      link->identity.serial, node->path, saved, MAX_CONTROLS)
            : 0;
    /* A saved control that has gone stale is worth a message, but must not lock its user out. */
    for (int i = 0; i < saved_count; i++)
        adjust_add(&link->adjustments, fd, node->path, saved[i]);
    bool takes_all = true;
    for (int i = 0; i < config->control_count; i++)
        takes_all &= adjust_add(&link->adjustments, fd, node->path, config->controls[i]);
    return takes_all;
}

bool link_adopt(struct link *link, const struct node *node)
{
    link_free(link);
    *link = (struct link){link->config, .is_adopted = true, .node = *node};
    identity_read(node->path, &link->identity);
    device_list_update(&link->others, NULL);

    const int fd = node_open(node->path);
    if (fd < 0)
        return true; /* link_open() will meet the same fault, and explain it */
    const bool takes_all = gather_adjustments(link, fd);
    close(fd);
    return takes_all;
}

bool link_is_present(struct link *link)
{
    struct identity now;
    /* The list has only /dev/videoN, and a device file may be called anything. */
    return device_list_update(&link->others, &link->identity) ||
           (identity_read(link->node.path, &now) && identity_is_same(&now, &link->identity));
}

bool link_find(struct link *link)
{
    struct identity same;
    if (identity_read(link->node.path, &same) && identity_is_same(&same, &link->identity)) {
        device_list_update(&link->others, &link->identity);
        return true;
    }

    struct device_list now = {0};
    device_list_update(&now, NULL);
    const struct identity *found = device_list_find(&now, &link->identity, &link->others);
    if (found) {
        link->identity = *found;
        node_path(found->number, link->node.path);
        device_list_update(&link->others, NULL);
    }
    device_list_free(&now);
    return found;
}

bool link_open(struct link *link, struct fault *fault)
{
    const struct source_config *config = link->config;
    struct node node;
    node_describe(link->node.path, &node);
    if (!diagnose_node(&node, fault))
        return false;
    link->node = node;

    bool needs_videoio = config->capture == CAPTURE_OPENCV;
    if (!needs_videoio)
        link->feed = direct_feed_open(config, &link->node, &needs_videoio, fault);
    if (needs_videoio && config->capture != CAPTURE_V4L2)
        link->feed = videoio_feed_open(config, &link->node, fault);
    return link->feed;
}

/* Controls come after the mode, on which the range of an exposure time depends. */
bool link_start(struct link *link, struct fault *fault)
{
    const int fd = link->adjustments.count ? node_open(link->node.path) : -1;
    if (fd >= 0) {
        adjust_apply(&link->adjustments, fd, link->node.path);
        close(fd);
    }
    if (!link->feed->driver->start(link->feed, fault))
        link_close(link);
    return link->feed;
}

void link_close(struct link *link)
{
    if (link->feed)
        link->feed->driver->close(link->feed);
    link->feed = NULL;
}

void link_free(struct link *link)
{
    link_close(link);
    device_list_free(&link->others);
}
