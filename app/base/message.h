/* Everything that camsieve says to its user. Any thread may call these.
 *
 * Whoever meets a failure says so, once, with the thing, the cause and what to try; its callers
 * only pass the failure on. Text from the user is always an argument, never the format.
 */
#ifndef APP_BASE_MESSAGE_H
#define APP_BASE_MESSAGE_H

#include <stdbool.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Keep standard error for our messages, and send what libraries print there to /dev/null, unless
 * CAMSIEVE_DEBUG is set. Call it first. */
void message_init(void);

/* Print one line, "camsieve: ...", on standard error. */
void message(const char *format, ...) PRINTF_LIKE(1);

/* The same, and show it in the windows for a few seconds. */
void message_on_screen(const char *format, ...) PRINTF_LIKE(1);

/* Show these words in the windows, and print nothing. */
void message_post_notice(const char *text);

/* Print a line from another camsieve process as it is. */
void message_relay(const char *line);

/* From now on no message waits for standard error, however it is blocked. 0, or the system's
 * reason. Call message_finish() before the process exits, or the last ones may be lost. */
int message_stop_waiting(void);
void message_finish(void);

enum { MESSAGE_HELD_BYTES = 2048 };

struct held_message {
    char text[MESSAGE_HELD_BYTES]; /* the last one; empty if there was none */
    struct held_message *outer;
};

/* Between these two, the calling thread's messages go to `held` instead of to the user: for a
 * caller that has to say where the failure came from. Pairs may nest. */
void message_hold(struct held_message *held);
void message_release(const struct held_message *held);

/* The descriptor of the real standard error. */
int message_descriptor(void);

/* Whether standard error is a terminal. */
bool message_has_terminal(void);

/* Rewrite the progress line, on a terminal only. An empty line removes it. */
void message_progress(const char *line);

struct notice {
    char text[256];
    int64_t time_ns; /* when it was posted; 0 if nothing has been */
};

/* The newest text from message_on_screen(). */
struct notice message_notice(void);

#endif
