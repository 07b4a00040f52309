/* A run's name and its listening socket. The name is held by a lock on NAME.lock, which the kernel
 * releases however the run ends, so whoever gets the lock may remove the socket that lies there.
 */
#ifndef APP_REMOTE_LISTENER_H
#define APP_REMOTE_LISTENER_H

#include "remote/address.h"

struct listener {
    int fd; /* it does not block; -1 if there is no socket */
    int lock_fd;
    struct socket_folder folder;
    char name[NAME_SIZE];
};

/* Listen under `name`, or under the first free one if it is NULL. False after a message if `name`
 * is in use. Whatever else prevents a socket is only told to the user. Either way there is nothing
 * to close unless `fd` is valid. */
bool listener_open(struct listener *listener, const char *name);

/* Remove the socket and give up the name. */
void listener_close(struct listener *listener);

#endif
