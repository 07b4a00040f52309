/* Some faults FFmpeg's libraries report in their log alone: a Matroska file that is cut short ends
 * like any other, and a picture beyond the limits is just an "invalid argument". This listens.
 */
#ifndef APP_SOURCE_FILE_FFMPEG_LOG_H
#define APP_SOURCE_FILE_FFMPEG_LOG_H

#include "media/fill.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

/* Start with it zeroed. */
struct complaints {
    struct fault first;                /* the demuxer's first error; empty if it logged none */
    int64_t first_offset;              /* how far it had read by then */
    int refused_width, refused_height; /* a size that FFmpeg found too large, or 0 */
};

/* Collect what FFmpeg logs on the calling thread from now on; NULL stops that. */
void complaints_collect(struct complaints *complaints);

/* Set *flag, from any thread, whenever this decoder makes up pixels in place of damaged ones.
 * With several threads, its frames' own error flags do not show that. Call it before opening. */
void complaints_flag_concealment(AVCodecContext *decoder, atomic_bool *flag);

#endif
