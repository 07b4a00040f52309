/* Turns results into the bytes of one V4L2 frame, in whatever size and format a device holds. */
#ifndef APP_SINK_VIRTUAL_PACKER_H
#define APP_SINK_VIRTUAL_PACKER_H

#include "media/fit.h"

#include <linux/videodev2.h>

/* Starts as zeros. Only the first two members are for its user. */
struct packer {
    uint8_t *bytes; /* the frame last packed */
    size_t size;    /* its true size, which the driver's `sizeimage` exceeds */

    struct fit fit;
    uint8_t *planes[4]; /* within `bytes`, for raw formats */
    int strides[4];
    struct AVCodecContext *encoder; /* for MJPEG */
    struct AVPacket *packet;
    int64_t frames_encoded;
};

/* What to ask of a device for results of this size. */
struct v4l2_pix_format packer_preferred_format(int width, int height);

/* Prepare for the format that the device granted, and for a first result of the given size.
 * NULL, or why it cannot be done. Call packer_free() either way. */
const char *packer_open(struct packer *packer, const struct v4l2_pix_format *format, int width,
                        int height);

/* The frame is grey or BGR, of any size. False if memory ran out. */
bool packer_pack(struct packer *packer, const camsieve_frame *frame);

/* Pack a black frame, and return a copy of its `size` bytes for av_free(). NULL if memory ran out.
 */
uint8_t *packer_pack_black(struct packer *packer);

void packer_free(struct packer *packer);

#endif
