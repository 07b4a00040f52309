#include "frame/format.h"

#include "base/error.h"

#include <inttypes.h>

static const camsieve_plane_shape shapes[][MAX_PLANES] = {
    [CAMSIEVE_FORMAT_GREY] = {{1, 1, 1}},
    [CAMSIEVE_FORMAT_BGR] = {{3, 1, 1}},
    [CAMSIEVE_FORMAT_RGB] = {{3, 1, 1}},
    [CAMSIEVE_FORMAT_YUYV] = {{4, 2, 1}},
    [CAMSIEVE_FORMAT_UYVY] = {{4, 2, 1}},
    [CAMSIEVE_FORMAT_NV12] = {{1, 1, 1}, {2, 2, 2}},
    [CAMSIEVE_FORMAT_YUV420] = {{1, 1, 1}, {1, 2, 2}, {1, 2, 2}},
    [CAMSIEVE_FORMAT_YUV422] = {{1, 1, 1}, {1, 2, 1}, {1, 2, 1}},
    [CAMSIEVE_FORMAT_YUV444] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
};

int camsieve_format_planes(camsieve_format format)
{
    if ((size_t)format >= sizeof shapes / sizeof *shapes)
        return 0;
    int count = 0;
    while (count < MAX_PLANES && shapes[format][count].bytes)
        count++;
    return count;
}

camsieve_plane_shape camsieve_format_plane_shape(camsieve_format format, int plane)
{
    return shapes[format][plane];
}

size_t camsieve_format_row_bytes(camsieve_format format, int plane, int width)
{
    const camsieve_plane_shape *shape = &shapes[format][plane];
    return (size_t)divide_up(width, shape->width) * (size_t)shape->bytes;
}

int camsieve_format_rows(camsieve_format format, int plane, int height)
{
    return divide_up(height, shapes[format][plane].height);
}

camsieve_status camsieve_check_size(int64_t width, int64_t height)
{
    if (width < 1 || height < 1)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "%" PRId64 "x%" PRId64 " has no pixels", width,
                    height);
    if (width > CAMSIEVE_MAX_SIDE || height > CAMSIEVE_MAX_SIDE)
        return FAIL(CAMSIEVE_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " is beyond the limit of %d pixels a side", width,
                    height, CAMSIEVE_MAX_SIDE);
    if (width * height > CAMSIEVE_MAX_PIXELS)
        return FAIL(CAMSIEVE_ERROR_LIMIT,
                    "%" PRId64 "x%" PRId64 " is beyond the limit of 2^27 (%d) pixels a frame",
                    width, height, CAMSIEVE_MAX_PIXELS);
    return CAMSIEVE_OK;
}

camsieve_status format_check(camsieve_format format, int width, int height)
{
    if (!camsieve_format_planes(format))
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "%d is not a pixel format for frames", (int)format);
    return camsieve_check_size(width, height);
}

static size_t plane_stride(const struct image *image, int plane)
{
    return round_up(camsieve_format_row_bytes(image->format, plane, image->width), ROW_ALIGNMENT);
}

static size_t plane_bytes(const struct image *image, int plane)
{
    size_t rows = (size_t)camsieve_format_rows(image->format, plane, image->height);
    return round_up(plane_stride(image, plane) * rows, PAGE_BYTES);
}

size_t image_bytes(const struct image *image)
{
    size_t bytes = 0;
    for (int plane = 0; plane < camsieve_format_planes(image->format); plane++)
        bytes += plane_bytes(image, plane);
    return bytes;
}

void image_place(struct image *image, uint8_t *memory)
{
    for (int plane = 0; plane < camsieve_format_planes(image->format); plane++) {
        image->planes[plane] = memory;
        image->strides[plane] = plane_stride(image, plane);
        memory += plane_bytes(image, plane);
    }
}

camsieve_shape upright_shape(const struct image *stored, unsigned turn)
{
    bool is_grey = stored->format == CAMSIEVE_FORMAT_GREY;
    bool is_transposed = turn & CAMSIEVE_TURN_TRANSPOSE;
    return (camsieve_shape){is_grey ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR,
                            is_transposed ? stored->height : stored->width,
                            is_transposed ? stored->width : stored->height};
}
