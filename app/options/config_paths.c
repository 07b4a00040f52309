#include "options/config_paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *config_resolve_name(const char *config, const char *name)
{
    const char *home = getenv("HOME"), *slash = strrchr(config, '/');
    char *path;
    int length;
    if (home && (strncmp(name, "~/", 2) == 0 || strcmp(name, "~") == 0))
        length = asprintf(&path, "%s%s", home, name + 1);
    else
        length = asprintf(&path, "%.*s%s", *name != '/' && slash ? (int)(slash + 1 - config) : 0,
                          config, name);
    return length < 0 ? NULL : path;
}

static char *locate(const void *config, const char *name)
{
    return config_resolve_name(config, name);
}

struct chain_origin config_chain_origin(const char *config, const camsieve_preset *definition)
{
    return (struct chain_origin){definition, locate, config};
}
