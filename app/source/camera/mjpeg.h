/* Decodes a camera's JPEGs on threads of their own, so that the driver is always drained. Nothing
 * queues: a picture that waits for a thread, or for its reader, gives way to a newer one.
 */
#ifndef APP_SOURCE_CAMERA_MJPEG_H
#define APP_SOURCE_CAMERA_MJPEG_H

#include "source/camera/feed.h"

enum { MAX_MJPEG_THREADS = 4 };

struct mjpeg;

/* NULL without memory or threads. */
struct mjpeg *mjpeg_start(const struct source_config *config);
void mjpeg_close(struct mjpeg *mjpeg); /* accepts NULL */

/* It copies the bytes, and the times from `take`. False if memory ran out. */
bool mjpeg_submit(struct mjpeg *mjpeg, const uint8_t *data, size_t size,
                  const struct feed_result *result);

/* Readable when there is something to collect. */
int mjpeg_ready_fd(const struct mjpeg *mjpeg);

/* The newest frame, if there is one, and the losses since the last call, added to those in `take`.
 */
enum feed_event mjpeg_collect(struct mjpeg *mjpeg, struct feed_result *result);

#endif
