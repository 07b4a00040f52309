#include "source/file/asset.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool asset_check_path(const char *path, struct fault *fault)
{
    struct stat file;
    const bool exists = stat(path, &file) == 0;
    if (exists && !S_ISREG(file.st_mode))
        fault_set(fault, "it is a folder, a pipe or a device; name a file");
    else if (!exists && strstr(path, "://"))
        fault_set(fault, "it is an address; download it, and name the file");
    else
        return true;
    return false;
}

bool asset_create_engine(camsieve_engine **engine, struct fault *fault)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    return fill_from_status(camsieve_engine_create(&options, engine), fault) == FILL_DONE;
}

enum fill asset_refuse_damage(struct fault *fault)
{
    const struct fault cause = *fault;
    return fault_set(fault, "it is damaged: %.200s; try another copy", cause.text);
}

camsieve_status asset_fail(const struct fault *fault, char *problem, size_t size)
{
    snprintf(problem, size, "%s", fault->text);
    return fault->lacks_memory ? CAMSIEVE_ERROR_MEMORY : CAMSIEVE_ERROR_CHAIN;
}
