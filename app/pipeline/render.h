/* Turns a frame and the settings into a scene. It belongs to the filter thread. */
#ifndef APP_PIPELINE_RENDER_H
#define APP_PIPELINE_RENDER_H

#include "pipeline/backend.h"

struct renderer {
    const struct pipeline_config *config;
    struct backend backend;
    struct settings settings;
    char problem[PROBLEM_SIZE]; /* why the result is black in place of the chain's; else empty */
    int width, height;          /* of the last result that the chain made; 0 before the first */
    bool is_veiled;             /* black, although the settings no longer say so */
    camsieve_frame *black;
};

enum rendering {
    RENDERING_DONE,
    RENDERING_REFUSED,      /* a trial only: camsieve_last_error() says why */
    RENDERING_LACKS_FRAMES, /* the pool is empty: try again */
    RENDERING_FAILED,       /* a message has said why, and the run has to end */
};

void renderer_init(struct renderer *renderer, const struct pipeline_config *config);
void renderer_free(struct renderer *renderer);

/* Takes its own reference to the chain. */
void renderer_configure(struct renderer *renderer, const struct settings *settings);

/* The scene's last pane is the result; without windows it is the only one. It is empty unless the
 * rendering is done. A chain that does not fit the frame or the memory is refused if this is its
 * trial. Otherwise a run that is under way, and is no conversion, gets black until it fits again.
 */
enum rendering renderer_run(struct renderer *renderer, camsieve_frame *input, bool is_trial,
                            struct scene *scene);

/* Give back the one frame that it keeps. */
void renderer_forget(struct renderer *renderer);

#endif
