/* One of PipeWire's cameras, in the terms of a V4L2 camera: its modes, its controls and its feed.
 * Each function waits a bounded time for the server, and fails with a fault.
 */
#ifndef APP_SOURCE_CAMERA_PIPEWIRE_CAMERA_H
#define APP_SOURCE_CAMERA_PIPEWIRE_CAMERA_H

#include "pipewire/cameras.h"
#include "source/camera/feed.h"
#include "v4l2/control.h"

#define PIPEWIRE_UNREADABLE "it has no format that camsieve can read; `pw-dump` shows what it has"

/* As mode_enumerate(), but only those that we can read. Free list->modes either way. */
bool pipewire_read_modes(struct pipewire_cameras *cameras, uint64_t instance,
                         const struct mode *wanted, struct mode_list *list, struct fault *fault);

/* Its whole numbers, switches and menus, and its fractions in hundredths. Free list->controls
 * either way. */
bool pipewire_read_controls(struct pipewire_cameras *cameras, uint64_t instance,
                            struct control_list *list, struct fault *fault);

/* `about` is from that list. False if the camera is gone. */
bool pipewire_set_control(struct pipewire_cameras *cameras, uint64_t instance,
                          const struct v4l2_query_ext_ctrl *about, int64_t value);

/* `mode` is one of its modes. The camera is not touched before the feed's start(). */
struct feed *pipewire_feed_open(const struct source_config *config,
                                struct pipewire_cameras *cameras, uint64_t instance,
                                const struct mode *mode, struct fault *fault);

#endif
