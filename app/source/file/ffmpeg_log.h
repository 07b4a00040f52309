/* Flags and statuses tell most of what is wrong with a file. Four things show in FFmpeg's log
 * alone:
 *
 * - A demuxer's error that it reads past: a Matroska file that is cut short ends like any other.
 *   This is known by the message's level.
 * - The size of a picture that is too large even for FFmpeg, whose status is "invalid argument".
 * - Concealment on frame threads. The flag is set on one thread's copy of the frame, and where
 *   frames are reordered another thread's copy comes out.
 * - An HEVC slice that FFmpeg 7 or later skips. AV_EF_EXPLODE would make that a status, but it
 *   also gives up whole frames over a broken checksum or caption.
 *
 * The last three are known by their wording. `make test-versions` shows whether that has changed.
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

/* A leading frame is stored after a key frame, but is shown before it and needs earlier frames. */
struct logged_damage {
    atomic_bool in_leading_frame, in_other_frame;
};

/* Set a flag, from any thread, whenever this decoder conceals or skips damaged pixels in the
 * packets that it is sent from now on. */
void ffmpeg_log_watch_decoder(AVCodecContext *decoder, struct logged_damage *logged);

#endif
