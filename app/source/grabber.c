#include "source/grabber.h"

#include "clock.h"

#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define CLOSE_PATIENCE_NS (500 * NS_PER_MS)

struct grabber {
    atomic_int owners; /* the caller and the thread: whichever leaves last frees it */
    pthread_t thread;
    sem_t wanted;
    atomic_bool closing;
    int done_fd;
    atomic_bool succeeded; /* stored after each step, which publishes the fields below */

    struct capture *capture;
    struct capture_mode mode;
    bool is_camera;
    char name[];
};

static void destroy(struct grabber *grabber)
{
    if (grabber->done_fd >= 0)
        close(grabber->done_fd);
    sem_destroy(&grabber->wanted);
    free(grabber);
}

static void leave(struct grabber *grabber)
{
    if (atomic_fetch_sub(&grabber->owners, 1) == 1)
        destroy(grabber);
}

/* Report a step's result, and return whether another is wanted. */
static bool finish_step(struct grabber *grabber, bool succeeded)
{
    atomic_store(&grabber->succeeded, succeeded);
    eventfd_write(grabber->done_fd, 1);
    while (sem_wait(&grabber->wanted) != 0)
        continue; /* a signal */
    return !atomic_load(&grabber->closing);
}

static void *run(void *argument)
{
    struct grabber *grabber = argument;
    grabber->capture = capture_open(grabber->name, grabber->is_camera, &grabber->mode);
    bool succeeded = grabber->capture != NULL;
    while (finish_step(grabber, succeeded))
        succeeded = capture_grab(grabber->capture);
    capture_close(grabber->capture);
    leave(grabber);
    return NULL;
}

struct grabber *grabber_open(const char *name, bool is_camera, struct capture_mode wish)
{
    struct grabber *grabber = calloc(1, sizeof *grabber + strlen(name) + 1);
    if (!grabber)
        return NULL;
    atomic_init(&grabber->owners, 2);
    sem_init(&grabber->wanted, 0, 0);
    grabber->done_fd = eventfd(0, EFD_CLOEXEC);
    grabber->mode = wish;
    grabber->is_camera = is_camera;
    memcpy(grabber->name, name, strlen(name) + 1);
    if (grabber->done_fd >= 0 && pthread_create(&grabber->thread, NULL, run, grabber) == 0)
        return grabber;
    destroy(grabber);
    return NULL;
}

void grabber_grab(struct grabber *grabber)
{
    sem_post(&grabber->wanted);
}

enum grab grabber_wait(struct grabber *grabber, int stop_fd, int timeout_ms)
{
    struct pollfd watched[] = {{stop_fd, POLLIN, 0}, {grabber->done_fd, POLLIN, 0}};
    if (poll(watched, 2, timeout_ms) <= 0)
        return GRAB_PENDING;
    if (watched[0].revents)
        return GRAB_STOPPED;
    eventfd_read(grabber->done_fd, &(eventfd_t){0});
    return atomic_load(&grabber->succeeded) ? GRAB_DONE : GRAB_FAILED;
}

struct capture *grabber_capture(const struct grabber *grabber)
{
    return grabber->capture;
}

struct capture_mode grabber_mode(const struct grabber *grabber)
{
    return grabber->mode;
}

void grabber_close(struct grabber *grabber)
{
    if (!grabber)
        return;
    atomic_store(&grabber->closing, true);
    sem_post(&grabber->wanted);

    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int64_t nanoseconds = now.tv_nsec + CLOSE_PATIENCE_NS;
    const struct timespec deadline = {now.tv_sec + nanoseconds / NS_PER_S, nanoseconds % NS_PER_S};
    if (pthread_timedjoin_np(grabber->thread, NULL, &deadline) != 0)
        pthread_detach(grabber->thread);
    leave(grabber);
}
