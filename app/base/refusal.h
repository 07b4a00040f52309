/* Why something is refused, for a caller that tells the user in its own way. */
#ifndef APP_BASE_REFUSAL_H
#define APP_BASE_REFUSAL_H

#include "base/message.h"

#include <stddef.h>

/* The caller's room for the text. All zeros if it is not wanted. */
struct refusal {
    char *text;
    size_t size;
};

/* Returns false. */
bool refusal_say(struct refusal refusal, const char *format, ...) PRINTF_LIKE(2);

#endif
