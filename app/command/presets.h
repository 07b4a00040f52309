/* The library's presets and the user's, for -f and for the keys 1 to 9, Left and Right. The first
 * is the default chain. */
#ifndef APP_COMMAND_PRESETS_H
#define APP_COMMAND_PRESETS_H

#include "camsieve.h"

/* The user's presets follow the built-in ones. They stay the caller's. Call it before any thread
 * starts. */
void presets_set_own(const camsieve_preset *list, int count);

int preset_count(void);
const camsieve_preset *preset_at(int index);

/* Ignores letter case and surrounding spaces. The user's preset wins over a built-in one. NULL if
 * there is none of that name. */
const camsieve_preset *preset_find(const char *name);

/* The same for the `length` bytes at `name`, as if `except`, which may be NULL, did not exist. */
const camsieve_preset *preset_find_other(const char *name, size_t length,
                                         const camsieve_preset *except);

#endif
