/* Lack of memory is nobody's wrong usage, even where it stops an option or a setting from being
 * read. Whoever meets it there takes the words from here, so that a caller can tell. Any thread.
 */
#ifndef APP_SHORTAGE_H
#define APP_SHORTAGE_H

/* Counts a shortage, and returns "out of memory". */
const char *shortage_note(void);

/* How many there have been. */
unsigned shortage_count(void);

#endif
