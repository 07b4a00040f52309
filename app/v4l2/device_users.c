#include "v4l2/device_users.h"

#include "v4l2/guardian.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { PROC_PATH_BYTES = 64 };

static const char *proc_path(char path[PROC_PATH_BYTES], pid_t pid, const char *entry)
{
    snprintf(path, PROC_PATH_BYTES, "/proc/%d/%s", pid, entry);
    return path;
}

/* The link's text comes first, since stat() on a file of a dead network mount would hang. */
static bool leads_to(int folder_fd, const char *link, const struct stat *device)
{
    char start[sizeof "/dev/" - 1];
    struct stat file;
    return readlinkat(folder_fd, link, start, sizeof start) == sizeof start &&
           memcmp(start, "/dev/", sizeof start) == 0 && fstatat(folder_fd, link, &file, 0) == 0 &&
           S_ISCHR(file.st_mode) && file.st_rdev == device->st_rdev;
}

static int count_descriptors(pid_t pid, const struct stat *device)
{
    char path[PROC_PATH_BYTES];
    DIR *folder = opendir(proc_path(path, pid, "fd"));
    if (!folder)
        return 0;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += leads_to(dirfd(folder), entry->d_name, device);
    closedir(folder);
    return count;
}

static void read_name(struct device_user *user)
{
    char path[PROC_PATH_BYTES];
    FILE *file = fopen(proc_path(path, user->pid, "comm"), "re");
    if (!file)
        return;
    if (fgets(user->name, sizeof user->name, file))
        user->name[strcspn(user->name, "\n")] = '\0';
    fclose(file);
}

struct device_users device_users_find(const struct stat *device)
{
    struct device_users users = {0};
    DIR *processes = opendir("/proc");
    if (!processes)
        return users;
    for (const struct dirent *entry;
         users.count < MAX_DEVICE_USERS && (entry = readdir(processes));) {
        struct device_user user = {.pid = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (user.pid > 0 && user.pid != getpid())
            user.descriptors = count_descriptors(user.pid, device);
        if (!user.descriptors)
            continue;
        read_name(&user);
        if (strcmp(user.name, GUARDIAN_NAME) != 0)
            users.list[users.count++] = user;
    }
    closedir(processes);
    return users;
}

bool device_user_has_mapped(const struct device_user *user, const struct stat *device)
{
    char path[PROC_PATH_BYTES], identity[64];
    FILE *maps = fopen(proc_path(path, user->pid, "maps"), "re");
    if (!maps)
        return false;
    /* By file system and inode, because a sandbox may know the device under another name. */
    snprintf(identity, sizeof identity, " %02x:%02x %ju ", major(device->st_dev),
             minor(device->st_dev), (uintmax_t)device->st_ino);
    bool is_mapped = false;
    for (char line[256]; !is_mapped && fgets(line, sizeof line, maps);)
        is_mapped = strstr(line, identity);
    fclose(maps);
    return is_mapped;
}
