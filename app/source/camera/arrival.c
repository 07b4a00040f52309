#include "source/camera/arrival.h"

#include "base/clock.h"
#include "base/message.h"

#include <libavutil/avstring.h>
#include <sys/stat.h>

/* A search opens every device, which wakes it. So while none comes or goes, searches are rare. */
#define SEARCH_PERIOD_NS (5 * NS_PER_S)

static bool suits_capture(const char *id, enum capture_api capture)
{
    return capture == CAPTURE_AUTO || finder_is_pipewire(id) == (capture == CAPTURE_PIPEWIRE);
}

void arrival_init(struct arrival *arrival, const struct source_config *config)
{
    const char *input = config->input, *remembered = config->remembered.lasting_id;
    *arrival = (struct arrival){.is_remembered = !input && remembered && *remembered &&
                                                 suits_capture(remembered, config->capture)};
    if (input && config->capture == CAPTURE_PIPEWIRE && !finder_is_pipewire(input))
        av_strlcpy(arrival->id, PIPEWIRE_PREFIX, sizeof arrival->id);
    if (input || arrival->is_remembered)
        av_strlcat(arrival->id, input ? input : remembered, sizeof arrival->id);
}

bool arrival_find(const struct arrival *arrival, struct finder *finder, struct node *node)
{
    return arrival->id[0] ? finder_find(finder, arrival->id, node) : finder_first(finder, node);
}

void arrival_announce_wait(const struct arrival *arrival, struct finder *finder,
                           const struct node *node)
{
    char other[PATH_MAX];
    struct fault fault = {0};
    if (finder_is_pipewire(node->path))
        finder_check(finder, node, &fault);
    const char *colon = fault.text[0] ? ": " : "";
    if (!arrival->id[0])
        message_on_screen("no camera found; waiting for one to be plugged in%s%s", colon,
                          fault.text);
    else if (arrival->is_remembered)
        message_on_screen(
            "the camera of last time, %s, is not there; plug it in, or press n for another",
            node->path);
    else if (fault.text[0])
        message_on_screen("camera %s is not there; waiting for it: %s", node->path, fault.text);
    else if (node_find_first(other))
        message_on_screen("camera %s is not there; waiting for it, though there is one at %s",
                          node->path, other);
    else
        message_on_screen("camera %s is not there; waiting for it to be plugged in", node->path);
}

/* It changes when a device comes, goes or gets its permissions. */
static uint64_t devices_stamp(void)
{
    int numbers[MAX_NODES];
    uint64_t stamp = 0;
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        char path[PATH_MAX];
        struct stat status;
        node_path(numbers[i], path);
        if (stat(path, &status) == 0)
            stamp += status.st_ino + (uint64_t)status.st_ctim.tv_nsec;
    }
    return stamp;
}

/* A laptop's colour and infrared sensors come one after the other, so the choice waits for a look
 * in which nothing has changed. PipeWire's list costs nothing to read, and is read each time. */
static bool find_any(struct arrival *arrival, struct finder *finder, struct node *node)
{
    const uint64_t last_stamp = arrival->devices_stamp;
    arrival->devices_stamp = devices_stamp();
    if (arrival->devices_stamp != last_stamp) {
        arrival->next_search_ns = 0;
        return false;
    }
    if (clock_now_ns() >= arrival->next_search_ns) {
        if (finder_first_device(finder, node))
            return true;
        arrival->next_search_ns = clock_now_ns() + SEARCH_PERIOD_NS;
    }
    return finder_first_pipewire(finder, node);
}

enum arrival_event arrival_look(struct arrival *arrival, struct finder *finder, struct node *node,
                                struct fault *fault)
{
    if (arrival->id[0] ? !finder_find(finder, arrival->id, node) : !find_any(arrival, finder, node))
        return ARRIVAL_NONE;
    if (node_is_virtual(node)) {
        fault_set(fault, "a virtual camera has taken that name");
        return ARRIVAL_REFUSED;
    }
    return finder_check(finder, node, fault) ? ARRIVAL_READY : ARRIVAL_REFUSED;
}
