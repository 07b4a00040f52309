/* How a run gets its first camera, or begins to wait for one. */
#include "source/camera/camera.h"
#include "source/camera/state.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define USUAL_RATE ((struct rate){30, 1}) /* assumed of a camera that is not there yet */

bool camera_claims(const struct source_config *config)
{
    struct node node;
    struct arrival arrival;
    if (config->capture == CAPTURE_PIPEWIRE)
        return true;
    if (config->input)
        return finder_is_pipewire(config->input) ? access(config->input, F_OK) != 0
                                                 : node_named(config->input, node.path);
    arrival_init(&arrival, config);
    if (config->waits_for_camera || arrival.is_remembered)
        return true;
    struct finder finder = {.config = config};
    const bool is_found = finder_first(&finder, &node);
    finder_free(&finder);
    return is_found;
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
    camera->finder.config = config;
    camera->is_unwanted = config->on_demand;
    camera->losses = LOSSES_INIT;
    camera->report.lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    arrival_init(&camera->arrival, config);
    return &camera->source;
}

void camera_close(struct source *source)
{
    struct camera *camera = (struct camera *)source;
    link_free_all(camera->links);
    finder_free(&camera->finder);
    free(camera);
}

bool camera_is_chosen(const struct source *source)
{
    return ((const struct camera *)source)->link;
}

static void take_mode(struct source *source, const struct mode *mode, struct rate usual_rate)
{
    source->width = mode->width;
    source->height = mode->height;
    source->rate = mode->rate.frames ? mode->rate : usual_rate;
}

static void begin_waiting(struct camera *camera)
{
    const struct source_config *config = camera->finder.config;
    const struct mode wanted = {0, config->width, config->height, config->rate};
    take_mode(&camera->source, &wanted, USUAL_RATE);
    camera->source.is_awaited = true;
    camera_enter(camera, camera->link ? BROKEN : AWAITED);
}

/* If a remembered camera ended the run, its user would never get to choose another. */
static enum status give_up_or_wait(struct camera *camera, const struct node *node,
                                   const struct fault *fault)
{
    if (camera->arrival.is_remembered) {
        message_on_screen("cannot open camera %s: %s; waiting for it, or press n for another",
                          node->path, fault->text);
        camera->last_refusal = *fault;
        camera->refusals = PATIENT_TRIES;
        begin_waiting(camera);
        return STATUS_OK;
    }
    if (strcmp(node->path, PIPEWIRE_PREFIX) == 0)
        message("cannot open a camera: %s", fault->text);
    else
        message("cannot open camera %s: %s", node->path, fault->text);
    return STATUS_FAILED;
}

/* A failure comes after a message. On demand, the camera is only tried: its lamp stays off. */
static enum status open_first(struct camera *camera, const struct node *node)
{
    const bool on_demand = camera->finder.config->on_demand;
    struct fault fault;
    if (finder_check(&camera->finder, node, &fault))
        camera->link = camera_link_to(camera, node, &fault);
    struct link *link = camera->link;
    if (link && link->refuses_option)
        return STATUS_USAGE;
    if (!link || !link_open(link, &fault) || (!on_demand && !link_start(link, &fault)))
        return give_up_or_wait(camera, node, &fault);
    camera_announce(camera, message, "");
    take_mode(&camera->source, &link->mode, DEFAULT_RATE);
    if (on_demand) {
        link_close(link);
        camera_enter(camera, WAKING);
    } else {
        camera_note_start(camera);
    }
    return STATUS_OK;
}

enum status camera_open(const struct source_config *config, struct source **opened)
{
    struct camera *camera = (struct camera *)camera_create(config);
    if (!camera)
        return STATUS_FAILED;
    struct node node;
    enum status status = STATUS_OK;
    const bool may_wait = config->waits_for_camera || camera->arrival.is_remembered;
    /* Without an input, a run that may not wait is here because camera_claims() has seen a camera.
     */
    camera->finder.needs_pipewire =
        !may_wait || config->capture == CAPTURE_PIPEWIRE || finder_is_pipewire(camera->arrival.id);
    const bool is_found = arrival_find(&camera->arrival, &camera->finder, &node);
    camera->finder.needs_pipewire = false;
    if (is_found || !may_wait) {
        status = open_first(camera, &node);
    } else {
        begin_waiting(camera);
        arrival_announce_wait(&camera->arrival, &camera->finder, &node);
    }
    if (status != STATUS_OK) {
        camera_close(&camera->source);
        return status;
    }
    if (camera->link)
        report_camera(&camera->report, camera->link);
    *opened = &camera->source;
    return STATUS_OK;
}
