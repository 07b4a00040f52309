#include "source/camera/arrival.h"

#include "base/clock.h"
#include "base/message.h"
#include "source/camera/diagnose.h"

#include <errno.h>
#include <sys/stat.h>

/* A search opens every device, which wakes it. So while none comes or goes, searches are rare. */
#define SEARCH_PERIOD_NS (5 * NS_PER_S)

bool arrival_find(const struct source_config *config, struct node *node)
{
    char path[PATH_MAX];
    const bool is_located = config->input ? node_named(config->input, path) : node_find_first(path);
    *node = (struct node){"/dev/video0", .error = ENOENT};
    if (is_located)
        node_describe(path, node);
    /* In a container a device file can outlast its device. */
    return node->error != ENOENT && node->error != ENODEV && node->error != ENXIO;
}

void arrival_announce_wait(const struct source_config *config)
{
    char path[PATH_MAX], other[PATH_MAX];
    if (!config->input || !node_named(config->input, path))
        message_on_screen("no camera found; waiting for one to be plugged in");
    else if (node_find_first(other))
        message_on_screen("camera %s is not there; waiting for it, though there is one at %s", path,
                          other);
    else
        message_on_screen("camera %s is not there; waiting for it to be plugged in", path);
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
 * in which nothing has changed. */
static bool is_time_to_search(struct arrival *arrival)
{
    const uint64_t last_stamp = arrival->devices_stamp;
    arrival->devices_stamp = devices_stamp();
    if (arrival->devices_stamp == last_stamp)
        return clock_now_ns() >= arrival->next_search_ns;
    arrival->next_search_ns = 0;
    return false;
}

enum arrival_event arrival_look(struct arrival *arrival, const struct source_config *config,
                                struct node *node, struct fault *fault)
{
    if (!config->input && !is_time_to_search(arrival))
        return ARRIVAL_NONE;
    if (!arrival_find(config, node)) {
        arrival->next_search_ns = clock_now_ns() + SEARCH_PERIOD_NS;
        return ARRIVAL_NONE;
    }
    if (node_is_virtual(node)) {
        fault_set(fault, "a virtual camera has taken that name");
        return ARRIVAL_REFUSED;
    }
    return diagnose_node(node, fault) ? ARRIVAL_READY : ARRIVAL_REFUSED;
}
