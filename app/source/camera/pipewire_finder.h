/* The finder's work in PipeWire. It never offers a camera that is the output of a camsieve. */
#ifndef APP_SOURCE_CAMERA_PIPEWIRE_FINDER_H
#define APP_SOURCE_CAMERA_PIPEWIRE_FINDER_H

#include "pipewire/cameras.h"
#include "source/camera/finder.h"

/* As finder_first(), finder_find(), finder_check() and finder_list(). After the prefix, an id may
 * have a node's name, its title, or the number or path of the device behind it. */
bool pipewire_find_first(struct finder *finder, struct node *node);
bool pipewire_find(struct finder *finder, const char *id, struct node *node);
bool pipewire_check(struct finder *finder, const struct node *node, struct fault *fault);
int pipewire_list(struct finder *finder, struct camera_entry list[], int room);

/* As pipewire_cameras_problem() and pipewire_cameras_list(). */
const char *pipewire_find_problem(struct finder *finder);
int pipewire_find_all(struct finder *finder, struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS]);

#endif
