#include "cores.h"

#include "suite.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

static cpu_set_t allowed;

/* The first of the processors that share this one's core. */
static int core_of(int processor)
{
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
             processor);
    FILE *file = fopen(path, "re");
    int core;
    bool is_known = file && fscanf(file, "%d", &core) == 1;
    if (file)
        fclose(file);
    return is_known ? core : processor;
}

static void pin(const cpu_set_t *processors)
{
    if (sched_setaffinity(0, sizeof *processors, processors) != 0)
        die("cannot choose processors: %s", strerror(errno));
}

bool cores_hold(int count)
{
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        die("cannot list the processors: %s", strerror(errno));
    cpu_set_t chosen, cores;
    CPU_ZERO(&chosen);
    CPU_ZERO(&cores);
    for (int may_share = 0; may_share <= 1; may_share++) {
        for (int i = 0; i < CPU_SETSIZE && CPU_COUNT(&chosen) < count; i++) {
            if (!CPU_ISSET(i, &allowed))
                continue;
            int core = core_of(i);
            if (may_share || !CPU_ISSET(core, &cores))
                CPU_SET(i, &chosen);
            CPU_SET(core, &cores);
        }
    }
    pin(&chosen);
    return CPU_COUNT(&chosen) == count;
}

void cores_release(void)
{
    pin(&allowed);
}
