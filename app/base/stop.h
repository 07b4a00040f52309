/* How a run ends. Any thread, or a signal, may end it; every wait watches one of two descriptors,
 * each of which turns readable for good.
 */
#ifndef APP_BASE_STOP_H
#define APP_BASE_STOP_H

#include <stdbool.h>

struct stop {
    int fd;           /* the run is over: take no more frames, and finish the outputs */
    int interrupt_fd; /* and somebody is waiting: give up on a pipe that is not being read */
};

bool stop_open(struct stop *stop); /* false after a message */
void stop_close(struct stop *stop);

void stop_request(const struct stop *stop);   /* makes fd readable */
void stop_interrupt(const struct stop *stop); /* makes both readable */
bool stop_is_requested(const struct stop *stop);

/* From now until stop_close(), SIGINT, SIGTERM and SIGHUP interrupt the run. */
void stop_on_signals(const struct stop *stop);

/* The first of those signals that came, or 0. */
int stop_signal(void);

#endif
