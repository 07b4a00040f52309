#include "v4l2/identity.h"

#include <libavutil/avstring.h>
#include <libavutil/crc.h>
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
    add_attribute(status.st_rdev, "name", identity->name, sizeof identity->name);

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

/* ---- Lasting ids ---- */

static uint32_t add_to_checksum(uint32_t checksum, const char *text)
{
    return av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), checksum, (const uint8_t *)text,
                  strlen(text) + 1);
}

/* Returns the length of the part that comes before the port. */
static size_t write_id(const struct identity *identity, char id[LASTING_ID_BYTES])
{
    const uint32_t checksum =
        add_to_checksum(add_to_checksum(0, identity->model), identity->serial);
    const int length =
        snprintf(id, LASTING_ID_BYTES, LASTING_ID_PREFIX "%s#%08x@", identity->name, checksum);
    av_strlcatf(id, LASTING_ID_BYTES, "%.64s", av_basename(identity->port));
    for (char *at = id; *at; at++)
        if (!av_isgraph(*at) && *at != ' ')
            *at = '?';
    return (size_t)length;
}

void identity_lasting_id(const struct identity *identity, const struct device_list *others,
                         char id[LASTING_ID_BYTES])
{
    write_id(identity, id);
    bool has_twin = false;
    for (int i = 0; i < others->count; i++)
        has_twin |= are_alike(&others->devices[i], identity) &&
                    strcmp(others->devices[i].port, identity->port) != 0;
    if (has_twin)
        av_strlcat(id, "!", LASTING_ID_BYTES);
}

bool lasting_id_find(const char *id, char path[PATH_MAX])
{
    const bool needs_port = id[0] && id[strlen(id) - 1] == '!';
    int numbers[MAX_NODES], best = -1;
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        struct identity identity;
        char own[LASTING_ID_BYTES];
        const char *rest;
        node_path(numbers[i], path);
        if (!identity_read(path, &identity))
            continue;
        const size_t model_length = write_id(&identity, own);
        if (av_strstart(id, own, &rest) && (!*rest || *rest == '!'))
            return true;
        if (best < 0 && !needs_port && strncmp(id, own, model_length) == 0)
            best = numbers[i];
    }
    node_path(best, path);
    return best >= 0;
}

void lasting_id_name(const char *id, char *name, size_t size)
{
    const char *start = id + strlen(LASTING_ID_PREFIX), *end = strrchr(start, '#');
    snprintf(name, size, "%.*s", (int)(end ? (size_t)(end - start) : strlen(start)), start);
}
