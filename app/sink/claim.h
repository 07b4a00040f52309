/* Keeps two runs out of one file. Claims are the kernel's locks, so they leave nothing on the disk
 * and end with the process. Where there are no locks, every claim succeeds. Any thread may call
 * these.
 */
#ifndef APP_SINK_CLAIM_H
#define APP_SINK_CLAIM_H

#include <stdbool.h>

/* A cause, worded to follow a colon. */
#define CLAIM_REFUSAL "another run is writing that file; end that run, or choose another name"

/* Claim the name that `path` leads to, whether or not a file has it yet. False if it is claimed
 * already. `path` must last until the claim is released, or the process ends. */
bool claim_name(const char *path);

/* Accepts a path that was not claimed. */
void claim_release_name(const char *path);

/* Claim a file under all its names, until the process closes any descriptor of it. `fd` is open
 * for writing. False if another process has claimed it. */
bool claim_file(int fd);

/* Whether another process has claimed this file. */
bool claim_is_on_file(const char *path);

#endif
