/* What the main thread does in a run without windows: it waits, and shows how a conversion goes. */
#ifndef APP_CLI_PROGRESS_H
#define APP_CLI_PROGRESS_H

#include "pipeline/lifecycle.h"

/* Only for a conversion, and only on a terminal. */
bool progress_is_shown(const struct pipeline_config *config);

/* Block until the run is over. */
void progress_follow(struct pipeline *pipeline, const struct pipeline_config *config);

/* "240 frames, 120 fps, 40%, 0:03 left". The last two only where the length is known. */
void progress_describe(const struct summary *summary, const struct pipeline_config *config,
                       char *line, size_t size);

#endif
