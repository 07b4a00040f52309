/* The one owner of a run's state. Whoever wants a change submits a command, and gets a reply once
 * it has reached the outputs or was refused. Commands act, and are answered, in the order given;
 * only a reply that waits for a file comes later. All of it belongs to the main thread.
 *
 *   submit --> waiting --> run on the state --> an order to the filter thread --> reply
 */
#ifndef APP_COMMAND_CONTROLLER_H
#define APP_COMMAND_CONTROLLER_H

#include "command/commands.h"
#include "command/reply.h"

#include <poll.h>

struct controller;

/* NULL after a message. */
struct controller *controller_create(struct pipeline *pipeline, const struct settings *initial,
                                     bool fullscreen);

/* Refuse all further commands, and block until the earlier ones have their replies. The second
 * also frees everything. Call it before pipeline_finish(). After a signal, a file that takes
 * seconds to read ends the process instead, once the outputs are finished. */
void controller_drain(struct controller *controller);
void controller_finish(struct controller *controller);

/* Each command gets exactly one reply: perhaps before this returns, and at the latest in
 * controller_drain(). After a quit it is refused. */
void controller_submit(struct controller *controller, const struct command *command,
                       reply_handler on_reply, void *user);

/* Call controller_advance() when one of these descriptors is readable. */
enum { CONTROLLER_FDS = 3 };
void controller_watch(const struct controller *controller, struct pollfd fds[CONTROLLER_FDS]);
void controller_advance(struct controller *controller);

const struct run_state *controller_state(const struct controller *controller);

/* The last chain that was not refused: the state's may still be on trial. NULL while it has a gap.
 */
const camsieve_chain *controller_accepted_chain(const struct controller *controller);

bool controller_is_idle(const struct controller *controller); /* no command waits or runs */
bool controller_has_quit(const struct controller *controller);

#endif
