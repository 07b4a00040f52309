/* Which other processes have a device open, as far as /proc shows: those of other users stay hidden
 * from all but root. A guardian only shares its camsieve's descriptor, and does not count.
 */
#ifndef APP_V4L2_DEVICE_USERS_H
#define APP_V4L2_DEVICE_USERS_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

enum { MAX_DEVICE_USERS = 16 };

struct device_users {
    int count;
    struct device_user {
        pid_t pid;
        char name[16];
        int descriptors;
    } list[MAX_DEVICE_USERS];
};

/* It looks at every descriptor of every process, so keep it off the path of each frame. */
struct device_users device_users_find(const struct stat *device);

/* Whether the process has the device's buffers mapped, as programs do only while they stream. */
bool device_user_has_mapped(const struct device_user *user, const struct stat *device);

#endif
