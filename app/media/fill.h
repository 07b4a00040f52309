/* What every driver needs in order to fill frames from the pool. Nothing here prints, because only
 * the caller knows which input and which frame a fault belongs to. Any thread may call these.
 */
#ifndef APP_MEDIA_FILL_H
#define APP_MEDIA_FILL_H

#include "base/message.h"
#include "camsieve.h"

enum fill {
    FILL_DONE,
    FILL_POOL_EMPTY, /* the same call will work once a frame has been released */
    FILL_BROKEN,     /* this picture is lost, but the next may be good; the fault says why */
    FILL_FAILED,     /* there is no point in going on; the fault says why */
};

/* A cause, worded to follow a colon. */
struct fault {
    char text[256];
    bool lacks_memory; /* so the input itself may be sound */
};

/* Returns FILL_BROKEN. */
enum fill fault_set(struct fault *fault, const char *format, ...) PRINTF_LIKE(2);

/* Each returns FILL_FAILED. */
enum fill fault_no_memory(struct fault *fault);
enum fill fault_no_threads(struct fault *fault);

/* False for a size beyond the limits, and the fault names which. An unknown size of 0 passes. */
bool fill_size_allowed(int64_t width, int64_t height, struct fault *fault);

/* What the engine's last call on this thread means for a picture. One that is damaged or beyond the
 * limits is FILL_BROKEN. */
enum fill fill_from_status(camsieve_status status, struct fault *fault);

/* A frame from the pool. A size beyond the limits is FILL_BROKEN. */
enum fill fill_acquire(camsieve_engine *engine, camsieve_format format, int width, int height,
                       camsieve_frame **frame, struct fault *fault);

/* One plane of a frame. It has a sample for each 2^shift_x by 2^shift_y pixels. */
struct plane {
    uint8_t *data; /* NULL past the last plane */
    size_t stride;
    int shift_x, shift_y;
    int columns, rows;
    int sample_bytes; /* 3 for BGR, 4 for a pair of YUYV pixels */
};

struct plane fill_plane(const camsieve_frame *frame, int index);

/* Fill a whole plane from rows of the same layout. */
void fill_copy(struct plane plane, const uint8_t *rows, ptrdiff_t stride);

#endif
