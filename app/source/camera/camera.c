#include "source/camera/camera.h"

#include "base/wait.h"
#include "media/jpeg_pool.h"
#include "source/camera/diagnose.h"
#include "source/camera/link.h"
#include "source/camera/next.h"
#include "v4l2/ring.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define STALL_NS (3 * NS_PER_S)
#define RESTART_NS (10 * NS_PER_S) /* of silence; reopening revives many a stuck camera */
#define LOOK_PERIOD_NS (250 * NS_PER_MS)
#define DAMAGE_REPORT_PERIOD_NS (60 * NS_PER_S)

/* A slow camera has stalled only after this many of its periods. */
enum { STALL_PERIODS = 4 };

/* What the camera is doing. A frame that arrives sets it back to SENDING. */
enum condition { SENDING, SWITCHED, ASLEEP, WAKING, STALLED, REOPENED, BROKEN, UNPLUGGED };

static const char *const captions[] = {
    [SENDING] = NULL,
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
    bool is_paused;
    int64_t started_ns, last_frame_ns, next_look_ns, next_damage_report_ns;
    int64_t origin_ns, last_time_ns; /* of the stream's clock, which runs on while unplugged */

    /* A camera that is being pulled out fails many buffers. So lost frames are counted, and damage
     * reported, only once a good frame or a stall shows that it is still there. */
    int lost;
    struct fault damage;
    int64_t uncounted_drops;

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
    camera->lost = camera->refusals = 0;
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
static void report_refusal(struct camera *camera, const struct fault *fault)
{
    enum { PATIENT_TRIES = 4 };
    if (strcmp(fault->text, camera->last_refusal.text) != 0)
        camera->refusals = 0;
    camera->last_refusal = *fault;
    if (camera->refusals < PATIENT_TRIES && ++camera->refusals == PATIENT_TRIES) {
        enter(camera, BROKEN);
        message_on_screen("still waiting for camera %s: %s", path_of(camera), fault->text);
    }
}

static void try_to_reopen(struct camera *camera)
{
    struct fault fault;
    if (!link_find(&camera->link))
        report_unplugged(camera);
    else if (!link_open(&camera->link, &fault) || !start(camera, &fault))
        report_refusal(camera, &fault);
}

/* ---- While it is open ---- */

/* An open handle would keep the camera's number taken, so it is closed before anything else. */
static void report_broken(struct camera *camera, const struct fault *fault)
{
    link_close(&camera->link);
    camera->damage.text[0] = '\0';
    /* The driver fails first, and its device file goes a moment later. */
    wait_until_ns(camera->link.config->stop_fd, clock_now_ns() + LOOK_PERIOD_NS);
    if (!link_is_present(&camera->link))
        report_unplugged(camera);
    else if (enter(camera, BROKEN))
        message_on_screen("camera %s has failed: %s; starting it again", path_of(camera),
                          fault->text);
}

static void count_lost(struct camera *camera)
{
    camera->uncounted_drops += camera->lost;
    camera->lost = 0;
}

static void watch_silence(struct camera *camera)
{
    const struct feed *feed = camera->link.feed;
    const struct rate rate = feed->mode.rate;
    const int64_t allowed_ns = rate.frames ? rate_time_ns(rate, STALL_PERIODS) : 0;
    const int64_t silence_ns = clock_now_ns() - MAX(camera->last_frame_ns, camera->started_ns);
    const bool has_stalled = silence_ns > MAX(STALL_NS, allowed_ns);
    if (has_stalled && camera->damage.text[0])
        count_lost(camera);
    if (has_stalled && camera->condition != REOPENED && enter(camera, STALLED)) {
        const int seconds = (int)(silence_ns / NS_PER_S);
        if (camera->damage.text[0])
            message_on_screen("camera %s has sent only damaged frames for %d s: %s; try a smaller "
                              "-s, or another cable or port",
                              path_of(camera), seconds, camera->damage.text);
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

static void report_damage(struct camera *camera, int64_t now_ns)
{
    if (camera->damage.text[0] && now_ns >= camera->next_damage_report_ns) {
        message("camera %s sent a damaged frame: %s; such frames are dropped and counted",
                path_of(camera), camera->damage.text);
        camera->next_damage_report_ns = now_ns + DAMAGE_REPORT_PERIOD_NS;
    }
    camera->damage.text[0] = '\0';
}

static struct timed_frame accept_frame(struct camera *camera, const struct feed_result *result)
{
    report_recovery(camera);
    report_damage(camera, result->arrival_ns);
    count_lost(camera);

    if (camera->last_frame_ns)
        camera->last_time_ns = MAX(result->captured_ns - camera->origin_ns, camera->last_time_ns);
    else
        camera->origin_ns = result->captured_ns;
    camera->last_frame_ns = result->arrival_ns;
    return (struct timed_frame){result->frame, camera->last_time_ns,
                                .arrival_ns = result->arrival_ns};
}

static enum source_event read_feed(struct camera *camera, struct timed_frame *timed)
{
    struct feed *feed = camera->link.feed;
    struct feed_result result = {0};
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

    camera->lost += result.lost;
    if (result.fault.text[0])
        camera->damage = result.fault;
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
    if (camera->uncounted_drops > 0) {
        camera->uncounted_drops--;
        return SOURCE_DROPPED;
    }
    if (!wait_until_ns(stop_fd,
                       camera->link.feed ? 0 : clock_now_ns() + FEED_WAIT_MS * NS_PER_MS / 2))
        return SOURCE_END;

    if (clock_now_ns() >= camera->next_look_ns) {
        camera->next_look_ns = clock_now_ns() + LOOK_PERIOD_NS;
        if (!camera->link.feed && camera->condition != ASLEEP)
            try_to_reopen(camera);
        else if (!link_is_present(&camera->link) && !camera->link.feed)
            link_find(&camera->link);
    }
    return camera->link.feed ? read_feed(camera, timed) : SOURCE_AGAIN;
}

/* ---- What the user and the outputs ask ---- */

static void switch_camera(struct camera *camera)
{
    struct node node;
    if (!next_camera(&camera->link, &node))
        return;
    link_adopt(&camera->link, &node);
    camera->next_look_ns = camera->refusals = 0;
    camera->damage.text[0] = '\0';
    if (camera->condition == ASLEEP)
        message_on_screen("camera %s (%s) will be used", node.path, node.name);
    else
        enter(camera, SWITCHED);
}

static void camera_apply(struct source *source, const struct source_request *request)
{
    struct camera *camera = (struct camera *)source;
    camera->is_paused = request->is_paused;
    for (int i = 0; i < request->camera_switches; i++)
        switch_camera(camera);
    if (request->is_unwanted && enter(camera, ASLEEP)) {
        link_close(&camera->link);
        message("camera %s is off until a program reads the virtual camera", path_of(camera));
    } else if (!request->is_unwanted && camera->condition == ASLEEP) {
        enter(camera, WAKING);
        camera->next_look_ns = camera->refusals = 0;
    }
}

/* ---- Opening and closing ---- */

static bool locate(const struct source_config *config, char path[PATH_MAX])
{
    return config->input ? node_named(config->input, path) : node_find_first(path);
}

bool camera_claims(const struct source_config *config)
{
    char path[PATH_MAX];
    return locate(config, path);
}

int camera_frames_held(int threads)
{
    /* And one more: a copy, or a JPEG that has been decoded. */
    return MAX(RING_BUFFERS, jpeg_pool_frames_held(JPEG_LIVE, threads)) + 1;
}

static void camera_close(struct source *source)
{
    link_free(&((struct camera *)source)->link);
    free(source);
}

/* A failure comes after a message. On demand, the camera is only tried: its lamp stays off. */
static enum status open_first(struct camera *camera)
{
    const struct source_config *config = camera->link.config;
    char path[PATH_MAX] = "/dev/video0";
    struct node node;
    struct fault fault;
    locate(config, path);
    node_describe(path, &node);
    bool ok = diagnose_node(&node, &fault);
    if (ok && !link_adopt(&camera->link, &node))
        return STATUS_USAGE;
    ok = ok && link_open(&camera->link, &fault) && (config->on_demand || start(camera, &fault));
    if (!ok)
        message("cannot open camera %s: %s", path, fault.text);
    return ok ? STATUS_OK : STATUS_FAILED;
}

static enum status camera_open(const struct source_config *config, struct source **opened)
{
    struct camera *camera = calloc(1, sizeof *camera);
    if (!camera) {
        message("cannot open the camera: out of memory");
        return STATUS_FAILED;
    }
    camera->link.config = config;
    const enum status status = open_first(camera);
    if (status != STATUS_OK) {
        camera_close(&camera->source);
        return status;
    }
    announce(camera, message, "");
    const struct mode *mode = &camera->link.feed->mode;
    camera->source.kind = SOURCE_LIVE;
    camera->source.width = mode->width;
    camera->source.height = mode->height;
    camera->source.rate = mode->rate.frames ? mode->rate : DEFAULT_RATE;
    if (config->on_demand) {
        link_close(&camera->link);
        enter(camera, WAKING);
    }
    *opened = &camera->source;
    return STATUS_OK;
}

const struct source_driver camera_source = {camera_open, camera_read, camera_close, camera_apply};
