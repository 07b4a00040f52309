#include "media/fill.h"

#include "base/thread_shortage.h"
#include "camsieve_private.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum fill fault_set(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    fault->lacks_memory = false;
    return FILL_BROKEN;
}

enum fill fault_no_memory(struct fault *fault)
{
    *fault = (struct fault){"out of memory", .lacks_memory = true};
    return FILL_FAILED;
}

enum fill fault_no_threads(struct fault *fault)
{
    *fault = (struct fault){THREAD_SHORTAGE, .lacks_memory = true};
    return FILL_FAILED;
}

bool fill_size_allowed(int64_t width, int64_t height, struct fault *fault)
{
    if (camsieve_check_size(width, height) != CAMSIEVE_ERROR_LIMIT)
        return true;
    fault_set(fault, "%s", camsieve_last_error());
    return false;
}

enum fill fill_from_status(camsieve_status status, struct fault *fault)
{
    if (status == CAMSIEVE_OK)
        return FILL_DONE;
    if (status == CAMSIEVE_ERROR_POOL_EMPTY)
        return FILL_POOL_EMPTY;
    fault_set(fault, "%s", camsieve_last_error());
    fault->lacks_memory = status == CAMSIEVE_ERROR_MEMORY;
    return status == CAMSIEVE_ERROR_DAMAGED || status == CAMSIEVE_ERROR_LIMIT ? FILL_BROKEN
                                                                              : FILL_FAILED;
}

enum fill fill_acquire(camsieve_engine *engine, camsieve_format format, int width, int height,
                       camsieve_frame **frame, struct fault *fault)
{
    return fill_from_status(camsieve_frame_acquire(engine, format, width, height, frame), fault);
}

struct plane fill_plane(const camsieve_frame *frame, int index)
{
    const camsieve_plane_shape shape =
        camsieve_format_plane_shape(camsieve_frame_format(frame), index);
    struct plane plane = {
        .data = camsieve_frame_plane(frame, index),
        .stride = camsieve_frame_stride(frame, index),
        .shift_x = shape.width / 2,
        .shift_y = shape.height / 2,
        .sample_bytes = shape.bytes,
    };
    plane.columns = (camsieve_frame_width(frame) + plane.shift_x) >> plane.shift_x;
    plane.rows = (camsieve_frame_height(frame) + plane.shift_y) >> plane.shift_y;
    return plane;
}

void fill_copy(struct plane plane, const uint8_t *rows, ptrdiff_t stride)
{
    for (int y = 0; y < plane.rows; y++)
        memcpy(plane.data + y * plane.stride, rows + y * stride,
               (size_t)plane.columns * plane.sample_bytes);
}
