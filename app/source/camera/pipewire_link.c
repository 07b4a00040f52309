/* A link to a PipeWire camera, which is found again by its node's name, on a new server too. */
#include "source/camera/link.h"
#include "source/camera/pipewire_camera.h"
#include "source/camera/pipewire_finder.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <string.h>

/* The oldest camera with the link's name that is `ours` or newer than `newest_other`; 0 if there is
 * none. A namesake that was there beside ours is never taken in its place. */
static uint64_t search(const struct link *link, uint64_t ours, uint64_t newest_other,
                       uint64_t *newest)
{
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    const char *name = link->node.path + strlen(PIPEWIRE_PREFIX);
    const int count = pipewire_find_all(link->finder, all);
    *newest = count ? all[count - 1].instance : 0;
    for (int i = 0; i < count; i++)
        if (!all[i].is_own && strcmp(all[i].name, name) == 0 &&
            (all[i].instance == ours || all[i].instance > newest_other))
            return all[i].instance;
    return 0;
}

static void identify(struct link *link)
{
    link->instance = search(link, 0, 0, &link->newest_other);
    av_strlcpy(link->lasting_id, link->node.path, sizeof link->lasting_id);
}

static bool is_at(const struct link *link, const struct node *node)
{
    uint64_t newest;
    return strcmp(node->path, link->node.path) == 0 &&
           search(link, 0, 0, &newest) == link->instance;
}

static bool take_if_there(struct link *link, uint64_t newest_other)
{
    uint64_t newest;
    const uint64_t found = search(link, link->instance, newest_other, &newest);
    if (found) {
        link->instance = found;
        link->newest_other = newest;
    }
    return found;
}

static bool is_present(struct link *link)
{
    return take_if_there(link, UINT64_MAX);
}

static bool find(struct link *link)
{
    return take_if_there(link, link->newest_other);
}

static const char *absence(struct link *link)
{
    return pipewire_find_problem(link->finder) ? "has gone with the PipeWire server"
                                               : "was unplugged";
}

/* A program's camera may have other modes each time that it comes. */
static struct feed *open_feed(struct link *link, struct fault *fault)
{
    if (!link_want(link, link->wanted, fault))
        return NULL;
    if (!link->mode.fourcc) {
        fault_set(fault, PIPEWIRE_UNREADABLE);
        return NULL;
    }
    return pipewire_feed_open(link->finder->config, link->finder->pipewire, link->instance,
                              &link->mode, fault);
}

static bool read_modes(struct link *link, const struct mode *wanted, struct mode_list *list,
                       struct fault *fault)
{
    return pipewire_read_modes(link->finder->pipewire, link->instance, wanted, list, fault);
}

static bool read_controls(struct link *link, struct control_list *list, struct fault *fault)
{
    return pipewire_read_controls(link->finder->pipewire, link->instance, list, fault);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): a device's driver changes the value */
static int set_control(struct link *link, const struct v4l2_query_ext_ctrl *about, int64_t *value)
{
    return pipewire_set_control(link->finder->pipewire, link->instance, about, *value) ? 0 : ENODEV;
}

const struct link_driver pipewire_link = {identify,  is_at,      is_present,    find,       absence,
                                          open_feed, read_modes, read_controls, set_control};
