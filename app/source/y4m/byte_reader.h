/* Reading a file or a pipe without a buffer in between, so that the kernel's copy is the only one.
 * Every wait ends when the run does.
 */
#ifndef APP_SOURCE_Y4M_BYTE_READER_H
#define APP_SOURCE_Y4M_BYTE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum intake_state { INTAKE_OPEN, INTAKE_ENDED, INTAKE_STOPPED, INTAKE_FAILED };

struct intake {
    int fd, stop_fd;
    int64_t offset;          /* bytes taken so far */
    int64_t size;            /* bytes there were to take; negative for a pipe */
    enum intake_state state; /* why a call returned false */
    int error;               /* errno, for INTAKE_FAILED */
};

/* "-" is standard input. Close it either way. */
bool intake_open(struct intake *intake, const char *path, int stop_fd);
void intake_close(struct intake *intake);

/* Each is true only if it got all that was asked. */
bool intake_read(struct intake *intake, void *data, size_t bytes);
bool intake_read_rows(struct intake *intake, uint8_t *data, size_t stride, size_t row_bytes,
                      int rows);
bool intake_skip(struct intake *intake, size_t bytes);

/* Go to `offset` in a file. */
bool intake_seek(struct intake *intake, int64_t offset);

#endif
