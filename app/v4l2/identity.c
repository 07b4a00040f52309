#include "v4l2/identity.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum { SYSFS_PATH_BYTES = 96 };

static void sysfs_path(dev_t device, const char *name, char path[SYSFS_PATH_BYTES])
{
    snprintf(path, SYSFS_PATH_BYTES, "/sys/dev/char/%u:%u/%s", major(device), minor(device), name);
}

/* Append the attribute's value, if the device has one. */
static void add_attribute(dev_t device, const char *name, char *text, size_t size)
{
    char path[SYSFS_PATH_BYTES], value[128];
    sysfs_path(device, name, path);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fgets(value, sizeof value, file))
        av_strlcatf(text, size, "%s%.*s", text[0] ? " " : "", (int)strcspn(value, "\n"), value);
    fclose(file);
}

bool identity_read(const char *path, struct identity *identity)
{
    /* `device` is a USB camera's interface, and its parent the camera. */
    static const char *const model_parts[] = {"device/../idVendor", "device/../idProduct",
                                              "device/bInterfaceNumber", "index", "name"};
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (struct identity){.instance = status.st_ino};
    for (size_t i = 0; i < sizeof model_parts / sizeof *model_parts; i++)
        add_attribute(status.st_rdev, model_parts[i], identity->model, sizeof identity->model);
    add_attribute(status.st_rdev, "device/../serial", identity->serial, sizeof identity->serial);

    char link[SYSFS_PATH_BYTES], port[PATH_MAX];
    sysfs_path(status.st_rdev, "device", link);
    /* A device without hardware has nothing but its number. */
    if (realpath(link, port) || realpath(path, port))
        av_strlcpy(identity->port, port, sizeof identity->port);
    return true;
}

static const struct identity *find_instance(const struct device_list *list, ino_t instance)
{
    for (int i = 0; i < list->count; i++)
        if (list->devices[i].instance == instance)
            return &list->devices[i];
    return NULL;
}

bool device_list_update(struct device_list *list, const struct identity *ours)
{
    int numbers[MAX_NODES];
    const int count = node_numbers(numbers);
    struct device_list now = {.devices = calloc(count + 1, sizeof *now.devices)};
    for (int i = 0; now.devices && i < count; i++) {
        char path[PATH_MAX];
        struct stat status;
        node_path(numbers[i], path);
        if (stat(path, &status) != 0)
            continue;
        const struct identity *known = ours ? find_instance(list, status.st_ino) : NULL;
        if (known)
            now.devices[now.count] = *known;
        else if (!identity_read(path, &now.devices[now.count]))
            continue;
        now.devices[now.count++].number = numbers[i];
    }
    if (ours && !find_instance(&now, ours->instance)) {
        device_list_free(&now);
        return false;
    }
    device_list_free(list);
    *list = now;
    return true;
}

void device_list_free(struct device_list *list)
{
    free(list->devices);
    *list = (struct device_list){0};
}

static bool are_alike(const struct identity *a, const struct identity *b)
{
    return !strcmp(a->model, b->model) && !strcmp(a->serial, b->serial);
}

/* In a container a device file can outlast its device, so the instance alone proves nothing. */
bool identity_is_same(const struct identity *a, const struct identity *b)
{
    return a->instance == b->instance && are_alike(a, b);
}

/* Cheap cameras have no serial number, or all the same. If a second camera of the same model
 * leaves and returns too, as when a hub is reset, its port tells it from the lost one. */
static bool is_another_camera(const struct identity *device, const struct identity *lost,
                              const struct device_list *others)
{
    for (int i = 0; i < others->count; i++) {
        const struct identity *other = &others->devices[i];
        if (other->instance != lost->instance && are_alike(other, device) &&
            (other->instance == device->instance || !strcmp(other->port, device->port)))
            return true;
    }
    return false;
}

const struct identity *device_list_find(const struct device_list *now, const struct identity *lost,
                                        const struct device_list *others)
{
    const struct identity *best = NULL;
    for (int i = 0; i < now->count; i++) {
        const struct identity *device = &now->devices[i];
        if (are_alike(device, lost) && !is_another_camera(device, lost, others) &&
            (!best || !strcmp(device->port, lost->port)))
            best = device;
    }
    return best;
}
