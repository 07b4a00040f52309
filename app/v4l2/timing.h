/* What a driver's sequence numbers and timestamps are good for. Both wrap, restart and lie. */
#ifndef APP_V4L2_TIMING_H
#define APP_V4L2_TIMING_H

#include "base/clock.h"

#include <linux/videodev2.h>
#include <stdlib.h>

/* A greater leap is a counter that has wrapped at a width of its own, or begun again. */
enum { MAX_SEQUENCE_GAP = 1000 };

/* How many frames the driver has dropped between two that it delivered. */
static inline int timing_frames_missed(uint32_t last_sequence, uint32_t sequence)
{
    const uint32_t gap = sequence - last_sequence - 1;
    return gap <= MAX_SEQUENCE_GAP ? (int)gap : 0;
}

/* When the frame was captured: the driver's word, if that is on our clock and about now. */
static inline int64_t timing_captured_ns(const struct v4l2_buffer *buffer, int64_t arrival_ns)
{
    const uint32_t clock = buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK;
    if (clock != V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC ||
        llabs(buffer->timestamp.tv_sec - arrival_ns / NS_PER_S) > 2)
        return arrival_ns;
    return buffer->timestamp.tv_sec * NS_PER_S + buffer->timestamp.tv_usec * INT64_C(1000);
}

#endif
