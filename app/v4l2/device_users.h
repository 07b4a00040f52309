/* Which other processes have a device open, as far as /proc shows: those of other users stay hidden
 * from all but root.
 */
#ifndef APP_V4L2_DEVICE_USERS_H
#define APP_V4L2_DEVICE_USERS_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

enum { MAX_HOLDERS = 16 };

struct holders {
    int count;
    struct holder {
        pid_t pid;
        char name[16];
        int descriptors;
    } list[MAX_HOLDERS];
};

/* It looks at every descriptor of every process, so keep it off the path of each frame. */
struct holders holders_find(const struct stat *device);

/* Whether the process has the device's buffers mapped, as programs do only while they stream. */
bool holder_has_mapped(const struct holder *holder, const struct stat *device);

#endif
