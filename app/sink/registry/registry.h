/* The table of sink drivers: which of them writes an output. */
#ifndef APP_SINK_REGISTRY_REGISTRY_H
#define APP_SINK_REGISTRY_REGISTRY_H

#include "sink/sink.h"

/* NULL if no driver takes that name. */
const struct sink_driver *sink_driver_for(const char *path);

/* Whether `path` will do for -o, as far as the command line shows. False after a message. */
bool sink_check_name(const char *path);

#endif
