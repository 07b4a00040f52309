/* Puts frames of any size into the one size and pixel format that an output has. A frame of another
 * shape is scaled to fit, and centred between black bars.
 */
#ifndef APP_MEDIA_FIT_H
#define APP_MEDIA_FIT_H

#include "camsieve.h"

#include <libavutil/frame.h>

struct fit_target {
    enum AVPixelFormat format; /* GRAY8, RGB24, YUV420P, YUYV422... */
    int width, height;
    bool is_bt709;      /* otherwise YUV is BT.601 */
    bool is_full_range; /* otherwise YUV is limited range; grey and RGB are always full */
    bool pads_to_even;  /* an odd side gets a black row or column more */
};

struct fit_place {
    int x, y, width, height;
};

/* Start from {.target = ...}. The rest is private. */
struct fit {
    struct fit_target target;
    struct SwsContext *scaler;
    enum AVPixelFormat source_format;
    int source_width, source_height;
    struct fit_place place;
    AVFrame *scaled, *canvas; /* the second only where there are bars */
    AVFrame *view;            /* of a frame that needs no change */
};

/* The frame as the target wants it, or NULL if memory ran out. The frame is grey or BGR, or 4:2:0
 * with the target's matrix and range. One that is right already is not copied, so the picture is
 * valid only while the frame is, and until the next call. Its pixels are read-only. */
AVFrame *fit_frame(struct fit *fit, const camsieve_frame *frame);

enum AVColorRange fit_range(const struct fit_target *target);

void fit_free(struct fit *fit);

#endif
