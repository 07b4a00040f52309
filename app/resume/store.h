/* Saves the state of a run on a thread of its own, so that a slow disk holds up no frame and no
 * key. The file is replaced whole, and is on the disk before the old one goes.
 *
 * Several runs may share it. Each writes only the members that it has changed, over what the file
 * holds by then. A file that cannot be used stays as it is until a run has a chain to save, and is
 * then kept beside the new one, with .old after its name.
 *
 * One thread calls these.
 */
#ifndef APP_RESUME_STORE_H
#define APP_RESUME_STORE_H

#include "base/json.h"

struct store;

/* `members` is what the file held, or NULL. If the state cannot be saved, now or later, that is
 * said once. The result may then be NULL, which the other functions accept. */
struct store *store_open(const char *path, json_t *members);

/* It takes `value` over; NULL stands for a failure with errno set. It does not wait for the disk,
 * and does nothing if the member has that value already. */
void store_set(struct store *store, const char *member, json_t *value);

/* Write what is left. It gives up on a disk that does not answer within a few seconds. */
void store_close(struct store *store);

#endif
