#include "source/camera/camera.h"

#include "base/wait.h"
#include "source/camera/arrival.h"
#include "source/camera/diagnose.h"
#include "source/camera/link.h"
#include "source/camera/losses.h"
#include "source/camera/next.h"
#include "v4l2/format.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define STALL_NS (3 * NS_PER_S)
#define RESTART_NS (10 * NS_PER_S) /* of silence; reopening revives many a stuck camera */
#define LOOK_PERIOD_NS (250 * NS_PER_MS)
#define USUAL_RATE ((struct rate){30, 1}) /* assumed of a camera that is not there yet */

/* A slow camera has stalled only after this many of its periods. */
enum { STALL_PERIODS = 4 };

/* What the camera is doing. A frame that arrives sets it back to SENDING. */
enum condition { SENDING, AWAITED, SWITCHED, ASLEEP, WAKING, STALLED, REOPENED, BROKEN, UNPLUGGED };

static const char *const captions[] = {
    [SENDING] = NULL,
    [AWAITED] = "There is no camera; waiting…",
    [SWITCHED] = "Starting the camera…",
    [ASLEEP] = "The camera is off until a program reads",
    [WAKING] = "Starting the camera…",
    [STALLED] = "The camera sends nothing; waiting…",
    [REOPENED] = "The camera sends nothing; waiting…",
    [BROKEN] = "The camera has failed; trying again…",
    [UNPLUGGED] = "The camera is unplugged; waiting…",
};

struct camera {
    struct source source;
    struct link link;
    enum condition condition;
    bool is_paused, is_unwanted;
    int64_t started_ns, last_frame_ns, next_look_ns;
    int64_t origin_ns, last_time_ns; /* of the stream's clock, which runs on while unplugged */
    unsigned feeds_started;
    struct arrival arrival;
    struct losses losses;

    struct fault last_refusal; /* why it could not be reopened */
    int refusals;              /* how often in a row, for that same cause */
};

static const char *path_of(const struct camera *camera)
{
    return camera->link.node.path;
}

/* True if the condition has changed, so that each change is reported once. */
static bool enter(struct camera *camera, enum condition condition)
{
    const bool has_changed = camera->condition != condition;
    camera->condition = condition;
    camera->source.state.trouble = captions[condition];
    return has_changed;
}

static void announce(const struct camera *camera, void (*say)(const char *format, ...),
                     const char *event)
{
    const struct feed *feed = camera->link.feed;
    const struct mode *mode = &feed->mode;
    char details[64] = "";
    if (mode->rate.frames)
        av_strlcatf(details, sizeof details, " at %.4g fps", mode_fps(mode));
    if (feed->method)
        av_strlcatf(details, sizeof details, ", by %s", feed->method);
    say("camera %s (%s)%s: %dx%d %s%s", path_of(camera), camera->link.node.name, event, mode->width,
        mode->height, fourcc_name(mode->fourcc).text, details);
}

static bool start(struct camera *camera, struct fault *fault)
{
    if (!link_start(&camera->link, fault))
        return false;
    camera->source.state.capture_method = camera->link.feed->method;
    camera->started_ns = clock_now_ns();
    camera->feeds_started++;
    camera->refusals = 0;
    losses_restart(&camera->losses);
    return true;
}

/* ---- While it is closed ---- */

static void report_unplugged(struct camera *camera)
{
    camera->refusals = 0;
    if (enter(camera, UNPLUGGED))
        message_on_screen("camera %s was unplugged; waiting for it to come back", path_of(camera));
}

/* For a moment after a replug, udev has not yet given the device its permissions. */
static void report_refusal(struct camera *camera, const char *path, const struct fault *fault)
{
    enum { PATIENT_TRIES = 4 };
    if (strcmp(fault->text, camera->last_refusal.text) != 0)
        camera->refusals = 0;
    camera->last_refusal = *fault;
    if (camera->refusals < PATIENT_TRIES && ++camera->refusals == PATIENT_TRIES) {
        enter(camera, BROKEN);
        message_on_screen("still waiting for camera %s: %s", path, fault->text);
    }
}

static void try_to_reopen(struct camera *camera)
{
    struct fault fault;
    if (!link_find(&camera->link))
        report_unplugged(camera);
    else if (!link_open(&camera->link, &fault) || !start(camera, &fault))
        report_refusal(camera, path_of(camera), &fault);
}

static void take_camera(struct camera *camera, const struct node *node)
{
    link_adopt(&camera->link, node);
    camera->next_look_ns = camera->refusals = 0;
    enter(camera, camera->is_unwanted ? ASLEEP : SWITCHED);
    if (camera->is_unwanted)
        message_on_screen("camera %s (%s) will be used", node->path, node->name);
}

