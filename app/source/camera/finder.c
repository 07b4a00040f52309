#include "source/camera/finder.h"

#include "source/camera/diagnose.h"
#include "source/camera/pipewire_finder.h"
#include "v4l2/identity.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

void finder_free(struct finder *finder)
{
    pipewire_cameras_free(finder->pipewire);
}

bool finder_is_pipewire(const char *id)
{
    return av_strstart(id, PIPEWIRE_PREFIX, NULL);
}

static bool uses_devices(const struct finder *finder)
{
    return finder->config->capture != CAPTURE_PIPEWIRE;
}

static bool uses_pipewire(const struct finder *finder)
{
    return finder->config->capture == CAPTURE_AUTO || !uses_devices(finder);
}

/* In a container a device file can outlast its device. */
static bool describe_device(const char *path, struct node *node)
{
    node_describe(path, node);
    return node->error != ENOENT && node->error != ENODEV && node->error != ENXIO;
}

bool finder_first_device(const struct finder *finder, struct node *node)
{
    char path[PATH_MAX];
    return uses_devices(finder) && node_find_first(path) && describe_device(path, node);
}

bool finder_first_pipewire(struct finder *finder, struct node *node)
{
    return uses_pipewire(finder) && pipewire_find_first(finder, node);
}

bool finder_first(struct finder *finder, struct node *node)
{
    if (finder_first_device(finder, node) || finder_first_pipewire(finder, node))
        return true;
    *node = (struct node){.error = ENOENT};
    av_strlcpy(node->path, uses_devices(finder) ? "/dev/video0" : PIPEWIRE_PREFIX, PATH_MAX);
    return false;
}

bool finder_find(struct finder *finder, const char *id, struct node *node)
{
    char path[PATH_MAX];
    const bool is_lasting = av_strstart(id, LASTING_ID_PREFIX, NULL);
    if (finder_is_pipewire(id))
        return pipewire_find(finder, id, node);
    if (is_lasting ? lasting_id_find(id, path) : node_named(id, path))
        return describe_device(path, node);
    *node = (struct node){.error = ENOENT};
    if (is_lasting)
        lasting_id_name(id, node->path, sizeof node->path);
    else
        av_strlcpy(node->path, id, sizeof node->path);
    return false;
}

bool finder_check(struct finder *finder, const struct node *node, struct fault *fault)
{
    return finder_is_pipewire(node->path) ? pipewire_check(finder, node, fault)
                                          : diagnose_node(node, fault);
}

/* A device that we may not open is listed too: choosing it says what to do about that. */
static bool describe_entry(int number, struct camera_entry *entry)
{
    char path[PATH_MAX];
    struct node node;
    struct identity identity;
    node_path(number, path);
    if (node_number_is_virtual(number) || !identity_read(path, &identity))
        return false;
    node_describe(path, &node);
    av_strlcpy(entry->id, path, sizeof entry->id);
    av_strlcpy(entry->name, node.error ? identity.name : node.name, sizeof entry->name);
    return node_is_real_camera(&node) || node.error == EACCES;
}

int finder_list(struct finder *finder, struct camera_entry list[], int room)
{
    int numbers[MAX_NODES], count = 0;
    const int devices = uses_devices(finder) ? node_numbers(numbers) : 0;
    for (int i = 0; i < devices && count < room; i++)
        count += describe_entry(numbers[i], &list[count]);
    return count + (uses_pipewire(finder) ? pipewire_list(finder, list + count, room - count) : 0);
}

/* ---- By name ---- */

static bool has_name(const struct camera_entry *entry, const char *text)
{
    const char *node_name = "";
    av_strstart(entry->id, PIPEWIRE_PREFIX, &node_name);
    return av_strcasecmp(entry->name, text) == 0 || strcmp(node_name, text) == 0;
}

static bool has_part_of_name(const struct camera_entry *entry, const char *text)
{
    return av_stristr(entry->name, text);
}

/* Returns how many match, and in *found one of them. */
static int match(const struct camera_entry list[], int count, const char *text,
                 bool (*matches)(const struct camera_entry *entry, const char *text),
                 const struct camera_entry **found)
{
    int matching = 0;
    for (int i = 0; i < count && text[0]; i++) {
        if (matches(&list[i], text)) {
            *found = &list[i];
            matching++;
        }
    }
    return matching;
}

bool finder_resolve(struct finder *finder, const char *text, struct node *node, char *problem,
                    size_t size)
{
    if (finder_find(finder, text, node))
        return true;
    /* A number is a device's, even where a camera has it in its name. */
    char path[PATH_MAX];
    const char *name = node_named(text, path) ? "" : text;
    struct camera_entry list[MAX_LISTED_CAMERAS];
    const struct camera_entry *found = NULL;
    const int count = finder_list(finder, list, MAX_LISTED_CAMERAS);
    int matching = match(list, count, name, has_name, &found);
    if (!matching)
        matching = match(list, count, name, has_part_of_name, &found);
    if (matching == 1 && finder_find(finder, found->id, node))
        return true;

    snprintf(problem, size,
             matching > 1 ? "several cameras are called '%s'; " : "there is no camera '%s'; ",
             text);
    for (int i = 0; i < count; i++)
        av_strlcatf(problem, size, "%s%s (%s)", i ? ", " : "choose from ", list[i].id,
                    list[i].name);
    if (!count) {
        const bool means_pipewire = finder_is_pipewire(text) || !uses_devices(finder);
        const char *cause = means_pipewire ? pipewire_find_problem(finder) : NULL;
        av_strlcat(problem, cause ? cause : "plug one in", size);
    }
    return false;
}
