/* Reading a file or a pipe without a buffer in between, so that the kernel's copy is the only one.
 * Every wait ends when the run does.
 */
#ifndef APP_SOURCE_Y4M_BYTE_READER_H
#define APP_SOURCE_Y4M_BYTE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum byte_reader_state { READER_OPEN, READER_ENDED, READER_STOPPED, READER_FAILED };

struct byte_reader {
    int fd, stop_fd;
    int64_t offset;               /* bytes taken so far */
    int64_t size;                 /* bytes there were to take; negative for a pipe */
    enum byte_reader_state state; /* why a call returned false */
    int error;                    /* errno, for READER_FAILED */
};

/* "-" is standard input. Close it either way. */
bool byte_reader_open(struct byte_reader *reader, const char *path, int stop_fd);
void byte_reader_close(struct byte_reader *reader);

/* Each is true only if it got all that was asked. */
bool byte_reader_read(struct byte_reader *reader, void *data, size_t bytes);
bool byte_reader_read_rows(struct byte_reader *reader, uint8_t *data, size_t stride,
                           size_t row_bytes, int rows);
bool byte_reader_skip(struct byte_reader *reader, size_t bytes);

/* Go to `offset` in a file. */
bool byte_reader_seek(struct byte_reader *reader, int64_t offset);

#endif
