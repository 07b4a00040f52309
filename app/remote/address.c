#include "remote/address.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool address_is_name(const char *name)
{
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return length > 0 && length < NAME_SIZE && !name[length] && *name != '-' && *name != '.';
}

static bool fail(struct socket_folder *folder, const char *path, const char *cause)
{
    snprintf(folder->problem, sizeof folder->problem, "%s: %s", path, cause);
    if (folder->fd >= 0)
        close(folder->fd);
    folder->fd = -1;
    return false;
}

static bool fail_with_errno(struct socket_folder *folder, const char *path)
{
    folder->is_absent = errno == ENOENT;
    return fail(folder, path, strerror(errno));
}

bool socket_folder_open(struct socket_folder *folder, bool create)
{
    *folder = (struct socket_folder){.fd = -1};
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (!runtime || *runtime != '/') {
        folder->is_absent = true;
        return fail(folder, "XDG_RUNTIME_DIR", "it is not set to a folder's full name");
    }
    /* Under sudo -E or su, a folder made by root would lock the real user out. */
    struct stat node;
    if (stat(runtime, &node) != 0)
        return fail_with_errno(folder, runtime);
    if (node.st_uid != geteuid())
        return fail(folder, runtime, "it is another user's; set XDG_RUNTIME_DIR to your own");

    const char *path = folder->path;
    if (snprintf(folder->path, sizeof folder->path, "%s/camsieve", runtime) >= PATH_MAX)
        return fail(folder, runtime, strerror(ENAMETOOLONG));
    if (create && mkdir(path, S_IRWXU) != 0 && errno != EEXIST)
        return fail_with_errno(folder, path);
    folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder->fd < 0 && (errno == ENOTDIR || errno == ELOOP))
        return fail(folder, path, "it is a link or a file, not a folder; remove it");
    if (folder->fd < 0 || fstat(folder->fd, &node) != 0)
        return fail_with_errno(folder, path);
    if (node.st_uid != geteuid())
        return fail(folder, path, "it is another user's; remove it");
    if (create && (node.st_mode & ACCESSPERMS) != S_IRWXU && fchmod(folder->fd, S_IRWXU) != 0)
        return fail_with_errno(folder, path);
    return true;
}

/* An address holds only 107 bytes. The descriptor gives a short name to a deep folder. */
struct sockaddr_un address_of(const struct socket_folder *folder, const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t size = sizeof address.sun_path;
    if (snprintf(address.sun_path, size, "%s/%s" SOCKET_SUFFIX, folder->path, name) >= (int)size)
        snprintf(address.sun_path, size, "/proc/self/fd/%d/%s" SOCKET_SUFFIX, folder->fd, name);
    return address;
}

pid_t address_own_peer(int fd)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    bool is_known = getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;
    return is_known && peer.uid == geteuid() ? peer.pid : -1;
}
