/* Parses a chain on a thread of its own, since reading its files may take seconds, and neither keys
 * nor frames may wait for that.
 */
#ifndef APP_COMMAND_LOADER_H
#define APP_COMMAND_LOADER_H

#include "camsieve.h"

#include <pthread.h>

struct loader {
    int fd; /* readable once the chain is there, until it is taken */
    bool is_busy, has_thread;
    pthread_t thread;
    const char *text;

    /* After loader_finish(). The chain is then the caller's; without one, the rest says why. */
    camsieve_chain *chain;
    camsieve_status status;
    char problem[1024];
};

bool loader_open(struct loader *loader);  /* false with errno set */
void loader_close(struct loader *loader); /* when it is not busy */

/* The text outlives the load. */
void loader_start(struct loader *loader, const char *text);

/* False if it has not finished within this time. */
bool loader_finish(struct loader *loader, int timeout_ms);

#endif
