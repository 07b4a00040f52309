/* The set-up of the running chain, and what is left to do to the scene's thumbnail so that it shows
 * a preset as choosing that would. The thumbnail has only the stages before the first look: a
 * mirror or a zoom may come after. For the main thread.
 */
#ifndef APP_UI_PREVIEW_SET_UP_H
#define APP_UI_PREVIEW_SET_UP_H

#include "pipeline/scene.h"
#include "ui/preview/chain_load.h"

/* Starts zeroed. */
struct set_up {
    camsieve_chain *chain; /* NULL while it is not ready */
    camsieve_chain *rest;  /* what the thumbnail lacks for the picture without a look */
    int shown_count;       /* the first stages of `chain`, which the thumbnail has */

    char *scene_text; /* the chain that it stands for */
    char *drawn_text; /* those of its later stages that may name pictures */
    struct chain_load drawn;
};

/* Whether it is ready, and stands for this scene's chain. */
bool set_up_is_for(const struct set_up *set_up, const struct scene *scene);

/* Make that so. False while files are being read, or memory is short: call it again. */
bool set_up_follow(struct set_up *set_up, const struct scene *scene);

/* The stages that give the picture of this preset, or of none. They start from the result of `rest`
 * if *is_after_rest is set, and else from the thumbnail. camsieve_last_error() explains a failure.
 */
camsieve_status set_up_stages_for(const struct set_up *set_up, const camsieve_chain *preset,
                                  camsieve_chain **stages, bool *is_after_rest);

void set_up_clear(struct set_up *set_up); /* leaves it zeroed */

#endif
