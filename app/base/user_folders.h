#ifndef APP_BASE_USER_FOLDERS_H
#define APP_BASE_USER_FOLDERS_H

#include <limits.h>

/* The user's Pictures folder, as user-dirs.dirs names it, or else ~/Pictures. It need not exist. */
void user_pictures_folder(char path[PATH_MAX]);

#endif
