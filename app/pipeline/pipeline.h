/* The running program as the windows see it: a capture thread feeds a filter thread, which feeds
 * the outputs and keeps its newest result for display. Nothing here blocks on those threads.
 * Commands change it through order.h.
 */
#ifndef APP_PIPELINE_PIPELINE_H
#define APP_PIPELINE_PIPELINE_H

#include "pipeline/settings.h"

struct pipeline;

enum { MAX_PANES = 4 };

/* The pictures of one frame that a view shows, each grey or BGR.
 *   windows, grid: the source and the last three stages; spare panes repeat the result
 *   split:         the source and the result
 *   single:        the result
 */
struct scene {
    camsieve_chain *chain; /* that the panes were made for; NULL once the camera is off */
    enum view view;
    int pane_count;
    struct pane {
        camsieve_frame *frame;
        int stage; /* of the chain; 0 is the source */
    } panes[MAX_PANES];
};

/* Fill in the panes' count and stages, for the scene's view and a chain of this length. */
void scene_choose_stages(struct scene *scene, int length);

enum { PROBLEM_SIZE = 256 };

/* Each is empty if there is none. */
struct problems {
    char chain[PROBLEM_SIZE]; /* why it cannot run, so that the outputs get black */
    char cuda[PROBLEM_SIZE];  /* why it cannot be chosen */
};

struct pipeline_status {
    double source_fps, filter_fps; /* over the last second or so */
    double filter_ms, latency_ms;  /* likewise */
    uint64_t dropped;
    const char *trouble; /* why the camera sends nothing; else NULL. A constant */
    struct problems problems;
    bool is_hiding;       /* see pipeline_hide() */
    bool has_outputs;     /* the result is being sent or recorded */
    int64_t recording_ns; /* how long a recording has run; negative without one */
    bool finished;        /* a signal, a failure or --frames has ended the run: close the windows */
};

/* Readable while a scene waits to be taken, or once the run has finished. For poll(). */
int pipeline_wake_fd(const struct pipeline *pipeline);

/* Take the newest scene, if there is a new one. The display holds at most one besides. */
bool pipeline_take_scene(struct pipeline *pipeline, struct scene *scene);
void scene_release(struct scene *scene); /* leaves it zeroed; accepts a zeroed one */

struct pipeline_status pipeline_status(struct pipeline *pipeline);

/* Tell the pipeline that the display has shown a scene, for the statistics. */
void pipeline_count_shown(struct pipeline *pipeline);

/* End the run as a failure, finish every output and exit the process with status 1. For when the
 * display has died and the GUI library will not let the main thread return. */
_Noreturn void pipeline_abandon(struct pipeline *pipeline);

/* Readable once a signal or a failure has interrupted the run. For poll(). */
int pipeline_interrupt_fd(const struct pipeline *pipeline);

/* Finish every output and exit the process with the run's status. It frees nothing, so another
 * thread may call it while the main thread is stuck. */
_Noreturn void pipeline_exit(struct pipeline *pipeline);

#endif
