/* The table of sink drivers: which of them writes an output. */
#ifndef APP_SINK_REGISTRY_REGISTRY_H
#define APP_SINK_REGISTRY_REGISTRY_H

#include "sink/sink.h"

/* NULL if no driver takes that name. */
const struct sink_driver *sink_driver_for(const char *path);

/* The output for a user who asks for a virtual camera without naming one: "virtual" where a
 * v4l2loopback device is free, else "pipewire". It prints nothing. */
const char *sink_default_camera(void);

/* Whether `path` will do for -o, as far as the command line shows. False after a message. */
bool sink_check_name(const char *path);

#endif
