#include "opencv/grabber.h"

#include "base/clock.h"
#include "base/module.h"

#include <errno.h>
#include <libavutil/rational.h>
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

    const struct videoio_functions *videoio;
    struct capture *capture;
    struct capture_mode mode;
    struct bitmap shape; /* the size and kind that the next frame probably has */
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
    grabber->capture = grabber->videoio->open(grabber->name, grabber->is_camera, &grabber->mode);
    bool succeeded = grabber->capture != NULL;
    while (finish_step(grabber, succeeded))
        succeeded = grabber->videoio->grab(grabber->capture);
    grabber->videoio->close(grabber->capture);
    leave(grabber);
    return NULL;
}

static struct grabber *begin_to_open(const struct videoio_functions *videoio, const char *name,
                                     bool is_camera, struct capture_mode wanted)
{
    struct grabber *grabber = calloc(1, sizeof *grabber + strlen(name) + 1);
    if (!grabber)
        return NULL;
    atomic_init(&grabber->owners, 2);
    sem_init(&grabber->wanted, 0, 0);
    grabber->done_fd = eventfd(0, EFD_CLOEXEC);
    grabber->videoio = videoio;
    grabber->mode = wanted;
    grabber->is_camera = is_camera;
    memcpy(grabber->name, name, strlen(name) + 1);
    int error = grabber->done_fd < 0 ? errno : pthread_create(&grabber->thread, NULL, run, grabber);
    if (!error)
        return grabber;
    destroy(grabber);
    errno = error;
    return NULL;
}

struct grabber *grabber_open(const char *name, bool is_camera, struct capture_mode *mode,
                             int stop_fd, struct fault *fault)
{
    *fault = (struct fault){0};
    const struct videoio_functions *videoio =
        module_load("videoio", fault->text, sizeof fault->text);
    if (!videoio)
        return NULL;
    struct grabber *grabber = begin_to_open(videoio, name, is_camera, *mode);
    if (!grabber) {
        (errno == EAGAIN ? fault_no_threads : fault_no_memory)(fault);
        return NULL;
    }
    enum grab grab = GRAB_PENDING;
    while (grab == GRAB_PENDING)
        grab = grabber_wait(grabber, stop_fd, -1);
    if (grab != GRAB_DONE) {
        fault_set(
            fault, "%s",
            grab == GRAB_STOPPED ? "stopped while waiting for it"
            : is_camera
                ? "OpenCV's videoio finds no format in it that it can use; try another camera"
                : "OpenCV's videoio cannot read it; check the address or the pipeline, or set "
                  "CAMSIEVE_DEBUG=1 to see why");
    } else if (fill_size_allowed(grabber->mode.width, grabber->mode.height, fault)) {
        *mode = grabber->mode;
        grabber->shape =
            (struct bitmap){.width = mode->width, .height = mode->height, .channels = 3};
        return grabber;
    }
    grabber_close(grabber);
    return NULL;
}

struct rate grabber_rate(const struct capture_mode *mode)
{
    if (!(mode->fps >= 0.01 && mode->fps < 1000))
        return DEFAULT_RATE;
    const AVRational rate = av_d2q(mode->fps, 240000);
    return (struct rate){rate.num, rate.den};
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

static enum fill acquire(const struct bitmap *shape, camsieve_engine *engine,
                         camsieve_frame **frame, struct fault *fault)
{
    return fill_acquire(engine, shape->channels == 1 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR,
                        shape->width, shape->height, frame, fault);
}

/* videoio decodes straight into a frame of the expected shape, or else into memory of its own. */
static enum fill retrieve(struct grabber *grabber, camsieve_engine *engine, camsieve_frame **frame,
                          struct fault *fault)
{
    struct bitmap bitmap = grabber->shape;
    bitmap.pixels = NULL;
    if (bitmap.width > 0 && bitmap.height > 0) {
        const enum fill fill = acquire(&grabber->shape, engine, frame, fault);
        if (fill != FILL_DONE)
            return fill;
        bitmap.pixels = camsieve_frame_plane(*frame, 0);
        bitmap.stride = camsieve_frame_stride(*frame, 0);
    }
    const uint8_t *offered = bitmap.pixels;
    if (!grabber->videoio->retrieve(grabber->capture, &bitmap))
        return fault_set(fault, "videoio cannot decode a frame to 8-bit grey or BGR");
    if (bitmap.pixels == offered)
        return FILL_DONE;

    camsieve_frame_release(*frame);
    grabber->shape = bitmap;
    const enum fill fill = acquire(&grabber->shape, engine, frame, fault);
    if (fill == FILL_DONE)
        fill_copy(fill_plane(*frame, 0), bitmap.pixels, (ptrdiff_t)bitmap.stride);
    return fill;
}

enum fill grabber_retrieve(struct grabber *grabber, camsieve_engine *engine, camsieve_frame **frame,
                           struct fault *fault)
{
    *frame = NULL;
    const enum fill fill = retrieve(grabber, engine, frame, fault);
    if (fill != FILL_DONE) {
        camsieve_frame_release(*frame);
        *frame = NULL;
    }
    return fill;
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
