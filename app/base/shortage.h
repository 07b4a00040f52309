/* Lack of memory must not pass for wrong usage or for a damaged file. Whoever meets it while
 * reading options, settings or a file's start counts it here, so that a caller can tell. Any
 * thread.
 */
#ifndef APP_BASE_SHORTAGE_H
#define APP_BASE_SHORTAGE_H

#include <stdbool.h>

/* Counts a shortage, and returns "out of memory". */
const char *shortage_note(void);

/* Whether a call that has just returned this FFmpeg status met a shortage, which is then counted.
 */
bool shortage_caused(int status);

/* How many there have been. */
unsigned shortage_count(void);

#endif
