/* The frames of the fake cameras, and the clock that they keep. */
#include "base/wait.h"
#include "fake.h"
#include "pipewire/cameras.h"
#include "source/camera/feed.h"

#include <stdlib.h>
#include <sys/param.h>

struct fake_time fake_time;

FAKE(clock_gettime);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    if (clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, now);
    *now = (struct timespec){fake_time.now_ns / NS_PER_S, fake_time.now_ns % NS_PER_S};
    return 0;
}

FAKE(wait_until_ns);
bool __wrap_wait_until_ns(int stop_fd, int64_t deadline_ns)
{
    if (!fake_time.is_stopped)
        fake_time.now_ns = MAX(fake_time.now_ns, deadline_ns);
    return !fake_time.is_stopped;
}

/* ---- Frames: one grey pixel, which lies at the address of its sender ---- */

static int frames_held;

int fake_frames_held(void)
{
    return frames_held;
}

static void count_release(void *camera)
{
    frames_held--;
}

static camsieve_frame *frame_from(struct fake_camera *camera)
{
    camsieve_frame *frame;
    if (camsieve_frame_wrap(CAMSIEVE_FORMAT_GREY, 1, 1, (uint8_t *[]){(uint8_t *)camera},
                            (size_t[]){1}, count_release, camera, &frame) != CAMSIEVE_OK)
        abort();
    frames_held++;
    return frame;
}

const struct fake_camera FAKE_DEMO[1];

const struct fake_camera *fake_sender(const camsieve_frame *frame)
{
    if (camsieve_frame_format(frame) == CAMSIEVE_FORMAT_BGR)
        return FAKE_DEMO;
    return (const struct fake_camera *)camsieve_frame_plane(frame, 0);
}

/* ---- Feeds ---- */

struct fake_feed {
    struct feed feed;
    struct fake_camera *camera;
    int instance;
    int64_t last_frame_ns;
};

static int feeds_open;

int fake_feeds_open(void)
{
    return feeds_open;
}

static bool feed_start(struct feed *feed, struct fault *fault)
{
    struct fake_feed *fake = (struct fake_feed *)feed;
    const int fault_width = fake->camera->fault_width;
    if (fake->camera->start_fault && (!fault_width || fault_width == feed->mode.width)) {
        fault_set(fault, "%s", fake->camera->start_fault);
        return false;
    }
    feed->method = feed->method ? feed->method : "mmap";
    fake->last_frame_ns = fake_time.now_ns;
    fake->camera->is_streaming = true;
    fake->camera->starts++;
    return true;
}

/* As the real feeds do, give up after FEED_WAIT_MS. */
static bool wait_for_frame(struct fake_feed *fake)
{
    const struct rate rate = fake->camera->rate.frames ? fake->camera->rate : (struct rate){10, 1};
    const int64_t due_ns = MAX(fake->last_frame_ns + rate_time_ns(rate, 1), fake_time.now_ns);
    const int64_t limit_ns = fake_time.now_ns + FEED_WAIT_MS * NS_PER_MS;
    const bool comes = fake->camera->stream != STREAM_SILENT && due_ns <= limit_ns;
    fake_time.now_ns = comes ? due_ns : limit_ns;
    if (comes)
        fake->last_frame_ns = due_ns;
    return comes;
}

static enum feed_event fail_with(enum feed_event event, const char *why, struct feed_result *result)
{
    fault_set(&result->fault, "%s", why);
    return event;
}

static enum feed_event feed_read(struct feed *feed, bool discards, struct feed_result *result)
{
    struct fake_feed *fake = (struct fake_feed *)feed;
    struct fake_camera *camera = fake->camera;
    if (!camera->is_streaming)
        return fail_with(FEED_FAILED, "it is read before it was started", result);
    if (camera->instance != fake->instance || camera->gone_ns != INT64_MAX)
        return fail_with(FEED_BROKEN, "No such device", result);
    if (camera->stream == STREAM_BROKEN)
        return fail_with(FEED_BROKEN, "Input/output error", result);
    if (camera->stream == STREAM_FAILED)
        return fail_with(FEED_FAILED, "out of memory", result);
    if (!wait_for_frame(fake))
        return FEED_QUIET;

    discards &= !camera->is_decoding;
    camera->is_decoding = false;
    camera->proofs += camera->leaves_jpegs && feed->needs_proof;
    const bool finds_damage =
        camera->stream == STREAM_DAMAGED && (!camera->leaves_jpegs || feed->needs_proof);
    result->lost = finds_damage || discards;
    if (finds_damage)
        return fail_with(FEED_QUIET, "it is cut short", result);
    if (discards)
        return FEED_QUIET;
    *result = (struct feed_result){frame_from(camera), fake_time.now_ns - camera->age_ns,
                                   fake_time.now_ns, .lost = camera->driver_drops};
    camera->driver_drops = 0;
    return FEED_FRAME;
}

static void feed_close(struct feed *feed)
{
    struct fake_camera *camera = ((struct fake_feed *)feed)->camera;
    camera->is_open = camera->is_streaming = false;
    feeds_open--;
    free(feed);
}

static struct feed *feed_open(const struct feed_driver *driver, const char *method,
                              struct fake_camera *camera, const struct mode *wanted)
{
    struct fake_feed *fake = malloc(sizeof *fake);
    if (!fake)
        abort();
    camera->width = wanted->width && wanted->width < 480 && !camera->is_fixed ? 320 : 640;
    const struct mode mode = {V4L2_PIX_FMT_YUYV, camera->width, camera->width / 4 * 3,
                              camera->rate};
    *fake =
        (struct fake_feed){{driver, mode, .method = method}, camera, .instance = camera->instance};
    camera->is_open = true;
    feeds_open++;
    return &fake->feed;
}

FAKE(direct_feed_open);
struct feed *__wrap_direct_feed_open(const struct source_config *config, const struct node *node,
                                     const struct mode *wanted, bool *needs_videoio,
                                     struct fault *fault)
{
    static const struct feed_driver driver = {feed_start, feed_read, .close = feed_close};
    struct fake_camera *camera = fake_camera_at(node->path);
    if (!camera->needs_videoio)
        return feed_open(&driver, NULL, camera, wanted);
    *needs_videoio = true;
    fault_set(fault, "its format is exotic");
    return NULL;
}

FAKE(videoio_feed_open);
struct feed *__wrap_videoio_feed_open(const struct source_config *config, const struct node *node,
                                      const struct mode *wanted, struct fault *fault)
{
    static const struct feed_driver driver = {feed_start, feed_read, feed_close,
                                              .cannot_be_interrupted = true};
    return feed_open(&driver, "videoio", fake_camera_at(node->path), wanted);
}

FAKE(pipewire_cameras_create);
struct pipewire_cameras *__wrap_pipewire_cameras_create(int64_t patience_ns, const char **problem)
{
    *problem = "there is no PipeWire here";
    return NULL;
}
