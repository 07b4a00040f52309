/* Where a run's socket lies: $XDG_RUNTIME_DIR/camsieve/NAME.sock. camsievectl shares this, so it
 * uses nothing but libc.
 */
#ifndef APP_REMOTE_ADDRESS_H
#define APP_REMOTE_ADDRESS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

#define DEFAULT_NAME "default"
#define SOCKET_SUFFIX ".sock"
#define NAME_RULE "use 1 to 40 letters, digits, '_', '-' or '.', the first neither '-' nor '.'"

enum { NAME_SIZE = 41, MAX_REQUEST_BYTES = 16384 /* without the newline */ };

bool address_is_name(const char *name);

struct socket_folder {
    int fd; /* for the caller to close; -1 after a failure */
    char path[PATH_MAX];
    char problem[PATH_MAX + 128]; /* after a failure: the folder, and what is wrong with it */
    bool is_absent;               /* after a failure: it is not there, rather than unfit */
};

/* Open the folder, if it is this user's own and no link. With `create` it is made if need be, and
 * closed to all others. */
bool socket_folder_open(struct socket_folder *folder, bool create);

/* It is valid while the folder is open. */
struct sockaddr_un address_of(const struct socket_folder *folder, const char *name);

/* The process at the other end of a connection, or -1 unless it is this user's. It is 0 for one
 * in another PID namespace. */
pid_t address_own_peer(int fd);

#endif
