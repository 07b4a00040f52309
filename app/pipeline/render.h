/* Turns a frame and the settings into a scene. It is the one user of the engine, and belongs to
 * the filter thread.
 */
#ifndef APP_PIPELINE_RENDER_H
#define APP_PIPELINE_RENDER_H

#include "pipeline/lifecycle.h"

/* Start from {.config = ...}. */
struct renderer {
    const struct pipeline_config *config;
    struct settings settings;
    camsieve_chain *good_chain;   /* the last that worked */
    camsieve_chain *failed_chain; /* one from a key that did not, and is not tried again */
    camsieve_frame *black;
};

/* Takes its own reference to the chain. A setting that the engine refuses is said on screen. */
void renderer_configure(struct renderer *renderer, const struct settings *settings);

/* The scene's last pane is the result; without windows it is the only one. If a new chain does not
 * fit the frame or the memory, this says so and uses the last good one. On failure the scene is
 * empty, and a message has said why unless the pool was. */
camsieve_status renderer_run(struct renderer *renderer, camsieve_frame *input, struct scene *scene);

void renderer_free(struct renderer *renderer);

#endif
