/* The connection to one particular camera. It remembers which camera that is, and the mode and the
 * controls that are asked of it, while the camera is closed, unplugged or left for another. It
 * prints only about controls.
 */
#ifndef APP_SOURCE_CAMERA_LINK_H
#define APP_SOURCE_CAMERA_LINK_H

#include "source/camera/adjust.h"
#include "source/camera/feed.h"
#include "source/camera/finder.h"
#include "v4l2/identity.h"

struct link {
    const struct link_driver *driver;
    struct finder *finder;
    struct link *next; /* in its owner's list */
    struct node node;  /* where the camera was last seen */
    char lasting_id[CAMERA_ID_SIZE];

    struct identity identity;  /* of a device; else zero */
    struct device_list others; /* all devices present when it last was */
    uint64_t instance;         /* of a PipeWire camera */
    uint64_t newest_other;     /* the newest one present when it last was */

    struct mode wanted;
    struct mode mode; /* as last granted, or else as expected; zero if unknown */
    struct mode_list modes;
    struct control_list controls;
    struct adjustments adjustments;
    bool refuses_option; /* a --control: a message has said which, and the others still apply */
    struct feed *feed;   /* NULL while it is closed */
};

/* All that differs between a V4L2 device and a PipeWire camera. Only a feed lights the lamp. */
struct link_driver {
    /* Note what sets the camera at `node` apart from all others, and its lasting id. */
    void (*identify)(struct link *link);
    /* Whether the node is this very camera, which has not been away since it was last found. */
    bool (*is_at)(const struct link *link, const struct node *node);
    /* Whether the camera is still there. While it is, this notes which others are. */
    bool (*is_present)(struct link *link);
    /* Look for the closed camera wherever it may have come back. */
    bool (*find)(struct link *link);
    /* What has become of one that is not there, as in "was unplugged". It is a constant. */
    const char *(*absence)(struct link *link);
    struct feed *(*open)(struct link *link, struct fault *fault);

    /* The caller frees each list, even after a failure. */
    bool (*read_modes)(struct link *link, const struct mode *wanted, struct mode_list *list,
                       struct fault *fault);
    bool (*read_controls)(struct link *link, struct control_list *list, struct fault *fault);
    /* As control_set(). */
    int (*set_control)(struct link *link, const struct v4l2_query_ext_ctrl *about, int64_t *value);
};

extern const struct link_driver device_link, pipewire_link;

/* The link in *links to this camera, or NULL. */
struct link *link_look_up(struct link *links, const struct node *node);

/* A closed link to a camera that has passed finder_check(), added to *links. NULL with a fault. */
struct link *link_create(struct finder *finder, const struct node *node, struct link **links,
                         struct fault *fault);
void link_free_all(struct link *links);

/* Ask for this mode at the next opening. False with a fault, and with no change, if the camera
 * cannot be asked what it has. */
bool link_want(struct link *link, struct mode wanted, struct fault *fault);

/* Read the controls again. If that fails, they stay as they were. */
void link_read_controls(struct link *link);

/* Open the camera where it was last seen and set its mode, with its lamp still off. */
bool link_open(struct link *link, struct fault *fault);

/* Set the controls and begin to stream. A failure closes the camera. */
bool link_start(struct link *link, struct fault *fault);

void link_close(struct link *link); /* accepts NULL, and a closed one */

#endif
