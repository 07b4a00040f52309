/* Our hold on one particular camera, which lasts while it is closed, or away, or under a new
 * number. It prints only about controls.
 */
#ifndef APP_SOURCE_CAMERA_LINK_H
#define APP_SOURCE_CAMERA_LINK_H

#include "source/camera/adjust.h"
#include "source/camera/feed.h"
#include "v4l2/identity.h"

/* Set `config`, and zero the rest. */
struct link {
    const struct source_config *config;
    struct node node; /* where the camera was last seen */
    struct identity identity;
    struct device_list others; /* the devices that were last seen together with it */
    struct adjustments adjustments;
    struct feed *feed; /* NULL while it is closed */
};

/* Close the last camera, and make this one ours. False if it cannot take every --control: then
 * messages have said so, and the others still apply. */
bool link_adopt(struct link *link, const struct node *node);

/* Whether the camera is still there. While it is, this notes which devices it is not. */
bool link_is_present(struct link *link);

/* Look for the closed camera under every number. */
bool link_find(struct link *link);

/* Open the camera where it was last seen and set its mode, with its lamp still off. */
bool link_open(struct link *link, struct fault *fault);

/* Set the controls and begin to stream. A failure closes the camera. */
bool link_start(struct link *link, struct fault *fault);

void link_close(struct link *link); /* accepts a closed one */
void link_free(struct link *link);

#endif
