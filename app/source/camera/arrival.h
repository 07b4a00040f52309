/* Looking out for a camera that was not there at the start: the one that the input names, or else
 * any.
 */
#ifndef APP_SOURCE_CAMERA_ARRIVAL_H
#define APP_SOURCE_CAMERA_ARRIVAL_H

#include "media/fill.h"
#include "source/source.h"
#include "v4l2/node.h"

/* Start with it zeroed. */
struct arrival {
    uint64_t devices_stamp; /* at the last look */
    int64_t next_search_ns;
};

enum arrival_event {
    ARRIVAL_NONE,
    ARRIVAL_REFUSED, /* the node cannot be used, or not yet; the fault says why */
    ARRIVAL_READY,
};

/* Describe the camera that the run asks for. False if it is not there. */
bool arrival_find(const struct source_config *config, struct node *node);

/* Say what the run waits for. */
void arrival_announce_wait(const struct source_config *config);

/* Call it a few times a second. It lights no lamp. */
enum arrival_event arrival_look(struct arrival *arrival, const struct source_config *config,
                                struct node *node, struct fault *fault);

#endif
