#include "base/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CURE "build or install camsieve again"

/* Modules are looked for from the program's own folder, so that a prefix can be moved whole: first
 * as in the build folder, then as installed. */
static bool locate(const char *name, char path[PATH_MAX], char *problem, size_t size)
{
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0) {
        snprintf(problem, size, "the module %s.so cannot be found without /proc/self/exe: %s", name,
                 strerror(errno));
        return false;
    }
    char *folder = dirname(program);
    snprintf(path, PATH_MAX, "%s/modules/%s.so", folder, name);
    if (access(path, F_OK) == 0)
        return true;
    snprintf(path, PATH_MAX, "%s/../lib/camsieve/%s.so", folder, name);
    if (access(path, F_OK) == 0)
        return true;
    snprintf(problem, size,
             "the module %s.so is missing; " CURE ". It belongs in modules/ or "
             "../lib/camsieve/, starting from %s",
             name, folder);
    return false;
}

const void *module_load(const char *name, char *problem, size_t size)
{
    char path[PATH_MAX];
    if (!locate(name, path, problem, size))
        return NULL;
    /* It is never unloaded: toolkits leave threads and exit handlers behind. */
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const struct module *module = library ? dlsym(library, "camsieve_module") : NULL;
    if (!module)
        snprintf(problem, size, "the module %s.so does not load (%s); " CURE, name, dlerror());
    else if (strcmp(module->version, CAMSIEVE_VERSION) != 0)
        snprintf(problem, size, "the module %s.so is from camsieve %s, not %s; " CURE, name,
                 module->version, CAMSIEVE_VERSION);
    else
        return module->functions;
    return NULL;
}
