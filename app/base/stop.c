#include "base/stop.h"

#include "base/message.h"
#include "base/wait.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

static const struct stop *_Atomic signalled_stop;
static atomic_int first_signal;

bool stop_open(struct stop *stop)
{
    stop->fd = eventfd(0, EFD_CLOEXEC);
    stop->interrupt_fd = eventfd(0, EFD_CLOEXEC);
    if (stop->fd >= 0 && stop->interrupt_fd >= 0)
        return true;
    message("cannot start: %s", strerror(errno));
    stop_close(stop);
    return false;
}

void stop_close(struct stop *stop)
{
    signalled_stop = NULL;
    if (stop->fd >= 0)
        close(stop->fd);
    if (stop->interrupt_fd >= 0)
        close(stop->interrupt_fd);
}

void stop_request(const struct stop *stop)
{
    eventfd_write(stop->fd, 1);
}

void stop_interrupt(const struct stop *stop)
{
    eventfd_write(stop->interrupt_fd, 1);
    stop_request(stop);
}

bool stop_is_requested(const struct stop *stop)
{
    return !wait_until_ns(stop->fd, 0);
}

static void handle_signal(int number)
{
    int saved_errno = errno;
    atomic_compare_exchange_strong(&first_signal, &(int){0}, number);
    const struct stop *stop = signalled_stop;
    if (stop)
        stop_interrupt(stop);
    errno = saved_errno;
}

void stop_on_signals(const struct stop *stop)
{
    signalled_stop = stop;
    struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    struct sigaction hangup; /* nohup has asked us to outlive the terminal */
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int stop_signal(void)
{
    return first_signal;
}
