/* Which cameras there are, in V4L2 and in PipeWire. Both kinds are described by a node, whose path
 * is the camera's id: a device file, or "pipewire:" and a name. Nothing here prints, or lights a
 * lamp.
 */
#ifndef APP_SOURCE_CAMERA_FINDER_H
#define APP_SOURCE_CAMERA_FINDER_H

#include "media/fill.h"
#include "source/source.h"
#include "v4l2/node.h"

#define PIPEWIRE_PREFIX "pipewire:"

/* Set the first two, and zero the rest. It connects to PipeWire when it first has to. */
struct finder {
    const struct source_config *config;
    bool needs_pipewire; /* so a slow server is worth waiting for */
    struct pipewire_cameras *pipewire;
    const char *library_problem; /* why that stays NULL */
};

void finder_free(struct finder *finder);

bool finder_is_pipewire(const char *id);

/* The camera of a run that names none: V4L2's first, or else PipeWire's. Two halves, for a caller
 * that looks at each in its own time. Each respects --capture. */
bool finder_first(struct finder *finder, struct node *node);
bool finder_first_device(const struct finder *finder, struct node *node);
bool finder_first_pipewire(struct finder *finder, struct node *node);

/* Describe the camera with this id, number or lasting id. If it is not there: false, and the node's
 * path is what to call it. */
bool finder_find(struct finder *finder, const char *id, struct node *node);

/* Whether the camera is there, and free to use. */
bool finder_check(struct finder *finder, const struct node *node, struct fault *fault);

/* Those that a user may switch to, in the order of strverscmp() on their ids. Returns their count.
 * It opens every device. */
int finder_list(struct finder *finder, struct camera_entry list[], int room);

/* The same as finder_find(), but a name or a part of one will do too. False with a problem that
 * lists the cameras. */
bool finder_resolve(struct finder *finder, const char *text, struct node *node, char *problem,
                    size_t size);

#endif
