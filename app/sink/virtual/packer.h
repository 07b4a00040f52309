/* The bytes of one V4L2 frame, in whatever size and format a device holds: the target that comes
 * nearest to them, and where its planes go.
 */
#ifndef APP_SINK_VIRTUAL_PACKER_H
#define APP_SINK_VIRTUAL_PACKER_H

#include "camsieve.h"

#include <libavutil/frame.h>
#include <linux/videodev2.h>

/* Starts as zeros. Only the first group of members is for its user. */
struct packer {
    camsieve_target target;
    const uint8_t *bytes; /* the frame last packed; black at first */
    size_t size;          /* its true size, which the driver's `sizeimage` exceeds */
    uint8_t *black;
    size_t black_size;

    AVFrame *canvas;      /* a raw frame as the device lays it out, or the encoder's input */
    camsieve_frame *held; /* the frame that `bytes` points into, if any */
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

/* The frame is as `target` says. One that is laid out as the device's is not copied, but retained
 * until the next is packed. False if memory ran out, and then the bytes are black. */
bool packer_pack(struct packer *packer, camsieve_frame *frame);

void packer_pack_black(struct packer *packer);

void packer_free(struct packer *packer);

#endif
