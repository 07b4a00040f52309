#include "source/url/url.h"

#include "base/clock.h"
#include "opencv/grabber.h"

#include <stdlib.h>

enum { STALL_MS = 3000 };

struct videoio {
    struct source source;
    const struct source_config *config;
    const char *name;

    struct grabber *grabber;
    bool grabbed; /* a frame waits to be retrieved */
    int64_t frames, frames_in_pass;
    int64_t first_arrival_ns, arrival_ns;
    bool said_stalled; /* since the last frame */
};

/* Open the input and begin to grab. False after a message. */
static bool start(struct videoio *videoio, struct capture_mode *mode)
{
    struct fault fault;
    *mode = (struct capture_mode){0};
    videoio->grabber = grabber_open(videoio->name, false, mode, videoio->config->stop_fd, &fault);
    if (!videoio->grabber) {
        message("cannot open %s: %s", videoio->name, fault.text);
        return false;
    }
    videoio->frames_in_pass = 0;
    grabber_grab(videoio->grabber);
    return true;
}

static enum source_event deliver(struct videoio *videoio, struct timed_frame *timed)
{
    const bool is_live = videoio->source.kind == SOURCE_LIVE;
    camsieve_frame *frame;
    struct fault fault;
    const enum fill fill =
        grabber_retrieve(videoio->grabber, videoio->config->engine, &frame, &fault);
    if (fill == FILL_POOL_EMPTY && !is_live)
        return SOURCE_AGAIN;
    if (fill == FILL_FAILED || fill == FILL_BROKEN) {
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
    *timed = (struct timed_frame){frame, time_ns, .arrival_ns = videoio->arrival_ns};
    videoio->frames++;
    videoio->frames_in_pass++;
    return SOURCE_FRAME;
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

static enum source_event videoio_read(struct source *source, struct timed_frame *timed)
{
    struct videoio *videoio = (struct videoio *)source;
    if (videoio->grabbed)
        return deliver(videoio, timed);
    switch (grabber_wait(videoio->grabber, videoio->config->stop_fd, STALL_MS)) {
    case GRAB_DONE:
        videoio->arrival_ns = clock_now_ns();
        videoio->grabbed = true;
        videoio->said_stalled = false;
        return deliver(videoio, timed);
    case GRAB_FAILED:
        return finish_pass(videoio);
    case GRAB_PENDING:
        if (!videoio->said_stalled)
            message_on_screen("%s has sent nothing for %d s; still waiting", videoio->name,
                              STALL_MS / 1000);
        videoio->said_stalled = true;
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

static enum status url_open(const struct source_config *config, struct source **opened)
{
    struct videoio *videoio = calloc(1, sizeof *videoio);
    if (!videoio) {
        message("cannot open the input: out of memory");
        return STATUS_FAILED;
    }
    videoio->config = config;
    videoio->name = config->input;
    struct capture_mode mode;
    if (!start(videoio, &mode)) {
        videoio_close(&videoio->source);
        return STATUS_FAILED;
    }
    /* What has a length can wait for its reader. Anything else is taken to be happening now. */
    const bool has_length = mode.frame_count >= 1 && mode.frame_count < INT32_MAX;
    videoio->source.kind = has_length ? SOURCE_TIMED : SOURCE_LIVE;
    videoio->source.rate = grabber_rate(&mode);
    if (has_length && !config->loop)
        videoio->source.duration_ns = rate_time_ns(videoio->source.rate, (int64_t)mode.frame_count);
    *opened = &videoio->source;
    return STATUS_OK;
}

const struct source_driver url_source = {url_open, videoio_read, .close = videoio_close};
