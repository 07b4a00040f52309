/* Text on its way to a descriptor that may block, such as a terminal after Ctrl+S or a pipe that
 * nobody reads. A thread does the writing, so that no caller waits. There is one spool, and any
 * thread may add to it.
 */
#ifndef APP_BASE_SPOOL_H
#define APP_BASE_SPOOL_H

#include <stdbool.h>

/* 0, or the system's reason. It does nothing if the spool runs already. */
int spool_start(int fd);

/* Add these texts, up to a NULL, as one piece. If too much is waiting they are left out, and a
 * later line says so. False if the spool is not running. */
bool spool_add(const char *const texts[]);

bool spool_is_empty(void);

/* Write what is left and end the thread. If the descriptor takes nothing, this gives up within a
 * moment, and the process is expected to exit. */
void spool_stop(void);

#endif
