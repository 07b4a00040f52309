/* The line that opens a Y4M stream, such as "YUV4MPEG2 W640 H480 F30:1 Ip C420jpeg". */
#ifndef APP_SOURCE_Y4M_HEADER_H
#define APP_SOURCE_Y4M_HEADER_H

#include "media/fill.h"
#include "media/rate.h"

#include <libavutil/pixfmt.h>

#define Y4M_SIGNATURE "YUV4MPEG2"

struct y4m_header {
    int width, height;      /* within the engine's limits */
    struct rate rate;       /* positive */
    AVRational pixel_ratio; /* zeros if unknown */
    enum AVPixelFormat format;
    enum AVColorRange range;
};

/* `line` has no newline. Tags of no use here are ignored. */
bool y4m_parse_header(const char *line, struct y4m_header *header, struct fault *fault);

#endif
