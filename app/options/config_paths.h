/* What the file names in config.ini mean. */
#ifndef APP_OPTIONS_CONFIG_PATHS_H
#define APP_OPTIONS_CONFIG_PATHS_H

#include "command/typed_chain.h"

/* `name`, with ~/ as the home folder and a relative name starting from the folder of `config`. For
 * free(); NULL if out of memory. */
char *config_resolve_name(const char *config, const char *name);

/* For a chain whose file names are resolved likewise. `definition` is the preset that it defines,
 * or NULL. */
struct chain_origin config_chain_origin(const char *config, const camsieve_preset *definition);

#endif
