/* The connection to one particular camera. It remembers which camera that is, and its controls,
 * while the camera is closed or unplugged, and finds it again under a new /dev/videoN. It prints
 * only about controls.
 */
#ifndef APP_SOURCE_CAMERA_LINK_H
#define APP_SOURCE_CAMERA_LINK_H

#include "source/camera/adjust.h"
#include "source/camera/feed.h"
#include "v4l2/identity.h"

/* Set `config`, and zero the rest. */
struct link {
    const struct source_config *config;
    bool is_adopted;  /* until then there is no camera, and the rest is zero */
    struct node node; /* where the camera was last seen */
    struct identity identity;
    struct device_list others; /* all devices present when it last was */
    struct adjustments adjustments;
    struct feed *feed; /* NULL while it is closed */
};

/* Close the last camera, and make this one ours. False if it refuses a --control: a message
 * has said which, and the other controls still apply. */
bool link_adopt(struct link *link, const struct node *node);

/* Whether the camera is still there. While it is, this keeps `others` up to date. */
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
