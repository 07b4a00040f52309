/* Which command each key stands for. Keys are X keysyms, letters in lower case. */
#ifndef APP_UI_KEYS_KEYS_H
#define APP_UI_KEYS_KEYS_H

#include "command/commands.h"

bool key_is_bound(unsigned long key);

/* Run the key's command. `is_repeat`: the key has been down since it last acted. */
struct reply key_run(struct run_state *state, unsigned long key, bool is_repeat);

struct key_help {
    const char *keys, *action;
};

/* The lines of the help, counted from 0. NULL past the last. */
const struct key_help *key_help_at(int index);

#endif
