/* What a file says about its pixels besides their values. */
#ifndef APP_MEDIA_DISPLAY_TAGS_H
#define APP_MEDIA_DISPLAY_TAGS_H

#include <libavutil/pixfmt.h>
#include <libavutil/rational.h>

/* How a player should show the pixels. It passes from input to outputs; 0 is "not stated". */
struct display_tags {
    AVRational pixel_ratio; /* a pixel's width to its height */
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
};

#endif
