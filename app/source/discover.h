/* Which V4L2 devices are cameras, and why one will not open. Nothing here changes a device. */
#ifndef APP_SOURCE_DISCOVER_H
#define APP_SOURCE_DISCOVER_H

#include "source/fill.h"

#include <limits.h>

enum { CAMERA_PATH_BYTES = PATH_MAX, CAMERA_NAME_BYTES = 33 };

/* Whether the input means a camera, present or not: a number, a path under /dev/video or /dev/v4l,
 * or any link to a V4L2 device. If so, `path` is where to open it. */
bool camera_named(const char *input, char path[CAMERA_PATH_BYTES]);

/* The first colour camera, else the first infrared one, else a device that we may not open.
 * Virtual cameras, codecs and metadata nodes do not count. */
bool camera_find_first(char path[CAMERA_PATH_BYTES]);

/* Whether `path` is a camera that is free to use. Gives its name, or the cause and its cure. */
bool camera_check(const char *path, char name[CAMERA_NAME_BYTES], struct fault *fault);

#endif
