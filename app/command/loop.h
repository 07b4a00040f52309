/* The main thread's one poll loop. It serves the controller, and whatever submits commands to it or
 * follows the run.
 */
#ifndef APP_COMMAND_LOOP_H
#define APP_COMMAND_LOOP_H

#include "command/controller.h"

/* Embedded as a first member. Each client is served in every turn of the loop, and a new scene, a
 * reply, its descriptor or its timeout begins one. */
struct client {
    /* It may change the other two members. False ends the run. */
    bool (*serve)(struct client *client);
    int fd;         /* or -1 */
    int timeout_ms; /* or -1 */
};

enum { MAX_CLIENTS = 4 };

/* Until a client or the command `quit` ends the run, or the pipeline has finished. */
void loop_run(struct controller *controller, struct pipeline *pipeline,
              struct client *const clients[], int count);

#endif
