/* Turns a frame and the settings into exactly the pictures that the windows and the sinks want, in
 * one run of the engine. It belongs to the filter thread.
 */
#ifndef APP_PIPELINE_RENDER_H
#define APP_PIPELINE_RENDER_H

#include "pipeline/backend.h"
#include "pipeline/outputs.h"

struct renderer {
    const struct pipeline_config *config;
    struct backend backend;
    camsieve_stream *stream;
    camsieve_chain *empty_chain; /* it fits every frame, so black can always be made with it */
    struct settings settings;
    struct pane_sizes pane_sizes;
    bool is_veiled; /* black, although the settings no longer say so */

    /* The input's shape, and each stage's once they are known for the settings' chain. */
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1];
    bool knows_shapes;

    /* Of the last rendering that was done. */
    camsieve_shape result; /* all 0 before the first */
    bool result_is_black;
    char problem[PROBLEM_SIZE]; /* why the chain could not run, so that it is black; else empty */
};

/* Why a frame is rendered, which decides what becomes of a failure. */
enum render_purpose {
    RENDER_NEW_FRAME,
    RENDER_AGAIN, /* the frame that was rendered last */
    RENDER_TRIAL, /* likewise, with a new chain that may still be refused */
};

struct render_request {
    enum render_purpose purpose;
    camsieve_frame *input;
    int64_t
        time_ns; /* on the source's clock: a file that is paused does not move for the filters */
    struct sink_worker *sinks[MAX_FED_SINKS]; /* any may be NULL */
};

/* What one frame has become. The caller releases all of it. */
struct rendered {
    struct scene scene;                    /* zeroed in a run without windows */
    camsieve_frame *frames[MAX_FED_SINKS]; /* for each of the request's sinks */
    char damage[PROBLEM_SIZE]; /* why all is black, if the frame proved damaged; else empty */
};

/* After RENDERING_REFUSED and RENDERING_DAMAGED, camsieve_last_error() says why. */
enum rendering {
    RENDERING_DONE,
    RENDERING_REFUSED,      /* a trial only: the chain does not fit the frame or the memory */
    RENDERING_DAMAGED,      /* a new frame only: it cannot be decoded */
    RENDERING_LACKS_FRAMES, /* the pool is empty: try again */
    RENDERING_FAILED,       /* a message has said why, and the run has to end */
};

/* False after a message. Free it in either case. */
bool renderer_init(struct renderer *renderer, const struct pipeline_config *config);
void renderer_free(struct renderer *renderer);

/* Takes its own reference to the chain. */
void renderer_configure(struct renderer *renderer, const struct settings *settings);

/* *rendered is empty unless the rendering is done. Outside a trial, a chain that does not fit gives
 * black if the run is under way and is no conversion. So does a frame that proves damaged when it
 * is rendered again: black alone had not needed it decoded. */
enum rendering renderer_run(struct renderer *renderer, const struct render_request *request,
                            struct rendered *rendered);

/* The last rendering's result at its own size, in grey or BGR. Give it that rendering's input and
 * time. If it fails, camsieve_last_error() says why. */
bool renderer_make_full_size(struct renderer *renderer, camsieve_frame *input, int64_t time_ns,
                             camsieve_frame **frame);

/* Drop all that is kept of the frames so far. */
void renderer_forget(struct renderer *renderer);

#endif
