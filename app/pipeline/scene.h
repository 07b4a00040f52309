/* What the windows show of one frame. */
#ifndef APP_PIPELINE_SCENE_H
#define APP_PIPELINE_SCENE_H

#include "media/bitmap.h"
#include "pipeline/settings.h"

enum { MAX_PANES = 4, SCENE_FRAMES = MAX_PANES + 1 };

/* The room that each pane has on screen. Its picture is made as large as fits there, in its own
 * shape. One whose room is 0 by 0 keeps its stage's size. */
struct pane_sizes {
    struct size of[MAX_PANES];
    struct size thumbnail; /* 0 by 0 for none */
};

/* The pictures of a view, each grey or BGR.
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
        int stage;              /* of the chain; 0 is the source */
        struct size stage_size; /* before it was scaled for the pane */
    } panes[MAX_PANES];
    /* A small BGR picture to try looks on, if one was asked for: the chain up to its first look
     * stage. It is black while the result is. */
    camsieve_frame *thumbnail;
    int thumbnail_stage;
    struct size thumbnail_stage_size; /* before it was shrunk */
    uint64_t number; /* from 1. A scene that is only made again in other sizes keeps its number */
};

/* Fill in the panes' count and stages, for the scene's view and a chain of this length. */
void scene_choose_stages(struct scene *scene, int length);

void scene_release(struct scene *scene); /* leaves it zeroed; accepts a zeroed one */

#endif
