/* The camera that a run asks for: the one that the input names, or else the remembered one, or else
 * any. And looking out for it, if it was not there at the start.
 */
#ifndef APP_SOURCE_CAMERA_ARRIVAL_H
#define APP_SOURCE_CAMERA_ARRIVAL_H

#include "source/camera/finder.h"

struct arrival {
    char id[PATH_MAX]; /* for finder_find(); empty if any camera will do */
    bool is_remembered;
    uint64_t devices_stamp; /* at the last look */
    int64_t next_search_ns;
};

enum arrival_event {
    ARRIVAL_NONE,
    ARRIVAL_REFUSED, /* the node cannot be used, or not yet; the fault says why */
    ARRIVAL_READY,
};

void arrival_init(struct arrival *arrival, const struct source_config *config);

/* Describe that camera. False if it is not there. */
bool arrival_find(const struct arrival *arrival, struct finder *finder, struct node *node);

/* Say what the run waits for, after arrival_find() has failed with this node. */
void arrival_announce_wait(const struct arrival *arrival, struct finder *finder,
                           const struct node *node);

/* Call it a few times a second. It lights no lamp. */
enum arrival_event arrival_look(struct arrival *arrival, struct finder *finder, struct node *node,
                                struct fault *fault);

#endif
