#include "v4l2/format.h"

#include "camsieve_private.h"

#include <ctype.h>

struct fourcc_name fourcc_name(uint32_t fourcc)
{
    struct fourcc_name name = {0};
    for (int i = 0; i < 4 && isgraph(fourcc >> 8 * i & 0x7f); i++)
        name.text[i] = (char)(fourcc >> 8 * i & 0x7f);
    return name;
}

bool format_is_grey(uint32_t fourcc)
{
    return fourcc == V4L2_PIX_FMT_GREY || fourcc == V4L2_PIX_FMT_Y10 ||
           fourcc == V4L2_PIX_FMT_Y12 || fourcc == V4L2_PIX_FMT_Y16 || fourcc == V4L2_PIX_FMT_Z16;
}

bool format_is_jpeg(uint32_t fourcc)
{
    const struct pixel_format *format = pixel_format_by_fourcc(fourcc);
    return format && format->is_jpeg;
}

static camsieve_matrix matrix_of(const struct v4l2_pix_format *pixels)
{
    switch (pixels->ycbcr_enc ? pixels->ycbcr_enc
                              : V4L2_MAP_YCBCR_ENC_DEFAULT(pixels->colorspace)) {
    case V4L2_YCBCR_ENC_709:
    case V4L2_YCBCR_ENC_XV709:
        return CAMSIEVE_MATRIX_BT709;
    case V4L2_YCBCR_ENC_BT2020:
    case V4L2_YCBCR_ENC_BT2020_CONST_LUM:
        return CAMSIEVE_MATRIX_BT2020;
    case V4L2_YCBCR_ENC_SMPTE240M:
        return CAMSIEVE_MATRIX_SMPTE240M;
    default:
        return CAMSIEVE_MATRIX_BT601;
    }
}

/* Untagged grey is full range, as from any other input. */
static camsieve_range range_of(const struct v4l2_pix_format *pixels, camsieve_format format)
{
    if (format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB)
        return CAMSIEVE_RANGE_FULL;
    const bool is_full =
        pixels->quantization == V4L2_QUANTIZATION_DEFAULT
            ? format == CAMSIEVE_FORMAT_GREY || pixels->colorspace == V4L2_COLORSPACE_JPEG
            : pixels->quantization == V4L2_QUANTIZATION_FULL_RANGE;
    return is_full ? CAMSIEVE_RANGE_FULL : CAMSIEVE_RANGE_LIMITED;
}

/* The planes follow each other. Those of U and of V have half the stride of Y's. */
static bool place_planes(struct buffer_layout *layout, size_t stride)
{
    const int planes = camsieve_format_planes(layout->format);
    size_t offset = 0;
    for (int plane = 0; plane < planes; plane++) {
        const size_t row_bytes = camsieve_format_row_bytes(layout->format, plane, layout->width);
        const size_t rows = camsieve_format_rows(layout->format, plane, layout->height);
        layout->offsets[plane] = offset;
        layout->strides[plane] = plane > 0 && planes == 3 ? (stride + 1) / 2 : stride;
        if (layout->strides[plane] < row_bytes)
            return false;
        layout->bytes = offset + (rows - 1) * layout->strides[plane] + row_bytes;
        offset += rows * layout->strides[plane];
    }
    return true;
}

bool format_layout(const struct v4l2_pix_format *pixels, struct buffer_layout *layout)
{
    const struct pixel_format *known = pixel_format_by_fourcc(pixels->pixelformat);
    if (!known || known->engine == CAMSIEVE_FORMAT_AUTO ||
        camsieve_check_size(pixels->width, pixels->height) != CAMSIEVE_OK)
        return false;
    *layout = (struct buffer_layout){known->engine, (int)pixels->width, (int)pixels->height,
                                     .matrix = matrix_of(pixels),
                                     .range = range_of(pixels, known->engine)};

    /* v4l2loopback can state a planar format's bytes for all planes together, or none at all. */
    const bool is_stated = pixels->bytesperline && place_planes(layout, pixels->bytesperline) &&
                           layout->bytes <= pixels->sizeimage;
    if (!is_stated &&
        !place_planes(layout, camsieve_format_row_bytes(known->engine, 0, layout->width)))
        return false;
    if (known->has_v_before_u) {
        const size_t first = layout->offsets[1];
        layout->offsets[1] = layout->offsets[2];
        layout->offsets[2] = first;
    }
    return true;
}

camsieve_frame *format_wrap(const struct buffer_layout *layout, uint8_t *buffer,
                            void (*done)(void *user), void *user)
{
    uint8_t *const planes[] = {buffer + layout->offsets[0], buffer + layout->offsets[1],
                               buffer + layout->offsets[2]};
    camsieve_frame *frame;
    if (camsieve_frame_wrap(layout->format, layout->width, layout->height, planes, layout->strides,
                            done, user, &frame) == CAMSIEVE_OK)
        camsieve_frame_set_colour(frame, layout->matrix, layout->range);
    return frame;
}
