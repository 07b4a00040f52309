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

static bool fail(struct intake *intake)
{
    intake->state = INTAKE_FAILED;
    intake->error = errno;
    return false;
}

bool intake_open(struct intake *intake, const char *path, int stop_fd)
{
    *intake = (struct intake){.stop_fd = stop_fd, .size = -1};
    /* Without O_NONBLOCK, opening a FIFO would wait for its writer, deaf to stop_fd. */
    intake->fd = strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                        : open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    struct stat status;
    if (intake->fd < 0 || fstat(intake->fd, &status) != 0)
        return fail(intake);
    if (S_ISREG(status.st_mode))
        intake->size = status.st_size - lseek(intake->fd, 0, SEEK_CUR);
    else if (S_ISFIFO(status.st_mode))
        fcntl(intake->fd, F_SETPIPE_SZ, PIPE_BYTES); /* only to wake less often */
    return true;
}

void intake_close(struct intake *intake)
{
    if (intake->fd >= 0)
        close(intake->fd);
}

static bool await_data(struct intake *intake)
{
    struct pollfd watched[] = {{intake->stop_fd, POLLIN, 0}, {intake->fd, POLLIN, 0}};
    while (poll(watched, 2, -1) < 0)
        if (errno != EINTR)
            return fail(intake);
    if (watched[0].revents)
        intake->state = INTAKE_STOPPED;
    return !watched[0].revents;
}

static bool read_parts(struct intake *intake, struct iovec *parts, int count)
{
    while (count > 0) {
        if (!await_data(intake))
            return false;
        ssize_t got = readv(intake->fd, parts, count);
        if (got < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (got < 0)
            return fail(intake);
        if (got == 0) {
            intake->state = INTAKE_ENDED;
            return false;
        }
        intake->offset += got;
        for (; count > 0 && (size_t)got >= parts->iov_len; parts++, count--)
            got -= (ssize_t)parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(uint8_t *)parts->iov_base + got, parts->iov_len - got};
    }
    return true;
}

bool intake_read(struct intake *intake, void *data, size_t bytes)
{
    return read_parts(intake, &(struct iovec){data, bytes}, 1);
}

bool intake_read_rows(struct intake *intake, uint8_t *data, size_t stride, size_t row_bytes,
                      int rows)
{
    if (stride == row_bytes)
        return intake_read(intake, data, row_bytes * rows);
    for (int y = 0; y < rows;) {
        struct iovec parts[ROWS_PER_CALL];
        int count = 0;
        for (; count < ROWS_PER_CALL && y < rows; count++, y++)
            parts[count] = (struct iovec){data + y * stride, row_bytes};
        if (!read_parts(intake, parts, count))
            return false;
    }
    return true;
}

bool intake_skip(struct intake *intake, size_t bytes)
{
    if (bytes > 0 && intake->offset + (int64_t)bytes <= intake->size)
        return intake_seek(intake, intake->offset + (int64_t)bytes);
    uint8_t unwanted[1 << 16];
    for (; bytes > 0; bytes -= MIN(bytes, sizeof unwanted))
        if (!intake_read(intake, unwanted, MIN(bytes, sizeof unwanted)))
            return false;
    return true;
}

bool intake_seek(struct intake *intake, int64_t offset)
{
    if (lseek(intake->fd, offset - intake->offset, SEEK_CUR) < 0)
        return fail(intake);
    intake->offset = offset;
    intake->state = INTAKE_OPEN;
    return true;
}
