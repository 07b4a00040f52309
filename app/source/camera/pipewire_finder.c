#include "source/camera/pipewire_finder.h"

#include "source/camera/pipewire_camera.h"
#include "v4l2/format.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* For the server's list. A run that has not asked for PipeWire gives a hung one little time. */
#define ASKED_PATIENCE_NS (3 * NS_PER_S)
#define UNASKED_PATIENCE_NS (NS_PER_S / 2)

enum suitability { UNREADABLE, GREY, COLOUR };

static void connect_once(struct finder *finder)
{
    const int64_t patience_ns = finder->needs_pipewire ? ASKED_PATIENCE_NS : UNASKED_PATIENCE_NS;
    if (!finder->pipewire && !finder->library_problem)
        finder->pipewire = pipewire_cameras_create(patience_ns, &finder->library_problem);
}

const char *pipewire_find_problem(struct finder *finder)
{
    connect_once(finder);
    return finder->pipewire ? pipewire_cameras_problem(finder->pipewire) : finder->library_problem;
}

int pipewire_find_all(struct finder *finder, struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS])
{
    connect_once(finder);
    return finder->pipewire ? pipewire_cameras_list(finder->pipewire, all) : 0;
}

/* Of several with one name, only the oldest can be asked for. And unless all is left to PipeWire,
 * its copy of a device of this machine is not another camera. */
static bool is_offered(const struct finder *finder, const struct pipewire_camera all[], int index)
{
    for (int i = 0; i < index; i++)
        if (!all[i].is_own && strcmp(all[i].name, all[index].name) == 0)
            return false;
    return !all[index].is_own &&
           (finder->config->capture == CAPTURE_PIPEWIRE || access(all[index].device, F_OK) != 0);
}

static void describe(const struct pipewire_camera *camera, struct node *node)
{
    *node = (struct node){.abilities = V4L2_CAP_VIDEO_CAPTURE};
    snprintf(node->path, sizeof node->path, PIPEWIRE_PREFIX "%s", camera->name);
    av_strlcpy(node->name, camera->title, sizeof node->name);
}

static enum suitability suitability_of(struct finder *finder, const struct pipewire_camera *camera)
{
    const struct mode any = {0};
    struct mode_list list;
    struct fault fault;
    enum suitability best = UNREADABLE;
    pipewire_read_modes(finder->pipewire, camera->instance, &any, &list, &fault);
    for (int i = 0; i < list.count && best != COLOUR; i++)
        best = format_is_grey(list.modes[i].fourcc) ? GREY : COLOUR;
    free(list.modes);
    return best;
}

bool pipewire_find_first(struct finder *finder, struct node *node)
{
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    enum suitability best = UNREADABLE;
    int best_priority = INT_MAX;
    for (int i = 0, count = pipewire_find_all(finder, all); i < count; i++) {
        const enum suitability suitability =
            is_offered(finder, all, i) ? suitability_of(finder, &all[i]) : UNREADABLE;
        if (suitability > best || (suitability == best && all[i].priority > best_priority)) {
            best = suitability;
            best_priority = all[i].priority;
            describe(&all[i], node);
        }
    }
    return best != UNREADABLE;
}

static bool has_other_name(const struct pipewire_camera *camera, const char *name)
{
    char path[PATH_MAX];
    return av_strcasecmp(camera->title, name) == 0 ||
           (node_named(name, path) && strcmp(camera->device, path) == 0);
}

/* NULL if no camera has the name. One of camsieve's own comes last. */
static const struct pipewire_camera *named(const struct pipewire_camera all[], int count,
                                           const char *id)
{
    const char *name = id + strlen(PIPEWIRE_PREFIX);
    const struct pipewire_camera *found = NULL;
    for (int i = 0; i < count; i++) {
        const bool is_exact = strcmp(all[i].name, name) == 0;
        if (is_exact && !all[i].is_own)
            return &all[i];
        if ((is_exact || has_other_name(&all[i], name)) && (!found || found->is_own))
            found = &all[i];
    }
    return found;
}

bool pipewire_find(struct finder *finder, const char *id, struct node *node)
{
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    const struct pipewire_camera *camera = named(all, pipewire_find_all(finder, all), id);
    if (camera) {
        describe(camera, node);
    } else {
        *node = (struct node){.error = ENOENT};
        av_strlcpy(node->path, id, sizeof node->path);
    }
    return camera;
}

static void explain_absence(struct finder *finder, const struct pipewire_camera all[], int count,
                            struct fault *fault)
{
    char names[sizeof fault->text] = "";
    for (int i = 0; i < count; i++)
        if (!all[i].is_own)
            av_strlcatf(names, sizeof names, "%s%s (%s)", names[0] ? ", " : "", all[i].name,
                        all[i].title);
    const char *problem = pipewire_find_problem(finder);
    if (problem)
        fault_set(fault, "%s", problem);
    else if (names[0])
        fault_set(fault, "PipeWire has no such camera; it has %s", names);
    else
        fault_set(fault, "PipeWire has no camera; plug one in, or install its libcamera plugin");
}

bool pipewire_check(struct finder *finder, const struct node *node, struct fault *fault)
{
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    const int count = pipewire_find_all(finder, all);
    const struct pipewire_camera *camera = named(all, count, node->path);
    if (!camera)
        explain_absence(finder, all, count, fault);
    else if (camera->is_own)
        fault_set(fault, "it is the output of a camsieve, which camsieve never reads");
    return camera && !camera->is_own;
}

static int compare_ids(const void *a, const void *b)
{
    return strverscmp(((const struct camera_entry *)a)->id, ((const struct camera_entry *)b)->id);
}

int pipewire_list(struct finder *finder, struct camera_entry list[], int room)
{
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    int listed = 0;
    for (int i = 0, count = pipewire_find_all(finder, all); i < count && listed < room; i++) {
        struct node node;
        if (!is_offered(finder, all, i))
            continue;
        describe(&all[i], &node);
        av_strlcpy(list[listed].id, node.path, sizeof list->id);
        av_strlcpy(list[listed++].name, node.name, sizeof list->name);
    }
    qsort(list, listed, sizeof *list, compare_ids);
    return listed;
}
