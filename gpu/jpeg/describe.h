/* Which JPEGs the kernels decode, and what they need from the header. */
#ifndef GPU_JPEG_DESCRIBE_H
#define GPU_JPEG_DESCRIBE_H

#include "ops/jpeg_scan.h"

struct jpeg_decompress_struct;

/* `jpeg` has read the header of `data`, and is set up to make `format`. This starts it, so that
 * libjpeg checks the tables and supplies any that are missing, and may leave by its error handler.
 * *description must be zeroed, and its header_bytes is set last. */
void jpeg_describe(struct jpeg_decompress_struct *jpeg, const uint8_t *data, size_t size,
                   camsieve_format format, struct jpeg_description *description);

#endif
