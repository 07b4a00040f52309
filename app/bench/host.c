#include "bench/host.h"

#include "base/json.h"

#include <sched.h>
#include <stdio.h>
#include <sys/utsname.h>

struct host host_describe(void)
{
    struct host host = {.cpu = "unknown processor", .processors = 1};
    struct utsname names;
    if (uname(&names) == 0)
        snprintf(host.system, sizeof host.system, "%s %s %s", names.sysname, names.release,
                 names.machine);
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        host.processors = CPU_COUNT(&allowed);

    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return host;
    char line[256];
    while (fgets(line, sizeof line, file) && sscanf(line, "model name : %127[^\n]", host.cpu) != 1)
        continue;
    fclose(file);
    return host;
}

json_t *host_json(const struct host *host)
{
    return json_pack("{s:o, s:i, s:o}", "cpu", json_from_text(host->cpu), "processors",
                     host->processors, "system", json_from_text(host->system));
}
