/* --list-devices. It prints on standard output, and returns false after a message. */
#ifndef APP_CLI_DEVICE_LIST_H
#define APP_CLI_DEVICE_LIST_H

#include <stdbool.h>

bool list_devices(bool as_json);

#endif
