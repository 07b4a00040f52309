#include "media/orient.h"

#include <stdlib.h>
#include <string.h>

/* A strip this wide reads as many source rows when transposing, and they all stay in the cache. */
enum { STRIP_COLUMNS = 64 };

unsigned orient_from_matrix(const int32_t matrix[9])
{
    /* The matrix maps (x, y) to (a x + c y, b x + d y). */
    const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    if (llabs(b) > llabs(a))
        return ORIENT_TRANSPOSE | (c < 0 ? ORIENT_MIRROR : 0) | (b < 0 ? ORIENT_FLIP : 0);
    return (a < 0 ? ORIENT_MIRROR : 0) | (d < 0 ? ORIENT_FLIP : 0);
}

/* Chroma stays subsampled only if the pixels that shared a sample still do afterwards. */
static camsieve_format upright_format(const camsieve_frame *frame, unsigned steps)
{
    const camsieve_format format = camsieve_frame_format(frame);
    const bool odd_width = camsieve_frame_width(frame) % 2;
    const bool odd_height = camsieve_frame_height(frame) % 2;
    if (format == CAMSIEVE_FORMAT_YUV420 && (odd_width || odd_height))
        return CAMSIEVE_FORMAT_YUV444;
    if (format == CAMSIEVE_FORMAT_YUV422 && (odd_width || steps & ORIENT_TRANSPOSE))
        return CAMSIEVE_FORMAT_YUV444;
    return format;
}

/* How one axis of an upright plane runs through the stored one. */
struct axis_walk {
    int pixels;
    bool reversed;
    int upright_shift, stored_shift;
    size_t step_bytes;
};

static size_t stored_offset(const struct axis_walk *axis, int sample)
{
    const int pixel = sample << axis->upright_shift;
    const int stored_pixel = axis->reversed ? axis->pixels - 1 - pixel : pixel;
    return (size_t)(stored_pixel >> axis->stored_shift) * axis->step_bytes;
}

static void gather(uint8_t *to, const uint8_t *from, const size_t offsets[], int count,
                   int sample_bytes)
{
    if (sample_bytes == 1)
        for (int x = 0; x < count; x++)
            to[x] = from[offsets[x]];
    else
        for (int x = 0; x < count; x++)
            memcpy(to + 3 * x, from + offsets[x], 3);
}

static void turn_plane(const camsieve_frame *stored, camsieve_frame *upright, int index,
                       unsigned steps)
{
    const struct plane from = fill_plane(stored, index), to = fill_plane(upright, index);
    const bool transposed = steps & ORIENT_TRANSPOSE;
    const struct axis_walk across = {camsieve_frame_width(upright), steps & ORIENT_MIRROR,
                                     to.shift_x, transposed ? from.shift_y : from.shift_x,
                                     transposed ? from.stride : (size_t)from.sample_bytes};
    const struct axis_walk down = {camsieve_frame_height(upright), steps & ORIENT_FLIP, to.shift_y,
                                   transposed ? from.shift_x : from.shift_y,
                                   transposed ? (size_t)from.sample_bytes : from.stride};

    for (int left = 0; left < to.columns; left += STRIP_COLUMNS) {
        size_t offsets[STRIP_COLUMNS];
        int count = 0;
        for (; count < STRIP_COLUMNS && left + count < to.columns; count++)
            offsets[count] = stored_offset(&across, left + count);
        for (int y = 0; y < to.rows; y++)
            gather(to.data + y * to.stride + left * to.sample_bytes,
                   from.data + stored_offset(&down, y), offsets, count, to.sample_bytes);
    }
}

enum fill orient_frame(camsieve_engine *engine, unsigned steps, camsieve_frame **frame,
                       struct fault *fault)
{
    if (!steps)
        return FILL_DONE;
    camsieve_frame *stored = *frame, *upright;
    const int width = camsieve_frame_width(stored), height = camsieve_frame_height(stored);
    const bool transposed = steps & ORIENT_TRANSPOSE;
    const enum fill result =
        fill_acquire(engine, upright_format(stored, steps), transposed ? height : width,
                     transposed ? width : height, &upright, fault);
    if (result != FILL_DONE)
        return result;

    camsieve_frame_set_colour(upright, camsieve_frame_matrix(stored), camsieve_frame_range(stored));
    for (int index = 0; camsieve_frame_plane(upright, index); index++)
        turn_plane(stored, upright, index, steps);
    camsieve_frame_release(stored);
    *frame = upright;
    return FILL_DONE;
}
