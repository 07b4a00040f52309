#include "frame/format.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>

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

static int16_t fixed_point(double value)
{
    return (int16_t)lround(value * (1 << YUV_SHIFT));
}

struct yuv_weights yuv_weights(camsieve_matrix matrix, camsieve_range range)
{
    /* The shares of red and blue in luma. */
    static const struct {
        double red, blue;
    } shares[] = {
        [CAMSIEVE_MATRIX_BT601] = {0.299, 0.114},    [CAMSIEVE_MATRIX_BT709] = {0.2126, 0.0722},
        [CAMSIEVE_MATRIX_BT2020] = {0.2627, 0.0593}, [CAMSIEVE_MATRIX_SMPTE240M] = {0.212, 0.087},
        [CAMSIEVE_MATRIX_FCC] = {0.30, 0.11},
    };
    double red = shares[matrix].red;
    double blue = shares[matrix].blue;
    double green = 1 - red - blue;
    bool limited = range == CAMSIEVE_RANGE_LIMITED;
    double chroma_scale = limited ? 255.0 / 224 : 1;
    double u_to_b = 2 * (1 - blue) * chroma_scale;
    double v_to_r = 2 * (1 - red) * chroma_scale;
    return (struct yuv_weights){
        .black = limited ? 16 : 0,
        .y = fixed_point(limited ? 255.0 / 219 : 1),
        .u_to_b = fixed_point(u_to_b),
        .u_to_g = fixed_point(-u_to_b * blue / green),
        .v_to_g = fixed_point(-v_to_r * red / green),
        .v_to_r = fixed_point(v_to_r),
    };
}
