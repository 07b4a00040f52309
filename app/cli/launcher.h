/* --desktop: what a start from the desktop's menu needs, since nobody reads its standard error. */
#ifndef APP_CLI_LAUNCHER_H
#define APP_CLI_LAUNCHER_H

/* Returns in a child process, which is to do the work. The parent passes on its messages, shows
 * the last of them in a window if it fails or crashes, and exits with its status.
 * Call it after message_init(), before any thread starts. */
void launcher_supervise(void);

#endif
