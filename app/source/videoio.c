/* Cameras, URLs and GStreamer pipelines, through OpenCV's videoio. */
#include "clock.h"
#include "source/discover.h"
#include "source/drivers.h"
#include "source/grabber.h"

#include <libavutil/rational.h>
#include <stdlib.h>

enum {
    STALL_MS = 3000,
    MAX_FAILED_GRABS = 3, /* in a row and at once: one alone is a bad frame */
};

struct videoio {
    struct source source;
    const struct source_config *config;
    const char *name;
    bool is_camera;
    char camera_path[CAMERA_PATH_BYTES];

    struct grabber *grabber;
    bool grabbed;                 /* a frame waits to be retrieved */
    struct capture_picture shape; /* the size and kind that the next frame probably has */
    int64_t frames, frames_in_pass;
    int64_t first_arrival_ns, arrival_ns;
    bool stalled;      /* the current grab has taken long */
    bool said_stalled; /* since the last frame */
    int failed_grabs;
};

/* Open the input and begin to grab. False after a message. */
static bool start(struct videoio *videoio, struct capture_mode *mode)
{
    const struct source_config *config = videoio->config;
    *mode = (struct capture_mode){.width = config->width, .height = config->height};
    if (config->rate.frames > 0)
        mode->fps = (double)config->rate.frames / config->rate.seconds;
    videoio->grabber = grabber_open(videoio->name, videoio->is_camera, *mode);
    enum grab grab = videoio->grabber ? GRAB_PENDING : GRAB_FAILED;
    while (grab == GRAB_PENDING)
        grab = grabber_wait(videoio->grabber, config->stop_fd, -1);
    if (grab != GRAB_DONE) {
        message("cannot open %s: %s", videoio->name,
                grab == GRAB_STOPPED ? "stopped while waiting for it"
                : videoio->is_camera
                    ? "OpenCV's videoio finds no format in it that it can use; try another camera"
                    : "OpenCV's videoio cannot read it; check the address or the pipeline, or set "
                      "CAMSIEVE_DEBUG=1 to see why");
        return false;
    }

    *mode = grabber_mode(videoio->grabber);
    struct fault fault;
    if (!fill_size_allowed(mode->width, mode->height, &fault)) {
        message("cannot open %s: %s", videoio->name, fault.text);
        return false;
    }
    videoio->shape = (struct capture_picture){.width = mode->width, .height = mode->height};
    videoio->frames_in_pass = 0;
    grabber_grab(videoio->grabber);
    return true;
}

static enum fill acquire(const struct videoio *videoio, camsieve_frame **frame, struct fault *fault)
{
    const struct capture_picture *shape = &videoio->shape;
    return fill_acquire(videoio->config->engine,
                        shape->is_grey ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR, shape->width,
                        shape->height, frame, fault);
}

/* videoio decodes straight into a frame of the expected shape, or else into memory of its own. */
static enum fill retrieve(struct videoio *videoio, camsieve_frame **frame, struct fault *fault)
{
    struct capture_picture picture = videoio->shape;
    picture.data = NULL;
    if (picture.width > 0 && picture.height > 0) {
        const enum fill fill = acquire(videoio, frame, fault);
        if (fill != FILL_DONE)
            return fill;
        picture.data = camsieve_frame_plane(*frame, 0);
        picture.stride = camsieve_frame_stride(*frame, 0);
    }
    const uint8_t *offered = picture.data;
    if (!capture_retrieve(grabber_capture(videoio->grabber), &picture))
        return fault_set(fault, "videoio cannot decode a frame to 8-bit grey or BGR");
    if (picture.data == offered)
        return FILL_DONE;

    camsieve_frame_release(*frame);
    videoio->shape = picture;
    const enum fill fill = acquire(videoio, frame, fault);
    if (fill == FILL_DONE)
        fill_copy(fill_plane(*frame, 0), picture.data, (ptrdiff_t)picture.stride);
    return fill;
}

static enum source_event deliver(struct videoio *videoio, struct shot *shot)
{
    const bool is_live = videoio->source.kind == SOURCE_LIVE;
    camsieve_frame *frame = NULL;
    struct fault fault;
    const enum fill fill = retrieve(videoio, &frame, &fault);
    if (fill != FILL_DONE)
        camsieve_frame_release(frame);
    if (fill == FILL_POOL_EMPTY && !is_live)
        return SOURCE_AGAIN;
    if (fill == FILL_FAILED || (fill == FILL_BROKEN && !videoio->is_camera)) {
        message("cannot read %s: %s", videoio->name, fault.text);
        return SOURCE_FAILED;
    }
    videoio->grabbed = false;
    grabber_grab(videoio->grabber);
    if (fill != FILL_DONE)
        return SOURCE_DROPPED;

