#include "source/truncation.h"

#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

static bool read_at(AVIOContext *file, int64_t offset, uint8_t *data, int bytes)
{
    return offset >= 0 && avio_seek(file, offset, SEEK_SET) >= 0 &&
           avio_read(file, data, bytes) == bytes;
}

/* MP4 lists every packet. */
static bool index_passes_end(const AVFormatContext *format, int64_t size)
{
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        const AVIndexEntry *last =
            avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        if (last && last->pos > size - last->size)
            return true;
    }
    return false;
}

/* A fragmented MP4 lists them piece by piece, each in a "moof" box, and a cut may fall in that. */
static bool fragment_index_is_cut(AVIOContext *file, int64_t size)
{
    bool is_fragmented = false;
    int64_t offset = 0;
    for (uint8_t box[8]; read_at(file, offset, box, sizeof box);) {
        const bool is_index = memcmp(box + 4, "moof", 4) == 0;
        const uint64_t length = AV_RB32(box) == 1 ? avio_rb64(file) : AV_RB32(box);
        if (length < sizeof box || length >= (uint64_t)(size - offset))
            return is_index;
        is_fragmented |= is_index;
        offset += (int64_t)length;
    }
    return is_fragmented; /* there is only part of a box's header */
}

static bool riff_passes_end(AVIOContext *file, int64_t size)
{
    const uint32_t length = avio_seek(file, 4, SEEK_SET) >= 0 ? avio_rl32(file) : 0;
    return length != UINT32_MAX && length > size - 8; /* all ones: it was written to a pipe */
}

static bool gif_lacks_trailer(AVIOContext *file, int64_t size)
{
    uint8_t tail[256]; /* room for padding after it */
    const int bytes = (int)FFMIN(size, (int64_t)sizeof tail);
    return read_at(file, size - bytes, tail, bytes) && !memmem(tail, bytes, "\0;", 2);
}

/* Each packet begins with a 'G' and has 188 bytes, or 204 with error correction. */
static bool transport_packet_is_cut(AVIOContext *file, int64_t size)
{
    uint8_t tail[204];
    return read_at(file, size - 204, tail, 204) && tail[0] != 'G' && tail[204 - 188] != 'G';
}

bool is_truncated(AVFormatContext *format)
{
    const char *name = format->iformat->name;
    const int64_t size = avio_size(format->pb);
    if (strcmp(name, "avi") == 0)
        return riff_passes_end(format->pb, size);
    if (strcmp(name, "gif") == 0)
        return gif_lacks_trailer(format->pb, size);
    if (strcmp(name, "mpegts") == 0)
        return transport_packet_is_cut(format->pb, size);
    return index_passes_end(format, size) ||
           (av_match_name("mp4", name) && fragment_index_is_cut(format->pb, size));
}
