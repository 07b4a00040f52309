#include "soak/usage.h"

#include <dirent.h>
#include <stdio.h>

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

/* Pages of files are left out: the kernel takes them back as it likes, which would hide a leak. */
static long resident_kib(const char *status_path)
{
    long all = 0, of_files = 0;
    FILE *file = fopen(status_path, "re");
    if (!file)
        return 0;
    for (char line[256]; fgets(line, sizeof line, file);)
        if (sscanf(line, "VmRSS: %ld", &all) != 1)
            sscanf(line, "RssFile: %ld", &of_files);
    fclose(file);
    return all - of_files;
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
    usage.of[RESOURCE_MEMORY] = resident_kib(proc_path(pid, "status"));
    usage.of[RESOURCE_MAPPINGS] = count_lines(proc_path(pid, "maps"));
    usage.of[RESOURCE_DESCRIPTORS] = count_entries(proc_path(pid, "fd"));
    usage.of[RESOURCE_THREADS] = count_entries(proc_path(pid, "task"));
    usage.of[RESOURCE_GPU_MEMORY] = has_cuda ? gpu_kib() : 0;
    return usage;
}