    if (!videoio->frames)
        videoio->first_arrival_ns = videoio->arrival_ns;
    /* videoio's own timestamps are too often wrong or 0. */
    const int64_t time_ns = is_live ? videoio->arrival_ns - videoio->first_arrival_ns
                                    : rate_time_ns(videoio->source.rate, videoio->frames);
    *shot = (struct shot){frame, time_ns, videoio->arrival_ns};
    videoio->frames++;
    videoio->frames_in_pass++;
    return SOURCE_FRAME;
}

static enum source_event camera_grab_failed(struct videoio *videoio)
{
    /* After a long silence it was only videoio's own patience that ran out. */
    const bool timed_out = videoio->stalled;
    videoio->stalled = false;
    if (!timed_out && ++videoio->failed_grabs == MAX_FAILED_GRABS) {
        message("camera %s was unplugged or has failed; plug it in again and restart",
                videoio->name);
        return SOURCE_FAILED;
    }
    grabber_grab(videoio->grabber);
    return SOURCE_AGAIN;
}

static enum source_event finish_pass(struct videoio *videoio)
{
    if (!videoio->frames_in_pass) {
        message("cannot read %s: OpenCV's videoio gets no frame from it; set CAMSIEVE_DEBUG=1 to "
                "see why",
                videoio->name);
        return SOURCE_FAILED;
    }
    if (!videoio->config->loop)
        return SOURCE_END;
    grabber_close(videoio->grabber);
    return start(videoio, &(struct capture_mode){0}) ? SOURCE_AGAIN : SOURCE_FAILED;
}

static enum source_event videoio_read(struct source *source, struct shot *shot)
{
    struct videoio *videoio = (struct videoio *)source;
    if (videoio->grabbed)
        return deliver(videoio, shot);
    switch (grabber_wait(videoio->grabber, videoio->config->stop_fd, STALL_MS)) {
    case GRAB_DONE:
        videoio->arrival_ns = clock_now_ns();
        videoio->grabbed = true;
        videoio->stalled = videoio->said_stalled = false;
        videoio->failed_grabs = 0;
        return deliver(videoio, shot);
    case GRAB_FAILED:
        return videoio->is_camera ? camera_grab_failed(videoio) : finish_pass(videoio);
    case GRAB_PENDING:
        if (!videoio->said_stalled)
            message_on_screen("%s has sent nothing for %d s; still waiting", videoio->name,
                              STALL_MS / 1000);
        videoio->stalled = videoio->said_stalled = true;
        return SOURCE_AGAIN;
    default:
        return SOURCE_END;
    }
}

static void videoio_close(struct source *source)
{
    struct videoio *videoio = (struct videoio *)source;
    grabber_close(videoio->grabber);
    free(videoio);
}

static struct videoio *create(const struct source_config *config)
{
    struct videoio *videoio = calloc(1, sizeof *videoio);
    if (videoio)
        videoio->config = config;
    else
        message("cannot open the input: out of memory");
    return videoio;
}

static struct rate rate_of(double fps)
{
    if (!(fps >= 0.01 && fps < 1000))
        return DEFAULT_RATE;
    const AVRational rate = av_d2q(fps, 240000);
    return (struct rate){rate.num, rate.den};
}

static struct source *camera_open(const struct source_config *config)
{
    struct videoio *videoio = create(config);
    if (!videoio)
        return NULL;
    videoio->is_camera = true;
    videoio->name = videoio->camera_path;
    if (config->input)
        camera_named(config->input, videoio->camera_path);
    else
        camera_find_first(videoio->camera_path);

    char model[CAMERA_NAME_BYTES];
    struct fault fault;
    struct capture_mode mode;
    if (!camera_check(videoio->name, model, &fault)) {
        message("cannot open camera %s: %s", videoio->name, fault.text);
    } else if (start(videoio, &mode)) {
        const struct rate rate = rate_of(mode.fps);
        videoio->source = (struct source){.kind = SOURCE_LIVE, .rate = rate};
        message("camera %s (%s): %dx%d %s at %.4g fps, through videoio", videoio->name, model,
                mode.width, mode.height, mode.fourcc, (double)rate.frames / rate.seconds);
        return &videoio->source;
    }
    videoio_close(&videoio->source);
    return NULL;
}

static struct source *url_open(const struct source_config *config)
{
    struct videoio *videoio = create(config);
    if (!videoio)
        return NULL;
    videoio->name = config->input;
    struct capture_mode mode;
    if (!start(videoio, &mode)) {
        videoio_close(&videoio->source);
        return NULL;
    }
    /* What has a length can wait for its reader. Anything else is taken to be happening now. */
    const bool has_length = mode.frame_count >= 1 && mode.frame_count < INT32_MAX;
    videoio->source.kind = has_length ? SOURCE_TIMED : SOURCE_LIVE;
    videoio->source.rate = rate_of(mode.fps);
    if (has_length && !config->loop)
        videoio->source.duration_ns = rate_time_ns(videoio->source.rate, (int64_t)mode.frame_count);
    return &videoio->source;
}

const struct source_driver camera_source = {camera_open, videoio_read, videoio_close};
const struct source_driver url_source = {url_open, videoio_read, videoio_close};
