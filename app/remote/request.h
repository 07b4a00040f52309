/* The protocol's lines: a request to a command, and a reply to its JSON. */
#ifndef APP_REMOTE_REQUEST_H
#define APP_REMOTE_REQUEST_H

#include "base/status.h"
#include "command/controller.h"

/* `line` need not end in a zero. STATUS_USAGE if it is no request or names no command, and
 * STATUS_FAILED if memory ran out; then `problem` says why. */
enum status request_read(const char *line, size_t size, struct command *command, char *problem,
                         size_t problem_size);

/* Each gives one line without its newline, for the caller to free, or NULL if memory ran out. */
char *request_reply_line(const struct reply *reply);
char *request_update_line(json_t *status);

/* `kind` is "usage", "refused" or "dropped". */
char *request_error_line(const char *kind, const char *error);

#endif
