/* Reads a chain for thumbnails, as a task. Its pictures are small, and its videos are stills, so
 * that running it never waits for a decoder or scales a large picture. For the main thread. */
#ifndef APP_UI_PREVIEW_CHAIN_LOAD_H
#define APP_UI_PREVIEW_CHAIN_LOAD_H

#include "camsieve.h"

/* Starts zeroed. A load has been started if `started_ns` is not 0. */
struct chain_load {
    int64_t started_ns;
    struct chain_task *task; /* while it lasts */
    camsieve_chain *chain;   /* after it; or NULL, and the problem says why */
    char problem[256];
};

/* It drops what it had. The text is copied. */
void chain_load_start(struct chain_load *load, const char *text);

/* Take the result, if that has come. */
void chain_load_update(struct chain_load *load);

void chain_load_clear(struct chain_load *load); /* leaves it zeroed */

#endif
