/* A file's video packets, through libavformat. The file is known by its contents, not by its name,
 * and nothing in it can make us open another file or an address.
 */
#ifndef APP_SOURCE_FILE_DEMUX_H
#define APP_SOURCE_FILE_DEMUX_H

#include "source/file/ffmpeg_log.h"
#include "source/source.h"

struct demux {
    AVStream *stream;
    const AVPacket *first_packet; /* valid until the first read; NULL if there is none */
    struct rate rate;
    int64_t duration_ns;      /* 0 if unknown */
    unsigned orientation;     /* ORIENT_ steps */
    struct display_tags tags; /* of the upright picture */
    bool is_picture;
    bool has_sound;
    bool times_may_jump; /* as in a broadcast, where a jump is not a pause */

    /* The rest is private. */
    AVIOContext *file;
    AVFormatContext *format;
    struct complaints complaints;
    AVPacket *ahead[2]; /* two at open, to tell a picture from a film */
    int ahead_count;
    int end_status; /* what ended the reading; 0 until then */
    bool lacks_memory;
    bool checked_end, checked_packet;
    bool is_jpeg_stream; /* frames without a container */
    bool is_salvaged;    /* it opened only at the second attempt */
};

enum demux_event {
    DEMUX_PACKET,
    DEMUX_DAMAGE, /* see the fault, and read on */
    DEMUX_END,
    DEMUX_FAILED, /* see the fault, and stop */
};

/* On failure the fault has the cause and what to try. Close it either way. */
bool demux_open(struct demux *demux, const char *path, struct fault *fault);

enum demux_event demux_read(struct demux *demux, AVPacket *packet, struct fault *fault);

void demux_close(struct demux *demux); /* leaves it zeroed; accepts a zeroed one */

#endif
