#include "command/loop.h"

static void await_work(const struct controller *controller, const struct pipeline *pipeline,
                       struct client *const clients[], int count)
{
    struct pollfd fds[CONTROLLER_FDS + 1 + MAX_CLIENTS];
    int used = CONTROLLER_FDS, timeout_ms = -1;
    controller_watch(controller, fds);
    fds[used++] = (struct pollfd){pipeline_wake_fd(pipeline), POLLIN, 0};
    for (int i = 0; i < count; i++) {
        fds[used++] = (struct pollfd){clients[i]->fd, POLLIN, 0};
        if (clients[i]->timeout_ms >= 0 && (timeout_ms < 0 || clients[i]->timeout_ms < timeout_ms))
            timeout_ms = clients[i]->timeout_ms;
    }
    poll(fds, (nfds_t)used, timeout_ms);
}

void loop_run(struct controller *controller, struct pipeline *pipeline,
              struct client *const clients[], int count)
{
    for (;;) {
        /* Asked first, so that the clients still get the last scene. */
        bool is_over = pipeline_status(pipeline).finished;
        controller_advance(controller);
        for (int i = 0; i < count; i++)
            is_over |= !clients[i]->serve(clients[i]);
        if (is_over || controller_has_quit(controller))
            return;
        await_work(controller, pipeline, clients, count);
    }
}
