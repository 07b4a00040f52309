/* Named chains, for -f and for the keys 1 to 9, Left and Right. The first is the default chain. */
#ifndef APP_COMMAND_PRESETS_H
#define APP_COMMAND_PRESETS_H

#include <stddef.h>

/* `chain` is canonical text of filters only, for camsieve_chain_parse(), which reads its files. */
struct preset {
    const char *name, *chain, *help;
};

/* The user's presets follow the built-in ones. They stay the caller's. Call it before any thread
 * starts. */
void presets_set_own(const struct preset *list, int count);

int preset_count(void);
const struct preset *preset_at(int index);

/* Ignores letter case and surrounding spaces. The user's preset wins over a built-in one. NULL if
 * there is none of that name. */
const struct preset *preset_find(const char *name);

/* The same for the `length` bytes at `name`, as if `except`, which may be NULL, did not exist. */
const struct preset *preset_find_other(const char *name, size_t length,
                                       const struct preset *except);

#endif
