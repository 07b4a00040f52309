/* What every message says when a thread cannot be started. */
#ifndef APP_BASE_THREAD_SHORTAGE_H
#define APP_BASE_THREAD_SHORTAGE_H

/* A cause, worded to follow a colon. A thread's stack takes memory, and the system gives the same
 * error for a lack of either. */
#define THREAD_SHORTAGE                                                                            \
    "out of threads, or of memory for them; try --threads 1, or a higher limit on processes "      \
    "(ulimit -u)"

#endif
