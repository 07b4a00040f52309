/* The buffers of a v4l2loopback device. They keep their frames, for any reader to take, for as long
 * as a program has the device open or its format is fixed.
 */
#ifndef APP_V4L2_LOOPBACK_BUFFERS_H
#define APP_V4L2_LOOPBACK_BUFFERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* From version 0.14 only the producer and the reader may ask about buffers. */
bool loopback_shows_buffers(int fd);

/* A number that changes with every frame written, where the device shows its buffers. */
uint64_t loopback_buffer_stamps(int fd);

/* For the producer: leave nothing but this frame in any buffer. */
void loopback_fill_buffers(int fd, const void *frame, size_t size);

#endif
