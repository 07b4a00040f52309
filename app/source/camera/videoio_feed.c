/* A camera read through OpenCV's videoio, which knows more formats than direct capture does. */
#include "base/clock.h"
#include "opencv/grabber.h"
#include "source/camera/feed.h"

#include <stdlib.h>

enum { MAX_FAILED_GRABS = 3 }; /* in a row: one alone is a bad frame */

struct videoio_feed {
    struct feed feed;
    const struct source_config *config;
    struct grabber *grabber;
    int failed_grabs;
};

static bool videoio_start(struct feed *feed, struct fault *fault)
{
    (void)fault;
    grabber_grab(((struct videoio_feed *)feed)->grabber);
    return true;
}

static enum feed_event videoio_read(struct feed *feed, bool discards, struct feed_result *result)
{
    struct videoio_feed *videoio = (struct videoio_feed *)feed;
    const enum grab grab = grabber_wait(videoio->grabber, videoio->config->stop_fd, FEED_WAIT_MS);
    if (grab != GRAB_DONE && grab != GRAB_FAILED)
        return FEED_QUIET;
    videoio->failed_grabs = grab == GRAB_FAILED ? videoio->failed_grabs + 1 : 0;
    if (videoio->failed_grabs == MAX_FAILED_GRABS) {
        fault_set(&result->fault, "videoio gets no frame from it");
        return FEED_BROKEN;
    }

    result->captured_ns = result->arrival_ns = clock_now_ns();
    if (grab == GRAB_DONE && !discards &&
        grabber_retrieve(videoio->grabber, videoio->config->engine, &result->frame,
                         &result->fault) == FILL_FAILED)
        return FEED_FAILED;
    grabber_grab(videoio->grabber);
    result->lost = grab == GRAB_DONE && !result->frame;
    return result->frame ? FEED_FRAME : FEED_QUIET;
}

static void videoio_close(struct feed *feed)
{
    grabber_close(((struct videoio_feed *)feed)->grabber);
    free(feed);
}

struct feed *videoio_feed_open(const struct source_config *config, const struct node *node,
                               const struct mode *wanted, struct fault *fault)
{
    static const struct feed_driver driver = {videoio_start, videoio_read, videoio_close,
                                              .cannot_be_interrupted = true};
    struct videoio_feed *videoio = malloc(sizeof *videoio);
    if (!videoio) {
        fault_no_memory(fault);
        return NULL;
    }
    struct capture_mode mode = {wanted->width, wanted->height, .fps = mode_fps(wanted)};
    *videoio = (struct videoio_feed){
        {&driver, .method = "videoio"},
        config,
        .grabber = grabber_open(node->path, true, &mode, config->stop_fd, fault)};
    if (!videoio->grabber) {
        free(videoio);
        return NULL;
    }
    videoio->feed.mode = (struct mode){mode.fourcc, mode.width, mode.height, grabber_rate(&mode)};
    return &videoio->feed;
}
