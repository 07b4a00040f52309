/* The line that shows how a conversion goes. */
#ifndef APP_CLI_PROGRESS_H
#define APP_CLI_PROGRESS_H

#include "command/loop.h"
#include "pipeline/lifecycle.h"

/* Only for a conversion, and only on a terminal. */
bool progress_is_shown(const struct pipeline_config *config);

struct progress {
    struct client client;
    struct pipeline *pipeline;
    const struct pipeline_config *config;
};

/* A client of the loop, which rewrites the line. message_progress("") removes it. */
struct progress progress_start(struct pipeline *pipeline, const struct pipeline_config *config);

/* "240 frames, 120 fps, 40%, 0:03 left". The last two only where the length is known. */
void progress_describe(const struct summary *summary, const struct pipeline_config *config,
                       char *line, size_t size);

#endif
