/* V4L2's pixel formats and colour tags, as the engine's. */
#ifndef APP_V4L2_FORMAT_H
#define APP_V4L2_FORMAT_H

#include "media/pixel_format.h"

#include <linux/videodev2.h>

/* Where the pixels of a frame lie in a driver's buffer, and what they mean. */
struct buffer_layout {
    camsieve_format format;
    int width, height;
    size_t offsets[3], strides[3];
    size_t bytes; /* a buffer with fewer in it has been cut short */
    camsieve_matrix matrix;
    camsieve_range range;
};

struct fourcc_name {
    char text[5];
};

struct fourcc_name fourcc_name(uint32_t fourcc);
bool format_is_grey(uint32_t fourcc);
bool format_is_jpeg(uint32_t fourcc);

/* False for JPEG, for a format that the engine lacks, and for a size or stride that cannot be. */
bool format_layout(const struct v4l2_pix_format *pixels, struct buffer_layout *layout);

/* A frame around a buffer, as by camsieve_frame_wrap(). NULL if memory ran out. */
camsieve_frame *format_wrap(const struct buffer_layout *layout, uint8_t *buffer,
                            void (*done)(void *user), void *user);

#endif
