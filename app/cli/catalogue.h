/* --list-filters and --list-presets. Each prints on standard output, and returns false after a
 * message. */
#ifndef APP_CLI_CATALOGUE_H
#define APP_CLI_CATALOGUE_H

#include <stdbool.h>

bool list_filters(bool as_json);
bool list_presets(bool as_json);

#endif
