#include "frame/frame.h"

#include "base/error.h"
#include "frame/colour.h"
#include "frame/format.h"

#include <stdlib.h>

void frame_init(camsieve_frame *frame, const struct image *image, void (*done)(void *user),
                void *user)
{
    static atomic_uint_fast64_t frames_made;
    atomic_init(&frame->references, 1);
    frame->serial = atomic_fetch_add(&frames_made, 1) + 1;
    frame->image = *image;
    frame->matrix = CAMSIEVE_MATRIX_BT601;
    frame->range = format_is_yuv(image->format) ? CAMSIEVE_RANGE_LIMITED : CAMSIEVE_RANGE_FULL;
    frame->turn = 0;
    frame->mapped = false;
    frame->jpeg = (struct frame_jpeg){0};
    frame->done = done;
    frame->user = user;
}

struct wrapped_frame {
    camsieve_frame frame;
    void (*done)(void *user);
    void *user;
};

static void unwrap(void *user)
{
    struct wrapped_frame *wrapped = user;
    if (wrapped->done)
        wrapped->done(wrapped->user);
    free(wrapped);
}

camsieve_status camsieve_frame_wrap(camsieve_format format, int width, int height,
                                    uint8_t *const planes[], const size_t strides[],
                                    void (*done)(void *user), void *user, camsieve_frame **frame)
{
    if (frame)
        *frame = NULL;
    if (!frame || !planes || !strides)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_frame_wrap was given NULL");
    camsieve_status status = format_check(format, width, height);
    if (status != CAMSIEVE_OK)
        return status;

    struct image image = {.format = format, .width = width, .height = height};
    for (int plane = 0; plane < camsieve_format_planes(format); plane++) {
        size_t row_bytes = camsieve_format_row_bytes(format, plane, width);
        if (!planes[plane] || strides[plane] < row_bytes || strides[plane] > INT32_MAX)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT,
                        "plane %d needs memory, and a stride from %zu bytes to 2 GiB", plane,
                        row_bytes);
        image.planes[plane] = planes[plane];
        image.strides[plane] = strides[plane];
    }

    struct wrapped_frame *wrapped = malloc(sizeof *wrapped);
    if (!wrapped)
        return FAIL_MEMORY();
    frame_init(&wrapped->frame, &image, unwrap, wrapped);
    wrapped->done = done;
    wrapped->user = user;
    *frame = &wrapped->frame;
    return CAMSIEVE_OK;
}

camsieve_frame *camsieve_frame_retain(camsieve_frame *frame)
{
    if (frame)
        atomic_fetch_add(&frame->references, 1);
    return frame;
}

void camsieve_frame_release(camsieve_frame *frame)
{
    while (frame && atomic_fetch_sub(&frame->references, 1) == 1) {
        camsieve_frame *pixels = frame->jpeg.pixels;
        frame->done(frame->user);
        frame = pixels;
    }
}

camsieve_status camsieve_frame_set_colour(camsieve_frame *frame, camsieve_matrix matrix,
                                          camsieve_range range)
{
    if (!frame || (unsigned)matrix > CAMSIEVE_MATRIX_FCC || (unsigned)range > CAMSIEVE_RANGE_FULL)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "no frame, or an unknown matrix or range");
    frame->matrix = matrix;
    camsieve_format format = frame_pixel_format(frame);
    bool is_rgb = format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB;
    frame->range = is_rgb ? CAMSIEVE_RANGE_FULL : range;
    return CAMSIEVE_OK;
}

camsieve_format camsieve_frame_format(const camsieve_frame *frame)
{
    return frame->image.format;
}

camsieve_matrix camsieve_frame_matrix(const camsieve_frame *frame)
{
    return frame->matrix;
}

camsieve_range camsieve_frame_range(const camsieve_frame *frame)
{
    return frame->range;
}

int camsieve_frame_width(const camsieve_frame *frame)
{
    return frame->image.width;
}

int camsieve_frame_height(const camsieve_frame *frame)
{
    return frame->image.height;
}

uint8_t *camsieve_frame_plane(const camsieve_frame *frame, int plane)
{
    return plane >= 0 && plane < MAX_PLANES ? frame->image.planes[plane] : NULL;
}

size_t camsieve_frame_stride(const camsieve_frame *frame, int plane)
{
    return plane >= 0 && plane < MAX_PLANES ? frame->image.strides[plane] : 0;
}
