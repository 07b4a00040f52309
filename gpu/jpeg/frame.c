#include "jpeg/frame.h"

#include "base/error.h"
#include "frame/colour.h"
#include "frame/frame.h"
#include "jpeg/libjpeg.h"

#include <string.h>

camsieve_status jpeg_frame_create(struct pool *pool, const uint8_t *data, size_t size,
                                  camsieve_frame **frame)
{
    *frame = NULL;
    if (size > CAMSIEVE_MAX_JPEG_BYTES)
        return FAIL(CAMSIEVE_ERROR_LIMIT, "a JPEG of %zu bytes is beyond the limit of %d MiB", size,
                    CAMSIEVE_MAX_JPEG_BYTES >> 20);
    camsieve_jpeg_header header;
    struct jpeg_description description;
    camsieve_status status = libjpeg_describe(data, size, &header, &description);
    if (status == CAMSIEVE_OK)
        status = pool_acquire_jpeg(pool, header.width, header.height, size, frame);
    if (status != CAMSIEVE_OK)
        return status;

    uint8_t *bytes = (*frame)->image.planes[0];
    memcpy(bytes, data, size);
    memset(bytes + size, 0, JPEG_SPARE_BYTES);
    (*frame)->jpeg.format = header.format;
    (*frame)->jpeg.description = description;
    return camsieve_frame_set_colour(*frame, CAMSIEVE_MATRIX_BT601, header.range);
}

/* Decode into *pixels, or else release it. */
static camsieve_status fill(const uint8_t *data, size_t size, enum libjpeg_mode mode,
                            camsieve_frame **pixels)
{
    bool is_filled;
    camsieve_status status = libjpeg_decode(data, size, mode, &(*pixels)->image, &is_filled);
    if (!is_filled) {
        camsieve_frame_release(*pixels);
        *pixels = NULL;
    }
    return status;
}

camsieve_status jpeg_frame_decode(struct pool *pool, const camsieve_frame *jpeg, bool luma_only,
                                  camsieve_frame **pixels)
{
    const struct image *bytes = &jpeg->image;
    camsieve_status status =
        pool_acquire(pool, jpeg->jpeg.format, bytes->width, bytes->height, pixels);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_frame_set_colour(*pixels, jpeg->matrix, jpeg->range);
    return fill(bytes->planes[0], bytes->strides[0], luma_only ? LIBJPEG_LUMA : LIBJPEG_WHOLE,
                pixels);
}

camsieve_status jpeg_frame_salvage(struct pool *pool, const uint8_t *data, size_t size,
                                   bool luma_only, camsieve_frame **pixels)
{
    *pixels = NULL;
    camsieve_jpeg_header header;
    camsieve_status status = camsieve_jpeg_peek(data, size, &header);
    if (luma_only && format_is_yuv(header.format))
        header.format = CAMSIEVE_FORMAT_GREY;
    if (status == CAMSIEVE_OK)
        status = pool_acquire(pool, header.format, header.width, header.height, pixels);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_frame_set_colour(*pixels, CAMSIEVE_MATRIX_BT601, header.range);
    return fill(data, size, LIBJPEG_SALVAGE, pixels);
}
