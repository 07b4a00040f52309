#include "net/locate.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "net/model.h"

/* Tries BASE/BELOWcamsieve/models, where BASE is the first `length` bytes of `base`. */
static bool holds_model(const char *base, size_t length, const char *below, char folder[PATH_MAX])
{
    if (length >= PATH_MAX ||
        snprintf(folder, PATH_MAX, "%.*s/%scamsieve/models", (int)length, base, below) >= PATH_MAX)
        return false;
    for (int i = 0; i < NET_COUNT; i++) {
        char path[PATH_MAX];
        struct stat status;
        if (snprintf(path, sizeof path, "%s/%s", folder, model_file_names[i]) < PATH_MAX &&
            lstat(path, &status) == 0)
            return true;
    }
    return false;
}

/* Here and in XDG_DATA_DIRS, the standard has relative paths ignored. */
static bool in_data_home(char folder[PATH_MAX])
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && *data == '/')
        return holds_model(data, strlen(data), "", folder);
    return home && *home && holds_model(home, strlen(home), ".local/share/", folder);
}

/* Looks beside the file, as in the build folder, and then in up to `levels` folders above it. */
static bool near_file(char *path, int levels, char folder[PATH_MAX])
{
    for (int level = 0; level <= levels; level++) {
        path = dirname(path);
        if (holds_model(path, strlen(path), "share/", folder))
            return true;
    }
    return false;
}

static bool with_program(char folder[PATH_MAX])
{
    char program[PATH_MAX] = "";
    return readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
           near_file(program, 1, folder);
}

/* Debian's libraries lie two below their prefix, as in lib/x86_64-linux-gnu. */
static bool with_shared_library(char folder[PATH_MAX])
{
    Dl_info self;
    char library[PATH_MAX];
    return dladdr(model_file_names, &self) && self.dli_fname &&
           strstr(self.dli_fname, "libcamsieve.so") && realpath(self.dli_fname, library) &&
           near_file(library, strstr(library, "-linux-") ? 2 : 1, folder);
}

static bool in_data_dirs(char folder[PATH_MAX])
{
    const char *list = getenv("XDG_DATA_DIRS");
    if (!list || !*list)
        list = "/usr/local/share:/usr/share";
    while (*list) {
        size_t length = strcspn(list, ":");
        if (*list == '/' && holds_model(list, length, "", folder))
            return true;
        list += length + (list[length] == ':');
    }
    return false;
}

camsieve_status model_locate(char folder[PATH_MAX])
{
    if (in_data_home(folder) || with_program(folder) || with_shared_library(folder) ||
        in_data_dirs(folder))
        return CAMSIEVE_OK;
    return FAIL(CAMSIEVE_ERROR_CHAIN,
                "the person model is missing; run `make model` in camsieve's source folder (and "
                "`make install` for an installed copy), or name its folder with --model-dir");
}
