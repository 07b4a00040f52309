/* A second process that leaves a virtual camera black if this one is killed or crashes. It holds
 * nothing but the device, which so stays claimed until it is black.
 */
#ifndef APP_V4L2_GUARDIAN_H
#define APP_V4L2_GUARDIAN_H

#include <stddef.h>
#include <sys/types.h>

/* Its process's name. `pkill -KILL camsieve` must not match it. */
#define GUARDIAN_NAME "vcam-guardian"

/* Starts as zeros. */
struct guardian {
    pid_t pid;
    int socket_fd;
};

/* `black` is one frame in the device's format. It blocks until the guardian is ready. 0, or errno.
 */
int guardian_start(struct guardian *guardian, int device_fd, const void *black, size_t size);

/* End it, if it was started, and wait until it has let go of the device. */
void guardian_dismiss(struct guardian *guardian);

#endif
