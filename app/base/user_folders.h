#ifndef APP_BASE_USER_FOLDERS_H
#define APP_BASE_USER_FOLDERS_H

#include <limits.h>
#include <stdbool.h>

/* Where the settings file `name` belongs: in $XDG_CONFIG_HOME, or in ~/.config unless that is an
 * absolute path, as the XDG specification says. False if there can be no such file. */
bool user_config_path(const char *name, char path[PATH_MAX]);

/* Likewise for remembered state, in $XDG_STATE_HOME or ~/.local/state. */
bool user_state_path(const char *name, char path[PATH_MAX]);

/* The user's Pictures folder, as user-dirs.dirs names it, or else ~/Pictures. It need not exist. */
void user_pictures_folder(char path[PATH_MAX]);

#endif
