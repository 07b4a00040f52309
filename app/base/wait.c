#include "base/wait.h"

#include "base/clock.h"

#include <errno.h>
#include <poll.h>

bool wait_until_ns(int stop_fd, int64_t deadline_ns)
{
    struct pollfd stop = {.fd = stop_fd, .events = POLLIN};
    int ready;
    do {
        int64_t now_ns = clock_now_ns();
        int64_t left_ns = deadline_ns > now_ns ? deadline_ns - now_ns : 0;
        struct timespec timeout = {.tv_sec = left_ns / NS_PER_S, .tv_nsec = left_ns % NS_PER_S};
        ready = ppoll(&stop, 1, &timeout, NULL);
    } while (ready < 0 && errno == EINTR);
    return ready == 0;
}

void wait_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

bool wait_for_signal(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns)
{
    if (!deadline_ns)
        return pthread_cond_wait(condition, lock) == 0;
    struct timespec deadline = {deadline_ns / NS_PER_S, deadline_ns % NS_PER_S};
    return pthread_cond_timedwait(condition, lock, &deadline) != ETIMEDOUT;
}
