/* What the file names in config.ini mean. The caller frees each result, which is NULL if memory ran
 * out. */
#ifndef APP_OPTIONS_CONFIG_PATHS_H
#define APP_OPTIONS_CONFIG_PATHS_H

/* `name`, with ~/ as the home folder and a relative name starting from the folder of `config`. */
char *config_resolve_name(const char *config, const char *name);

/* The chain with each file name in it resolved likewise. */
char *config_resolve_chain(const char *config, const char *chain);

#endif
