/* Which command each key names. Keys are X keysyms, letters in lower case. */
#ifndef APP_UI_KEYS_KEYS_H
#define APP_UI_KEYS_KEYS_H

#include "command/commands.h"

bool key_is_bound(unsigned long key);

/* False if the key does nothing. `is_repeat`: it has been down since it last acted. */
bool key_command(unsigned long key, bool is_repeat, struct command *command);

/* The key of a command, as a user would call it: "o" for "toggle stage portrait", or "Left".
 * NULL if no key names exactly that command. */
const char *key_name_for(const char *command);

/* What a key cannot act without, as bits. */
enum key_need { KEY_NEEDS_CUDA = 1, KEY_NEEDS_CAMERA = 2, KEY_NEEDS_MODEL = 4 };

struct key_help {
    const char *keys; /* with spaces between them */
    const char *action;
    unsigned needs;
};

/* The lines of the help, counted from 0. */
int key_help_count(void);
struct key_help key_help_at(int index);

#endif
