/* The bytes of one client's connection: lines in, lines out, and the limits on both. Nothing here
 * blocks. Its descriptor is watched edge-triggered, and it remembers what it has been told.
 */
#ifndef APP_REMOTE_CONNECTION_H
#define APP_REMOTE_CONNECTION_H

#include "remote/address.h"

#include <stdint.h>

enum { LINE_LIMIT_S = 5, MAX_UNSENT_BYTES = 256 * 1024 };

struct connection {
    int fd;
    bool may_read, may_write;
    bool input_has_ended;
    bool is_deaf;   /* the client has gone: what it has sent still counts, but replies are lost */
    bool is_broken; /* a reply could not be kept, so that no later one may follow */
    int64_t line_deadline_ns; /* for the end of a line that has begun; else 0 */

    char *unsent;
    size_t unsent_size;
    size_t input_size, taken_size; /* the latter is the line that was last given out */
    char input[MAX_REQUEST_BYTES + 1];
};

/* It takes over `fd`. */
void connection_open(struct connection *connection, int fd);
void connection_close(struct connection *connection);

/* What epoll has reported. */
void connection_note_events(struct connection *connection, uint32_t events);

enum line_result {
    LINE_READY,
    LINE_AWAITED, /* until an event, or line_deadline_ns */
    LINE_ENDED,   /* there will be no more */
    LINE_TOO_LONG,
    LINE_TOO_SLOW,
};

/* The next line, without its newline, which the last one may lack. It lasts until the next call. */
enum line_result connection_take_line(struct connection *connection, int64_t now_ns,
                                      const char **line, size_t *size);

/* Whether connection_take_line() has more to do without a new event. */
bool connection_has_input(const struct connection *connection);

/* Send `text` and a newline, or keep what does not fit for connection_flush(). NULL stands for a
 * text that could not be made, and breaks the connection. */
void connection_send(struct connection *connection, const char *text);
void connection_flush(struct connection *connection);

#endif
