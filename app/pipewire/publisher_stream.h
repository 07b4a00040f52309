/* A camera node on one server, and its buffers. It sends what it is given, when it is given it.
 * Call all of these on the connection's thread, or with its lock held.
 */
#ifndef APP_PIPEWIRE_PUBLISHER_STREAM_H
#define APP_PIPEWIRE_PUBLISHER_STREAM_H

#include "pipewire/connection.h"
#include "pipewire/publisher_format.h"

enum published_state {
    PUBLISHED_STARTING, /* the server has not taken the node yet */
    PUBLISHED_UNREAD,
    PUBLISHED_READ,
    PUBLISHED_FAILED, /* close it, though not from within the callback */
};

/* Its user sets the first group, and the rest starts as zeros. */
struct published_stream {
    const char *name;
    camsieve_shape shape; /* its format follows the readers' choice */
    struct rate rate;
    void (*on_state)(void *user, enum published_state state); /* may repeat a state */
    void *user;

    struct pw_stream *stream; /* NULL while closed */
    struct spa_hook hook;
    struct pw_buffer *buffers[MAX_PUBLISHED_BUFFERS]; /* NULL for a free place */
    bool holds_picture;                               /* one of those may not be black */
    uint64_t frames_sent;
    int64_t last_sent_ns;
};

/* False if it cannot be made. Close it either way. */
bool published_open(struct published_stream *node, struct pw_core *core);

/* It calls on_state() no more, and leaves every buffer black. Accepts one that is closed. */
void published_close(struct published_stream *node, struct pipewire *connection);

/* Send a frame of the node's shape, or black for NULL; on the connection's thread only. While
 * readers hold every buffer, frames but black are dropped, for a quarter of a second at most. */
void published_send(struct published_stream *node, const camsieve_frame *frame);

/* Make every buffer black, also those that readers hold. */
void published_blacken(struct published_stream *node);

#endif
