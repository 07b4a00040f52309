/* Decoding on the CPU, through libjpeg-turbo. What it makes of a JPEG is the rule for every back
 * end. There is no state between pictures, so any number of threads may decode at once.
 */
#ifndef GPU_JPEG_LIBJPEG_H
#define GPU_JPEG_LIBJPEG_H

#include "camsieve_jpeg.h"
#include "ops/jpeg_scan.h"

enum libjpeg_mode {
    LIBJPEG_WHOLE,
    LIBJPEG_LUMA,    /* the chroma planes of YUV are left as they are */
    LIBJPEG_SALVAGE, /* it goes on past damage */
};

/* `image` has the size and format that camsieve_jpeg_peek() gave, and the engine's own layout. For
 * YUV it may be grey instead, which takes the luma.
 * *is_filled is true after CAMSIEVE_OK, and after CAMSIEVE_ERROR_DAMAGED if it was salvaged. */
camsieve_status libjpeg_decode(const uint8_t *data, size_t size, enum libjpeg_mode mode,
                               const struct image *image, bool *is_filled);

/* camsieve_jpeg_peek(), with what the GPU needs to know besides. */
camsieve_status libjpeg_describe(const uint8_t *data, size_t size, camsieve_jpeg_header *header,
                                 struct jpeg_description *description);

#endif
