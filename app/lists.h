/* --list-devices. It prints on standard output, and returns false after a message. */
#ifndef APP_LISTS_H
#define APP_LISTS_H

#include <stdbool.h>

bool list_devices(bool as_json);

#endif
