#include "source/y4m/byte_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 1 << 20, /* the most that Linux grants by default; its own choice is 64 KiB */
    ROWS_PER_CALL = 256,
};

static bool fail(struct byte_reader *reader)
{
    reader->state = READER_FAILED;
    reader->error = errno;
    return false;
}

bool byte_reader_open(struct byte_reader *reader, const char *path, int stop_fd)
{
    *reader = (struct byte_reader){.stop_fd = stop_fd, .size = -1};
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer, deaf to stop_fd. */
    reader->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (reader->fd < 0 || fstat(reader->fd, &status) != 0)
        return fail(reader);
    if (S_ISREG(status.st_mode))
        reader->size = status.st_size - lseek(reader->fd, 0, SEEK_CUR);
    else if (S_ISFIFO(status.st_mode))
        fcntl(reader->fd, F_SETPIPE_SZ, PIPE_BYTES); /* only to wake less often */
    return true;
}

void byte_reader_close(struct byte_reader *reader)
{
    if (reader->fd >= 0)
        close(reader->fd);
}

static bool await_data(struct byte_reader *reader)
{
    struct pollfd watched[] = {{reader->stop_fd, POLLIN, 0}, {reader->fd, POLLIN, 0}};
    while (poll(watched, 2, -1) < 0)
        if (errno != EINTR)
            return fail(reader);
    if (watched[0].revents)
        reader->state = READER_STOPPED;
    return !watched[0].revents;
}

static bool read_parts(struct byte_reader *reader, struct iovec *parts, int count)
{
    while (count > 0) {
        if (!await_data(reader))
            return false;
        ssize_t got = readv(reader->fd, parts, count);
        if (got < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (got < 0)
            return fail(reader);
        if (got == 0) {
            reader->state = READER_ENDED;
            return false;
        }
        reader->offset += got;
        for (; count > 0 && (size_t)got >= parts->iov_len; parts++, count--)
            got -= (ssize_t)parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(uint8_t *)parts->iov_base + got, parts->iov_len - got};
    }
    return true;
}

bool byte_reader_read(struct byte_reader *reader, void *data, size_t bytes)
{
    return read_parts(reader, &(struct iovec){data, bytes}, 1);
}

bool byte_reader_read_rows(struct byte_reader *reader, uint8_t *data, size_t stride,
                           size_t row_bytes, int rows)
{
    if (stride == row_bytes)
        return byte_reader_read(reader, data, row_bytes * rows);
    for (int y = 0; y < rows;) {
        struct iovec parts[ROWS_PER_CALL];
        int count = 0;
        for (; count < ROWS_PER_CALL && y < rows; count++, y++)
            parts[count] = (struct iovec){data + y * stride, row_bytes};
        if (!read_parts(reader, parts, count))
            return false;
    }
    return true;
}

bool byte_reader_skip(struct byte_reader *reader, size_t bytes)
{
    if (bytes > 0 && reader->offset + (int64_t)bytes <= reader->size)
        return byte_reader_seek(reader, reader->offset + (int64_t)bytes);
    uint8_t unwanted[1 << 16];
    for (; bytes > 0; bytes -= MIN(bytes, sizeof unwanted))
        if (!byte_reader_read(reader, unwanted, MIN(bytes, sizeof unwanted)))
            return false;
    return true;
}

bool byte_reader_seek(struct byte_reader *reader, int64_t offset)
{
    if (lseek(reader->fd, offset - reader->offset, SEEK_CUR) < 0)
        return fail(reader);
    reader->offset = offset;
    reader->state = READER_OPEN;
    return true;
}
