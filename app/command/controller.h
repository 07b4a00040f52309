/* The one owner of a run's state. Whoever wants a change submits a command, and gets a reply once
 * it has reached the outputs or was refused. Commands act, and are answered, in the order given.
 * All of it belongs to the main thread, and only controller_finish() blocks.
 *
 *   submit --> waiting --> run on the state --> an order to the filter thread --> reply
 */
#ifndef APP_COMMAND_CONTROLLER_H
#define APP_COMMAND_CONTROLLER_H

#include "command/commands.h"

#include <poll.h>

struct controller;

/* The text may be empty. */
typedef void (*reply_handler)(bool is_refused, const char *text);

/* NULL after a message. */
struct controller *controller_create(struct pipeline *pipeline, const struct settings *initial,
                                     bool fullscreen);

/* Carry out the commands that still wait, and free everything. Call it before
 * pipeline_finish(). */
void controller_finish(struct controller *controller);

/* After a quit, commands are ignored. */
void controller_submit(struct controller *controller, const struct command *command,
                       reply_handler on_reply);

/* Call controller_advance() when one of these descriptors is readable. */
enum { CONTROLLER_FDS = 2 };
void controller_watch(const struct controller *controller, struct pollfd fds[CONTROLLER_FDS]);
void controller_advance(struct controller *controller);

const struct run_state *controller_state(const struct controller *controller);
bool controller_is_idle(const struct controller *controller); /* every command has its reply */
bool controller_has_quit(const struct controller *controller);

#endif
