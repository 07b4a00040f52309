/* The text behind camsieve_last_error(). */
#ifndef GPU_BASE_ERROR_H
#define GPU_BASE_ERROR_H

#include "camsieve.h"

enum { ERROR_TEXT_SIZE = 1024 };

/* Set the calling thread's error text. The arguments may include the previous text. */
void error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Set the text and yield the status: `return FAIL(CAMSIEVE_ERROR_LIMIT, "...");` */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))
#define FAIL_MEMORY() FAIL(CAMSIEVE_ERROR_MEMORY, "out of memory")

#endif
