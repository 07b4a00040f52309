/* Starting a thread that takes none of the program's signals. */
#ifndef APP_BASE_THREAD_H
#define APP_BASE_THREAD_H

#include <pthread.h>

/* Returns what pthread_create() does. The caller's own mask stays as it is. */
int thread_start_without_signals(pthread_t *thread, void *(*run)(void *), void *user);

#endif
