/* The guardian is this program started afresh: a plain fork would keep the real camera's buffers
 * mapped, and so the camera busy. Its standard input is a socket, on which it gets the black frame
 * and then waits for the end. Its standard output is the device.
 */
#include "v4l2/guardian.h"

#include "v4l2/loopback_buffers.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* These two return false once the other side has gone. */
static bool send_all(int fd, const void *data, size_t size)
{
    for (const char *next = data, *end = next + size; next < end;) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(fd, next, (size_t)(end - next), MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        next += sent;
    }
    return true;
}

static bool receive_all(int fd, void *data, size_t size)
{
    for (char *next = data, *end = next + size; next < end;) {
        const ssize_t received = TEMP_FAILURE_RETRY(read(fd, next, (size_t)(end - next)));
        if (received <= 0)
            return false;
        next += received;
    }
    return true;
}

/* ---- In the guardian ---- */

static void guard(void)
{
    size_t size;
    char byte = 0;
    prctl(PR_SET_NAME, GUARDIAN_NAME);
    void *black = receive_all(STDIN_FILENO, &size, sizeof size) ? malloc(size) : NULL;
    if (black && receive_all(STDIN_FILENO, black, size) && send_all(STDIN_FILENO, &byte, 1)) {
        receive_all(STDIN_FILENO, &byte, 1);
        loopback_fill_buffers(STDOUT_FILENO, black, size);
    }
    close(STDOUT_FILENO);
    free(black);
}

/* In place of main(), so that any program that can start a guardian can also be one. */
__attribute__((constructor)) static void guard_if_so_named(void)
{
    if (strcmp(program_invocation_name, GUARDIAN_NAME) == 0) {
        guard();
        _exit(EXIT_SUCCESS);
    }
}

/* ---- In camsieve ---- */

static int plan_descriptors(posix_spawn_file_actions_t *actions, int socket_fd, int device_fd)
{
    int error = posix_spawn_file_actions_adddup2(actions, device_fd, STDOUT_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(actions, socket_fd, STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_addopen(actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    return error ? error : posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO + 1);
}

/* In a session of its own and with signals blocked, it outlives what is aimed at the whole job. */
static int spawn(pid_t *pid, int socket_fd, int device_fd)
{
    sigset_t all_signals;
    sigfillset(&all_signals);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all_signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    char name[] = GUARDIAN_NAME;
    int error = plan_descriptors(&actions, socket_fd, device_fd);
    if (!error)
        error = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, (char *[]){name, NULL},
                            environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int guardian_start(struct guardian *guardian, int device_fd, const void *black, size_t size)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    pid_t pid;
    const int error = spawn(&pid, ends[1], device_fd);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return error;
    }
    *guardian = (struct guardian){pid, ends[0]};
    if (send_all(ends[0], &size, sizeof size) && send_all(ends[0], black, size) &&
        receive_all(ends[0], &(char){0}, 1))
        return 0;
    guardian_dismiss(guardian);
    return EPIPE;
}

void guardian_dismiss(struct guardian *guardian)
{
    if (!guardian->pid)
        return;
    close(guardian->socket_fd);
    TEMP_FAILURE_RETRY(waitpid(guardian->pid, NULL, 0));
    *guardian = (struct guardian){0};
}
