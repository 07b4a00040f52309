#include "v4l2/device_users.h"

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

static void read_name(struct holder *holder)
{
    char path[PROC_PATH_BYTES];
    FILE *file = fopen(proc_path(path, holder->pid, "comm"), "re");
    if (!file)
        return;
    if (fgets(holder->name, sizeof holder->name, file))
        holder->name[strcspn(holder->name, "\n")] = '\0';
    fclose(file);
}

struct holders holders_find(const struct stat *device)
{
    struct holders holders = {0};
    DIR *processes = opendir("/proc");
    if (!processes)
        return holders;
    for (const struct dirent *entry; holders.count < MAX_HOLDERS && (entry = readdir(processes));) {
        struct holder holder = {.pid = (pid_t)strtol(entry->d_name, NULL, 10)};
        if (holder.pid > 0 && holder.pid != getpid())
            holder.descriptors = count_descriptors(holder.pid, device);
        if (holder.descriptors) {
            read_name(&holder);
            holders.list[holders.count++] = holder;
        }
    }
    closedir(processes);
    return holders;
}

bool holder_has_mapped(const struct holder *holder, const struct stat *device)
{
    char path[PROC_PATH_BYTES], identity[64];
    FILE *maps = fopen(proc_path(path, holder->pid, "maps"), "re");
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
