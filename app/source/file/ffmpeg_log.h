/* Flags and statuses tell most of what is wrong with a file. Three things show in FFmpeg's log
 * alone:
 *
 * - A demuxer's error that it reads past: a Matroska file that is cut short ends like any other.
 *   This is known by the message's level.
 * - The size of a picture that is too large even for FFmpeg, whose status is "invalid argument".
 * - Concealment on frame threads. The flag is set on one thread's copy of the frame, and where
 *   frames are reordered another thread's copy comes out.
 *
 * The last two are known by their wording. If that changes, a refusal no longer names the size,
 * and concealment is left to the flag.
 */
#ifndef APP_SOURCE_FILE_FFMPEG_LOG_H
#define APP_SOURCE_FILE_FFMPEG_LOG_H

#include "media/fill.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <stdatomic.h>

/* Start with it zeroed. */
struct logged_faults {
    struct fault first;                /* the demuxer's first error; empty if it logged none */
    int64_t first_offset;              /* how far it had read by then */
    int refused_width, refused_height; /* a size that FFmpeg found too large, or 0 */
};

/* Collect what FFmpeg logs on the calling thread from now on; NULL stops that. */
void ffmpeg_log_collect(struct logged_faults *logged);

/* Set *flag, from any thread, whenever this decoder makes up pixels in place of damaged ones.
 * Call it before opening the decoder. */
void ffmpeg_log_watch_concealment(AVCodecContext *decoder, atomic_bool *flag);

#endif
