#include "remote/listener.h"

#include "base/message.h"
#include "base/node.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define LOCK_SUFFIX ".lock"

enum { OWNER_ONLY = S_IRUSR | S_IWUSR };

struct file_name {
    char text[NAME_SIZE + sizeof SOCKET_SUFFIX];
};

static struct file_name file_name(const struct listener *listener, const char *suffix)
{
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%s%s", listener->name, suffix);
    return name;
}

/* Whether the lock file is still the one under its name. A run removes it as it ends, and so does
 * whoever clears the runtime folder. */
static bool lock_is_current(const struct listener *listener)
{
    struct file_name lock = file_name(listener, LOCK_SUFFIX);
    struct stat held, named;
    return fstat(listener->lock_fd, &held) == 0 &&
           fstatat(listener->folder.fd, lock.text, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           is_same_node(&held, &named);
}

/* 0, or the system's reason: EWOULDBLOCK if another run has the name. */
static int take_name(struct listener *listener, const char *name)
{
    enum { MAX_TRIES = 100 };
    snprintf(listener->name, sizeof listener->name, "%s", name);
    struct file_name lock = file_name(listener, LOCK_SUFFIX);
    int error = 0;
    for (int i = 0; i < MAX_TRIES && !error; i++) {
        listener->lock_fd = openat(listener->folder.fd, lock.text,
                                   O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, OWNER_ONLY);
        if (listener->lock_fd < 0)
            return errno;
        if (flock(listener->lock_fd, LOCK_EX | LOCK_NB) != 0)
            error = errno;
        else if (lock_is_current(listener))
            return 0;
        close(listener->lock_fd);
        listener->lock_fd = -1;
    }
    return error ? error : ESTALE;
}

static int take_free_name(struct listener *listener)
{
    int error = take_name(listener, DEFAULT_NAME);
    for (int number = 2; error == EWOULDBLOCK; number++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, DEFAULT_NAME "-%d", number);
        error = take_name(listener, name);
    }
    return error;
}

/* 0, or the system's reason. Nobody can connect before listen(), so the mode is set in time. */
static int start_listening(struct listener *listener)
{
    struct file_name file = file_name(listener, SOCKET_SUFFIX);
    struct sockaddr_un address = address_of(&listener->folder, listener->name);
    if (unlinkat(listener->folder.fd, file.text, 0) != 0 && errno != ENOENT)
        return errno;
    listener->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool ok = listener->fd >= 0 &&
              bind(listener->fd, (const struct sockaddr *)&address, sizeof address) == 0 &&
              fchmodat(listener->folder.fd, file.text, OWNER_ONLY, 0) == 0 &&
              listen(listener->fd, SOMAXCONN) == 0;
    return ok ? 0 : errno;
}

bool listener_open(struct listener *listener, const char *name)
{
    *listener = (struct listener){.fd = -1, .lock_fd = -1};
    if (!socket_folder_open(&listener->folder, true)) {
        if (name || !listener->folder.is_absent)
            message("no remote control: %s", listener->folder.problem);
        return true;
    }
    int error = name ? take_name(listener, name) : take_free_name(listener);
    if (error == EWOULDBLOCK) {
        message("the name '%s' is in use by another camsieve; choose another --name, or end that "
                "one with: camsievectl --name %s quit",
                name, name);
        listener_close(listener);
        return false;
    }
    if (!error)
        error = start_listening(listener);
    if (error) {
        message("no remote control: %s/%s" SOCKET_SUFFIX ": %s", listener->folder.path,
                listener->name, strerror(error));
        listener_close(listener);
    } else if (!name && strcmp(listener->name, DEFAULT_NAME) != 0) {
        message("another camsieve is running; reach this one with: camsievectl --name %s",
                listener->name);
    }
    return true;
}

void listener_close(struct listener *listener)
{
    if (listener->lock_fd >= 0) {
        if (lock_is_current(listener)) {
            unlinkat(listener->folder.fd, file_name(listener, SOCKET_SUFFIX).text, 0);
            unlinkat(listener->folder.fd, file_name(listener, LOCK_SUFFIX).text, 0);
        }
        close(listener->lock_fd);
    }
    if (listener->fd >= 0)
        close(listener->fd);
    close(listener->folder.fd);
    listener->fd = listener->lock_fd = listener->folder.fd = -1;
}
