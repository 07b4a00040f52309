#include "sink/claim.h"

#include "base/clock.h"
#include "base/wait.h"
#include "sink/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/crc.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_NAMES = MAX_OUTPUTS + 1, MAX_LINKS = 40, ATTEMPTS = 4, MAX_PAUSE_MS = 8 };

static struct flock one_byte(short type, off_t offset)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

/* ---- Files ---- */

/* A byte that no file reaches, because on SMB a lock also stops a player from reading. */
#define FILE_BYTE ((off_t)1 << (8 * sizeof(off_t) - 2))

static bool is_locked(int fd, short for_type, off_t offset)
{
    struct flock lock = one_byte(for_type, offset);
    return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool claim_file(int fd)
{
    /* A process's lock, since that of an open file would live on in a shell that shares it. */
    struct flock lock = one_byte(F_WRLCK, FILE_BYTE);
    return fcntl(fd, F_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES) ||
           !is_locked(fd, F_RDLCK, FILE_BYTE);
}

bool claim_is_on_file(const char *path)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return false;
    const bool is_claimed = is_locked(fd, F_RDLCK, FILE_BYTE);
    close(fd);
    return is_claimed;
}

/* ---- Names: each stands for one byte of its folder ---- */

static pthread_mutex_t names_lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    const char *path; /* NULL for a free place */
    int folder_fd;
} names[MAX_NAMES];

static char *last_part(char *path)
{
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Unlike realpath(), this also follows a link to a file that is not there yet. */
static void follow_links(char path[PATH_MAX])
{
    char target[PATH_MAX];
    ssize_t length;
    for (int i = 0; i < MAX_LINKS && (length = readlink(path, target, sizeof target)) > 0; i++) {
        char *from = target[0] == '/' ? path : last_part(path);
        snprintf(from, (size_t)(path + PATH_MAX - from), "%.*s", (int)length, target);
    }
}

/* A folder takes only shared locks, so each run locks and then looks for another's. Two that do so
 * at once both step back, for different times. */
static bool lock_folder(int fd, off_t offset)
{
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct flock lock = one_byte(F_RDLCK, offset), unlock = one_byte(F_UNLCK, offset);
        if (fcntl(fd, F_OFD_SETLK, &lock) != 0 || !is_locked(fd, F_WRLCK, offset))
            return true;
        fcntl(fd, F_OFD_SETLK, &unlock);
        const int64_t now_ns = clock_now_ns();
        wait_until_ns(-1, now_ns + now_ns % MAX_PAUSE_MS * NS_PER_MS);
    }
    return false;
}

static void remember(const char *path, int folder_fd)
{
    pthread_mutex_lock(&names_lock);
    for (int i = 0; i < MAX_NAMES; i++) {
        if (!names[i].path) {
            names[i].path = path;
            names[i].folder_fd = folder_fd;
            break;
        }
    }
    pthread_mutex_unlock(&names_lock);
}

bool claim_name(const char *path)
{
    char place[PATH_MAX];
    snprintf(place, sizeof place, "%s", path);
    follow_links(place);
    char *name = last_part(place);
    const off_t offset =
        av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), 0, (const uint8_t *)name, strlen(name));
    *name = '\0';

    const int fd = open(place[0] ? place : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return true;
    if (!lock_folder(fd, offset)) {
        close(fd);
        return false;
    }
    remember(path, fd);
    return true;
}

void claim_release_name(const char *path)
{
    pthread_mutex_lock(&names_lock);
    for (int i = 0; i < MAX_NAMES; i++) {
        if (names[i].path && strcmp(names[i].path, path) == 0) {
            close(names[i].folder_fd);
            names[i].path = NULL;
        }
    }
    pthread_mutex_unlock(&names_lock);
}
