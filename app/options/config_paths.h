/* Where config.ini is, and what the file names in it mean. The caller frees each result, which is
 * NULL if memory ran out. */
#ifndef APP_OPTIONS_CONFIG_PATHS_H
#define APP_OPTIONS_CONFIG_PATHS_H

#include <stdbool.h>

/* False after a message. *path is NULL then, and for a user without a home. */
bool config_default_path(char **path);

/* `name`, with ~/ as the home folder and a relative name starting from the folder of `config`. */
char *config_resolve_name(const char *config, const char *name);

/* The chain with each file name in it resolved likewise. */
char *config_resolve_chain(const char *config, const char *chain);

#endif
