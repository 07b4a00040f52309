/* Sleeping that the end of the run cuts short. */
#ifndef APP_WAIT_H
#define APP_WAIT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sleep until clock_now_ns() reaches the deadline. False as soon as stop_fd is readable, even if
 * the deadline has passed: a deadline of 0 only asks whether the run goes on. */
bool wait_until_ns(int stop_fd, int64_t deadline_ns);

#ifdef __cplusplus
}
#endif

#endif
