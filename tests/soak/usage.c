#include "soak/usage.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

static const char *proc_path(pid_t pid, const char *name)
{
    static char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, name);
    return path;
}

static long count_entries(const char *path)
{
    long count = 0;
    DIR *folder = opendir(path);
    if (!folder)
        return 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count;
}

static long count_lines(const char *path)
{
    long count = 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    for (int c; (c = getc(file)) != EOF;)
        count += c == '\n';
    fclose(file);
    return count;
}

static long resident_kib(const char *statm_path)
{
    long pages;
    FILE *file = fopen(statm_path, "re");
    if (!file)
        return 0;
    if (fscanf(file, "%*s %ld", &pages) != 1)
        pages = 0;
    fclose(file);
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

static long gpu_kib(void)
{
    long total_mib = 0;
    FILE *answer =
        popen("nvidia-smi --query-gpu=memory.used --format=csv,noheader,nounits 2>/dev/null", "r");
    if (!answer)
        return 0;
    for (long mib; fscanf(answer, "%ld", &mib) == 1;)
        total_mib += mib;
    pclose(answer);
    return total_mib * 1024;
}

struct usage usage_measure(pid_t pid, bool has_cuda)
{
    struct usage usage = {0};
    usage.of[RESOURCE_MEMORY] = resident_kib(proc_path(pid, "statm"));
    usage.of[RESOURCE_MAPPINGS] = count_lines(proc_path(pid, "maps"));
    usage.of[RESOURCE_DESCRIPTORS] = count_entries(proc_path(pid, "fd"));
    usage.of[RESOURCE_THREADS] = count_entries(proc_path(pid, "task"));
    usage.of[RESOURCE_GPU_MEMORY] = has_cuda ? gpu_kib() : 0;
    return usage;
}
