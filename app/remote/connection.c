#include "remote/connection.h"

#include "base/clock.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

void connection_open(struct connection *connection, int fd)
{
    *connection = (struct connection){.fd = fd, .may_read = true, .may_write = true};
}

void connection_close(struct connection *connection)
{
    close(connection->fd);
    free(connection->unsent);
}

void connection_note_events(struct connection *connection, uint32_t events)
{
    bool has_gone = events & (EPOLLHUP | EPOLLERR);
    connection->may_read |= has_gone || (events & EPOLLIN);
    connection->may_write |= (events & EPOLLOUT) != 0;
    connection->is_deaf |= has_gone;
}

/* ---- Reading ---- */

static void receive(struct connection *connection)
{
    size_t room = sizeof connection->input - connection->input_size;
    if (!room || !connection->may_read || connection->input_has_ended)
        return;
    ssize_t got = recv(connection->fd, connection->input + connection->input_size, room, 0);
    if (got > 0)
        connection->input_size += (size_t)got;
    else if (got < 0 && errno == EAGAIN)
        connection->may_read = false;
    else
        connection->input_has_ended = true;
}

enum line_result connection_take_line(struct connection *connection, int64_t now_ns,
                                      const char **line, size_t *size)
{
    char *input = connection->input;
    connection->input_size -= connection->taken_size;
    memmove(input, input + connection->taken_size, connection->input_size);
    connection->taken_size = 0;
    receive(connection);

    const char *end = memchr(input, '\n', connection->input_size);
    if (end || (connection->input_has_ended && connection->input_size)) {
        *line = input;
        *size = end ? (size_t)(end - input) : connection->input_size;
        connection->taken_size = *size + (end != NULL);
        connection->line_deadline_ns = 0;
        return LINE_READY;
    }
    if (connection->input_has_ended)
        return LINE_ENDED;
    if (connection->input_size == sizeof connection->input)
        return LINE_TOO_LONG;
    if (!connection->input_size)
        return LINE_AWAITED;
    if (!connection->line_deadline_ns)
        connection->line_deadline_ns = now_ns + LINE_LIMIT_S * NS_PER_S;
    return now_ns < connection->line_deadline_ns ? LINE_AWAITED : LINE_TOO_SLOW;
}

bool connection_has_input(const struct connection *connection)
{
    return connection->may_read || connection->taken_size;
}

/* ---- Writing ---- */

void connection_flush(struct connection *connection)
{
    if (connection->unsent_size && connection->may_write && !connection->is_deaf) {
        ssize_t sent =
            send(connection->fd, connection->unsent, connection->unsent_size, MSG_NOSIGNAL);
        connection->is_deaf = sent < 0 && errno != EAGAIN;
        if (sent > 0) {
            connection->unsent_size -= (size_t)sent;
            memmove(connection->unsent, connection->unsent + sent, connection->unsent_size);
        }
        connection->may_write = connection->unsent_size == 0;
    }
    if (connection->is_deaf)
        connection->unsent_size = 0;
}

void connection_send(struct connection *connection, const char *text)
{
    if (connection->is_broken)
        return;
    size_t length = text ? strlen(text) : 0, kept = connection->unsent_size;
    char *unsent =
        text && kept <= MAX_UNSENT_BYTES ? realloc(connection->unsent, kept + length + 1) : NULL;
    if (!unsent) {
        connection->is_broken = true;
        return;
    }
    *(char *)mempcpy(unsent + kept, text, length) = '\n';
    connection->unsent = unsent;
    connection->unsent_size += length + 1;
    connection_flush(connection);
}