static void look_for_arrival(struct camera *camera)
{
    struct node node;
    struct fault fault;
    const enum arrival_event event =
        arrival_look(&camera->arrival, camera->link.config, &node, &fault);
    if (event == ARRIVAL_READY) {
        take_camera(camera, &node);
    } else if (event == ARRIVAL_REFUSED) {
        report_refusal(camera, node.path, &fault);
    } else {
        camera->refusals = 0;
        enter(camera, AWAITED);
    }
}

/* ---- While it is open ---- */

/* An open handle would keep the camera's number taken, so it is closed before anything else. */
static void report_broken(struct camera *camera, const struct fault *fault)
{
    link_close(&camera->link);
    /* The driver fails first, and its device file goes a moment later. */
    wait_until_ns(camera->link.config->stop_fd, clock_now_ns() + LOOK_PERIOD_NS);
    if (!link_is_present(&camera->link))
        report_unplugged(camera);
    else if (enter(camera, BROKEN))
        message_on_screen("camera %s has failed: %s; starting it again", path_of(camera),
                          fault->text);
}

static void watch_silence(struct camera *camera)
{
    const struct feed *feed = camera->link.feed;
    const struct rate rate = feed->mode.rate;
    const int64_t allowed_ns = rate.frames ? rate_time_ns(rate, STALL_PERIODS) : 0;
    const int64_t silence_ns = clock_now_ns() - MAX(camera->last_frame_ns, camera->started_ns);
    const bool has_stalled = silence_ns > MAX(STALL_NS, allowed_ns);
    const char *damage = camera->losses.damage.text;
    if (has_stalled && *damage)
        losses_confirm(&camera->losses);
    if (has_stalled && camera->condition != REOPENED && enter(camera, STALLED)) {
        const int seconds = (int)(silence_ns / NS_PER_S);
        if (*damage)
            message_on_screen("camera %s has sent only damaged frames for %d s: %s; try a smaller "
                              "-s, or another cable or port",
                              path_of(camera), seconds, damage);
        else
            message_on_screen("camera %s has sent nothing for %d s; still waiting", path_of(camera),
                              seconds);
    } else if (silence_ns > MAX(RESTART_NS, 2 * allowed_ns) &&
               !feed->driver->cannot_be_interrupted) {
        if (enter(camera, REOPENED))
            message("camera %s is still silent; opening it again", path_of(camera));
        link_close(&camera->link);
    }
}

static void report_recovery(struct camera *camera)
{
    const enum condition was = camera->condition;
    enter(camera, SENDING);
    if (was == SWITCHED)
        announce(camera, message_on_screen, "");
    else if (was == WAKING)
        announce(camera, message, " is on");
    else if (was != SENDING)
        announce(camera, message_on_screen, " is back");
}

static struct timed_frame accept_frame(struct camera *camera, const struct feed_result *result)
{
    report_recovery(camera);
    losses_settle(&camera->losses, path_of(camera), result->arrival_ns);

    if (camera->last_frame_ns)
        camera->last_time_ns = MAX(result->captured_ns - camera->origin_ns, camera->last_time_ns);
    else
        camera->origin_ns = result->captured_ns;
    camera->last_frame_ns = result->arrival_ns;
    return (struct timed_frame){result->frame, camera->last_time_ns,
                                .arrival_ns = result->arrival_ns, .feed = camera->feeds_started};
}

static enum source_event read_feed(struct camera *camera, struct timed_frame *timed)
{
    struct feed *feed = camera->link.feed;
    struct feed_result result = {0};
    feed->needs_proof = losses_need_proof(&camera->losses);
    const enum feed_event event = feed->driver->read(feed, camera->is_paused, &result);
    if (event == FEED_FAILED) {
        message("cannot read camera %s: %s", path_of(camera), result.fault.text);
        return SOURCE_FAILED;
    }
    if (event == FEED_BROKEN) {
        report_broken(camera, &result.fault);
        return SOURCE_AGAIN;
    }
    /* In a pause the driver is still drained, to keep frames fresh and to see an unplug. */
    if (camera->is_paused) {
        camsieve_frame_release(result.frame);
        if (result.lost && !result.fault.text[0])
            report_recovery(camera);
        camera->started_ns = clock_now_ns();
        return SOURCE_AGAIN;
    }

    losses_add(&camera->losses, &result);
    if (event == FEED_QUIET) {
        watch_silence(camera);
        return SOURCE_AGAIN;
    }
    *timed = accept_frame(camera, &result);
    return SOURCE_FRAME;
}

