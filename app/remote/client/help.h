/* What camsievectl knows of the commands by itself, for when no run can be asked. Linking the real
 * table would bring the whole program with it, so tests/install/client.bats keeps the two in step.
 */
#ifndef APP_REMOTE_CLIENT_HELP_H
#define APP_REMOTE_CLIENT_HELP_H

#include <stdbool.h>

#define TRY_HELP "try 'camsievectl --help'"

enum { DEFAULT_TIMEOUT_S = 30 };

/* To standard output, without a last newline. The bash completion reads it too. */
void help_print(void);

/* False after a message if no run could accept this. It is in small letters, with single spaces. */
bool help_check_command(const char *command);

#endif
