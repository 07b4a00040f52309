/* Sleeping until a time of clock_now_ns(), or until another thread cuts it short. */
#ifndef APP_BASE_WAIT_H
#define APP_BASE_WAIT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Sleep until clock_now_ns() reaches the deadline. False as soon as stop_fd is readable, even if
 * the deadline has passed: a deadline of 0 only asks whether the run goes on. */
bool wait_until_ns(int stop_fd, int64_t deadline_ns);

/* Make a condition variable for wait_for_signal(). */
void wait_condition_init(pthread_cond_t *condition);

/* pthread_cond_wait() with a deadline, or 0 for none. False once the deadline has passed. */
bool wait_for_signal(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline_ns);

#endif