static enum source_event camera_read(struct source *source, struct timed_frame *timed)
{
    struct camera *camera = (struct camera *)source;
    const int stop_fd = camera->link.config->stop_fd;
    if (camera->losses.drops > 0) {
        camera->losses.drops--;
        return SOURCE_DROPPED;
    }
    if (!wait_until_ns(stop_fd,
                       camera->link.feed ? 0 : clock_now_ns() + FEED_WAIT_MS * NS_PER_MS / 2))
        return SOURCE_END;

    if (clock_now_ns() >= camera->next_look_ns) {
        camera->next_look_ns = clock_now_ns() + LOOK_PERIOD_NS;
        if (!camera->link.is_adopted)
            look_for_arrival(camera);
        else if (!camera->link.feed && camera->condition != ASLEEP)
            try_to_reopen(camera);
        else if (!link_is_present(&camera->link) && !camera->link.feed)
            link_find(&camera->link);
    }
    return camera->link.feed ? read_feed(camera, timed) : SOURCE_AGAIN;
}

/* ---- What the user and the outputs ask ---- */

static void camera_apply(struct source *source, const struct source_request *request)
{
    struct camera *camera = (struct camera *)source;
    camera->is_paused = request->is_paused;
    camera->is_unwanted = request->is_unwanted;
    for (int i = 0; i < request->camera_switches; i++) {
        struct node node;
        if (next_camera(&camera->link, &node))
            take_camera(camera, &node);
    }
    if (!camera->link.is_adopted)
        return;
    if (request->is_unwanted && enter(camera, ASLEEP)) {
        link_close(&camera->link);
        message("camera %s is off until a program reads the virtual camera", path_of(camera));
    } else if (!request->is_unwanted && camera->condition == ASLEEP) {
        enter(camera, WAKING);
        camera->next_look_ns = camera->refusals = 0;
    }
}

static void report_damage(struct source *source, const struct timed_frame *timed, const char *cause)
{
    (void)timed;
    losses_report(&((struct camera *)source)->losses, cause);
}

/* ---- Opening and closing ---- */

bool camera_claims(const struct source_config *config)
{
    char path[PATH_MAX];
    return config->input ? node_named(config->input, path)
                         : config->waits_for_camera || node_find_first(path);
}

static void camera_close(struct source *source)
{
    link_free(&((struct camera *)source)->link);
    free(source);
}

struct source *camera_create(const struct source_config *config)
{
    struct camera *camera = calloc(1, sizeof *camera);
    if (!camera) {
        message("cannot open the camera: out of memory");
        return NULL;
    }
    camera->source.driver = &camera_source;
    camera->source.kind = SOURCE_LIVE;
    camera->link.config = config;
    camera->losses = LOSSES_INIT;
    return &camera->source;
}

bool camera_is_chosen(const struct source *source)
{
    return ((const struct camera *)source)->link.is_adopted;
}

static void take_mode(struct source *source, const struct mode *mode, struct rate usual_rate)
{
    source->width = mode->width;
    source->height = mode->height;
    source->rate = mode->rate.frames ? mode->rate : usual_rate;
}

static void begin_waiting(struct camera *camera)
{
    const struct source_config *config = camera->link.config;
    const struct mode wanted = {0, config->width, config->height, config->rate};
    take_mode(&camera->source, &wanted, USUAL_RATE);
    camera->source.is_awaited = true;
    enter(camera, AWAITED);
    arrival_announce_wait(config);
}

/* A failure comes after a message. On demand, the camera is only tried: its lamp stays off. */
static enum status open_first(struct camera *camera, const struct node *node)
{
    const bool on_demand = camera->link.config->on_demand;
    struct fault fault;
    const bool is_usable = diagnose_node(node, &fault);
    if (is_usable && !link_adopt(&camera->link, node))
        return STATUS_USAGE;
    if (!is_usable || !link_open(&camera->link, &fault) || (!on_demand && !start(camera, &fault))) {
        message("cannot open camera %s: %s", node->path, fault.text);
        return STATUS_FAILED;
    }
    announce(camera, message, "");
    take_mode(&camera->source, &camera->link.feed->mode, DEFAULT_RATE);
    if (on_demand) {
        link_close(&camera->link);
        enter(camera, WAKING);
    }
    return STATUS_OK;
}

static enum status camera_open(const struct source_config *config, struct source **opened)
{
    struct source *source = camera_create(config);
    if (!source)
        return STATUS_FAILED;
    struct node node;
    enum status status = STATUS_OK;
    if (arrival_find(config, &node) || !config->waits_for_camera)
        status = open_first((struct camera *)source, &node);
    else
        begin_waiting((struct camera *)source);
    if (status == STATUS_OK)
        *opened = source;
    else
        camera_close(source);
    return status;
}

const struct source_driver camera_source = {camera_open, camera_read, camera_close, camera_apply,
                                            .report_damage = report_damage};
