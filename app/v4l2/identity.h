/* Telling one camera from another, whatever their numbers. It all comes from sysfs: opening a
 * device would wake it, and would keep an unplugged one's number taken.
 */
#ifndef APP_V4L2_IDENTITY_H
#define APP_V4L2_IDENTITY_H

#include "v4l2/node.h"

#include <sys/types.h>

struct identity {
    ino_t instance;   /* the device file's inode, which is new each time it is plugged in */
    int number;       /* of /dev/videoN; only in a device_list */
    char serial[128]; /* empty if it has none */
    char model[128];  /* with what sets this node apart from the same camera's others */
    char port[256];
    char name[33];
};

/* Every device that is there at one moment. Start with it zeroed. */
struct device_list {
    struct identity *devices;
    int count;
};

/* False if there is no such file. */
bool identity_read(const char *path, struct identity *identity);

/* Whether these are one device, which has not been unplugged in between. */
bool identity_is_same(const struct identity *a, const struct identity *b);

/* List the devices that are present now. If `ours` is given and has been unplugged, it returns
 * false and leaves the list alone: that then holds the other cameras present at the unplug, so that
 * none is mistaken for this one. */
bool device_list_update(struct device_list *list, const struct identity *ours);
void device_list_free(struct device_list *list);

/* Which of the devices present `now` is the `lost` one come back, or NULL. It has the same model
 * and serial number; of several, the one on the same port wins. It is never one of `others`, the
 * devices that were present at the unplug. */
const struct identity *device_list_find(const struct device_list *now, const struct identity *lost,
                                        const struct device_list *others);

/* A line of ASCII that finds the device after a reboot: "v4l2:NAME#CHECKSUM@PORT", where the
 * checksum stands for its model and serial number. It ends in "!" if one of `others` is its like,
 * since then only the port tells them apart. */
#define LASTING_ID_PREFIX "v4l2:"
enum { LASTING_ID_BYTES = 128 };
void identity_lasting_id(const struct identity *identity, const struct device_list *others,
                         char id[LASTING_ID_BYTES]);

/* Where that device is now. Of several that are alike, the one on the same port wins. */
bool lasting_id_find(const char *id, char path[PATH_MAX]);

/* The device's name, for messages. The id has the prefix. */
void lasting_id_name(const char *id, char *name, size_t size);

#endif
