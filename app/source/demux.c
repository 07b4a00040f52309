#include "source/demux.h"

#include "clock.h"
#include "source/decoder.h"
#include "source/drivers.h"
#include "source/exif.h"
#include "source/jpeg.h"
#include "source/jpeg_stream.h"
#include "source/orient.h"
#include "source/truncation.h"

#include <libavutil/avstring.h>
#include <string.h>

#define CUT_SHORT "the file is cut short (truncated)"

/* ---- Reading ---- */

static bool read_video_packet(struct demux *demux, AVPacket *packet)
{
    complaints_collect(&demux->complaints);
    while (!demux->end_status) {
        const int status = av_read_frame(demux->format, packet);
        if (status < 0 && status != AVERROR(EAGAIN))
            demux->end_status = status;
        else if (status >= 0 && packet->stream_index == demux->stream->index && packet->size > 0)
            break;
        av_packet_unref(packet);
    }
    complaints_collect(NULL);
    return !demux->end_status;
}

/* Keep `count` packets waiting, or as many as are left. */
static void read_ahead(struct demux *demux, int count)
{
    while (demux->ahead_count < count && read_video_packet(demux, demux->ahead[demux->ahead_count]))
        demux->ahead_count++;
}

static bool ended_early(const struct demux *demux, struct fault *fault)
{
    if (is_truncated(demux->format))
        fault_set(fault, CUT_SHORT);
    else if (demux->end_status != AVERROR_EOF)
        fault_set(fault, "the rest cannot be read (%s)", av_err2str(demux->end_status));
    else if (demux->is_salvaged)
        fault_set(fault, "its index is incomplete");
    else
        return false;
    return true;
}

/* Probing reads far ahead, so a complaint waits until the packets before it have gone. */
static bool complaint_is_due(const struct demux *demux)
{
    return demux->complaints.first.text[0] &&
           (!demux->ahead_count || demux->ahead[0]->pos >= demux->complaints.first_offset);
}

enum demux_event demux_read(struct demux *demux, AVPacket *packet, struct fault *fault)
{
    read_ahead(demux, 1);
    if (!demux->ahead_count && !demux->checked_end) {
        demux->checked_end = true;
        if (ended_early(demux, fault))
            return DEMUX_DAMAGE;
    }
    if (complaint_is_due(demux)) {
        *fault = demux->complaints.first;
        demux->complaints.first.text[0] = '\0';
        return DEMUX_DAMAGE;
    }
    if (!demux->ahead_count)
        return DEMUX_END;

    AVPacket *next = demux->ahead[0];
    if (next->flags & AV_PKT_FLAG_CORRUPT) {
        next->flags &= ~AV_PKT_FLAG_CORRUPT;
        fault_set(fault, avio_feof(demux->file) && !demux->times_may_jump
                             ? CUT_SHORT
                             : "a frame's data is incomplete");
        return DEMUX_DAMAGE;
    }
    if (demux->is_jpeg_stream && !demux->checked_packet && jpeg_stream_find_remains(next)) {
        demux->checked_packet = true;
        fault_set(fault, "a frame's header is broken");
        return DEMUX_DAMAGE;
    }
    demux->checked_packet = false;
    av_packet_move_ref(packet, next);
    av_packet_move_ref(next, demux->ahead[1]);
    demux->ahead_count--;
    return DEMUX_PACKET;
}

/* ---- Opening ---- */

/* The first bytes of the file. */
struct head {
    uint8_t bytes[1024];
    int size;
    bool is_named_tga; /* only for the wording of a refusal */
};

static bool has_at(const struct head *head, int offset, const char *text)
{
    return head->size >= offset + (int)strlen(text) &&
           memcmp(head->bytes + offset, text, strlen(text)) == 0;
}

static bool open_file(struct demux *demux, const char *path, struct head *head, struct fault *fault)
{
    char *url = av_asprintf("file:%s", path); /* else "http:x" would name a protocol */
    int status = url ? avio_open(&demux->file, url, AVIO_FLAG_READ) : AVERROR(ENOMEM);
    av_free(url);
    if (status >= 0)
        status = head->size = avio_read(demux->file, head->bytes, sizeof head->bytes);
    if (status >= 0 && avio_seek(demux->file, 0, SEEK_SET) == 0)
        return true;

    if (status == AVERROR_EOF)
        fault_set(fault, "the file is empty; was it copied or recorded to the end?");
    else if (status == AVERROR(EISDIR))
        fault_set(fault, "it is a folder (directory); name a video or a picture in it");
    else if (status == AVERROR(ENOENT) && (strstr(path, "://") || strstr(path, " ! ")))
        fault_set(fault, "%s; a URL or a GStreamer pipeline needs --capture opencv",
                  av_err2str(status));
    else
        fault_set(fault, "%s; check %s", av_err2str(status),
                  status == AVERROR(EACCES) ? "its permissions" : "the name");
    return false;
}

static bool is_text(const struct head *head)
{
    for (int i = 0; i < head->size; i++)
        if (head->bytes[i] < ' ' && !av_isspace(head->bytes[i]))
            return false;
    /* Raw pixels may have no control characters either, but then they have no lines. */
    return head->size < (int)sizeof head->bytes || memchr(head->bytes, '\n', head->size);
}

static bool explain_refusal(const struct demux *demux, const struct head *head, struct fault *fault)
{
    const struct complaints *complaints = &demux->complaints;
    if (!fill_size_allowed(complaints->refused_width, complaints->refused_height, fault))
        return false;
    if (is_text(head))
        fault_set(fault, "it is text, not a video or a picture; playlists are not followed, so "
                         "name the video itself");
    else if (head->is_named_tga)
        fault_set(fault, "TGA pictures are not supported; ffmpeg can convert it to PNG");
    else if (complaints->first.text[0])
        fault_set(fault, "it is damaged or cut short (%.150s); try another copy",
                  complaints->first.text);
    else
        fault_set(fault, "it is not a video or a picture in any known format, or its start is "
                         "damaged; raw frames need a header, which ffmpeg can add");
    return false;
}

static bool open_format(struct demux *demux, const struct head *head)
{
    demux->format = avformat_alloc_context();
    if (!demux->format)
        return false;
    demux->format->pb = demux->file;
    /* FFmpeg doubts a JPEG that has anything after its end, and photographs often do. */
    const bool is_jpeg_file = has_at(head, 0, "\xff\xd8\xff");
    AVDictionary *options = NULL;
    const bool opened =
        av_dict_set(&options, "protocol_whitelist", "none", 0) >= 0 &&
        avformat_open_input(&demux->format, "",
                            is_jpeg_file ? av_find_input_format("jpeg_pipe") : NULL, &options) >= 0;
    av_dict_free(&options);
    return opened;
}

/* FFmpeg reads the index of every MP4 fragment at the start, and gives up if one is broken. Where
 * it cannot seek, it reads each as it comes, and so gets as far as the fault. */
static bool salvage_fragments(struct demux *demux, const struct head *head)
{
    if (!has_at(head, 4, "ftyp") || avio_seek(demux->file, 0, SEEK_SET) != 0)
        return false;
    demux->file->seekable = 0;
    demux->is_salvaged = true;
    return open_format(demux, head);
}

static bool is_animated_webp(const struct head *head)
{
    enum { FLAGS_OFFSET = 20, ANIMATION_FLAG = 2 };
    return has_at(head, 8, "WEBPVP8X") && head->bytes[FLAGS_OFFSET] & ANIMATION_FLAG;
}

/* Cover art is a video stream too. Of the others, the default one and then the largest. */
static AVStream *choose_stream(const AVFormatContext *format)
{
    AVStream *best = NULL;
    int64_t best_score = -1;
    for (unsigned i = 0; i < format->nb_streams; i++) {
        AVStream *stream = format->streams[i];
        const AVCodecParameters *video = stream->codecpar;
        const int64_t score = (int64_t)video->width * video->height +
                              (stream->disposition & AV_DISPOSITION_DEFAULT ? INT32_MAX : 0);
        if (video->codec_type == AVMEDIA_TYPE_VIDEO &&
            !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) && score > best_score) {
            best = stream;
            best_score = score;
        }
    }
    return best;
}

static bool size_allowed(const struct demux *demux, struct fault *fault)
{
    const AVStream *stream = choose_stream(demux->format);
    if (stream && stream->codecpar->width > 0)
        return fill_size_allowed(stream->codecpar->width, stream->codecpar->height, fault);
    return fill_size_allowed(demux->complaints.refused_width, demux->complaints.refused_height,
                             fault);
}

/* This decodes a little of each stream, so the decoders get the size limit. */
static bool probe_streams(struct demux *demux)
{
    const unsigned count = demux->format->nb_streams;
    AVDictionary **options = av_calloc(count, sizeof(AVDictionary *));
    bool ready = options != NULL;
    for (unsigned i = 0; ready && i < count; i++)
        ready = av_dict_set_int(&options[i], "max_pixels", DECODER_MAX_PIXELS, 0) >= 0;
    if (ready) /* where probing fails, decoding may still succeed */
        avformat_find_stream_info(demux->format, options);
    for (unsigned i = 0; options && i < count; i++)
        av_dict_free(&options[i]);
    av_free(options);
    return ready;
}

static bool find_video(struct demux *demux, const struct head *head, struct fault *fault)
{
    if (is_animated_webp(head)) {
        fault_set(fault, "animated WebP is not supported; export it as a GIF or a video");
        return false;
    }
    if (!open_format(demux, head) && !salvage_fragments(demux, head))
        return explain_refusal(demux, head, fault);
    if (!size_allowed(demux, fault))
        return false;
    demux->complaints.first.text[0] = '\0'; /* it opened, so that was about a tag or the like */
    if (!probe_streams(demux)) {
        fault_no_memory(fault);
        return false;
    }
    if (!size_allowed(demux, fault))
        return false;

    demux->stream = choose_stream(demux->format);
    for (unsigned i = 0; i < demux->format->nb_streams; i++) {
        AVStream *stream = demux->format->streams[i];
        demux->has_sound |= stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (stream != demux->stream)
            stream->discard = AVDISCARD_ALL;
    }
    if (demux->stream)
        return true;
    /* Bytes of no format can look like sound to FFmpeg. */
    if (!demux->has_sound || is_text(head) || head->is_named_tga)
        return explain_refusal(demux, head, fault);
    fault_set(fault, "it has sound (audio) but no video; name a video or a picture");
    return false;
}

/* Phones append previews, depth maps and short videos to a photograph. They are not its next
 * frames. */
static bool is_photograph(const AVPacket *first, const AVPacket *second)
{
    const struct jpeg_header header = jpeg_peek(first->data, first->size);
    const struct jpeg_header next = jpeg_peek(second->data, second->size);
    if (header.has_attachments)
        return true;
    if (!next.width) /* a broken frame, or bytes of an MP4 that look like a start marker */
        return memmem(first->data, first->size, "ftyp", 4) != NULL;
    return (int64_t)next.width * next.height < (int64_t)header.width * header.height;
}

static bool is_jpeg(const struct demux *demux)
{
    return demux->stream->codecpar->codec_id == AV_CODEC_ID_MJPEG;
}

/* FFmpeg does not tell the size of a JPEG that has too few bytes for it. */
static bool jpeg_size_allowed(const struct demux *demux, struct fault *fault)
{
    if (!is_jpeg(demux) || !demux->first_packet || demux->stream->codecpar->width > 0)
        return true;
    const struct jpeg_header header =
        jpeg_peek(demux->first_packet->data, demux->first_packet->size);
    return fill_size_allowed(header.width, header.height, fault);
}

static bool is_picture(const struct demux *demux)
{
    const char *name = demux->format->iformat->name;
    if (!strstr(name, "_pipe")) /* FFmpeg's word for pictures laid end to end */
        return demux->ahead_count == 1 && av_match_name(name, "gif,apng,ico");
    if (demux->ahead_count < 2 || memcmp(demux->ahead[0]->data, demux->ahead[1]->data, 2) != 0)
        return true; /* what follows does not begin as the picture did */
    return is_jpeg(demux) && is_photograph(demux->ahead[0], demux->ahead[1]);
}

static struct rate rate_of(const struct demux *demux)
{
    AVRational rate = av_guess_frame_rate(demux->format, demux->stream, NULL);
    /* At a variable rate FFmpeg guesses the highest, but only the average keeps the length. */
    const AVRational average = demux->stream->avg_frame_rate;
    if (!(demux->format->iformat->flags & AVFMT_NOTIMESTAMPS) && av_q2d(average) > 0 &&
        av_q2d(average) < 0.95 * av_q2d(rate))
        rate = average;
    const bool plausible =
        rate.den > 0 && av_q2d(rate) >= 1.0 / MAX_FRAME_SECONDS && av_q2d(rate) < 1000;
    return plausible ? (struct rate){rate.num, rate.den} : DEFAULT_RATE;
}

static int64_t duration_of(const struct demux *demux)
{
    const AVRational ns = {1, NS_PER_S};
    const int64_t duration_ns =
        demux->stream->duration > 0
            ? av_rescale_q(demux->stream->duration, demux->stream->time_base, ns)
            : av_rescale_q(FFMAX(demux->format->duration, 0), AV_TIME_BASE_Q, ns);
    return FFMAX(duration_ns, 0);
}

static unsigned orientation_of(const struct demux *demux)
{
    if (demux->is_picture && demux->ahead_count)
        return exif_orientation(demux->ahead[0]->data, demux->ahead[0]->size);
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
    const AVCodecParameters *video = demux->stream->codecpar;
    const AVPacketSideData *tag = av_packet_side_data_get(
        video->coded_side_data, video->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const uint8_t *matrix = tag ? tag->data : NULL;
#else
    const uint8_t *matrix = av_stream_get_side_data(demux->stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    return matrix ? orient_from_matrix((const int32_t *)matrix) : 0;
}

static struct display_tags tags_of(const struct demux *demux)
{
    const AVCodecParameters *video = demux->stream->codecpar;
    const AVRational ratio = av_guess_sample_aspect_ratio(demux->format, demux->stream, NULL);
    struct display_tags tags = {0};
    if (ratio.num > 0)
        tags.pixel_ratio = demux->orientation & ORIENT_TRANSPOSE ? av_inv_q(ratio) : ratio;
    if (video->color_primaries != AVCOL_PRI_UNSPECIFIED)
        tags.primaries = video->color_primaries;
    if (video->color_trc != AVCOL_TRC_UNSPECIFIED)
        tags.transfer = video->color_trc;
    return tags;
}

bool demux_open(struct demux *demux, const char *path, struct fault *fault)
{
    *demux = (struct demux){.ahead = {av_packet_alloc(), av_packet_alloc()}};
    if (!demux->ahead[0] || !demux->ahead[1]) {
        fault_no_memory(fault);
        return false;
    }
    struct head head = {.is_named_tga = av_match_ext(path, "tga")};
    complaints_collect(&demux->complaints);
    const bool found = open_file(demux, path, &head, fault) && find_video(demux, &head, fault);
    complaints_collect(NULL);
    if (!found)
        return false;

    read_ahead(demux, 2);
    demux->first_packet = demux->ahead_count ? demux->ahead[0] : NULL;
    demux->is_picture = is_picture(demux);
    demux->is_jpeg_stream =
        !demux->is_picture && av_match_name(demux->format->iformat->name, "jpeg_pipe,mjpeg");
    if (demux->is_picture) {
        demux->ahead_count = FFMIN(demux->ahead_count, 1);
        demux->end_status = AVERROR_EOF;
    }
    demux->rate = rate_of(demux);
    demux->duration_ns = duration_of(demux);
    demux->orientation = orientation_of(demux);
    demux->tags = tags_of(demux);
    demux->times_may_jump = demux->format->iformat->flags & AVFMT_TS_DISCONT;
    return jpeg_size_allowed(demux, fault);
}

void demux_close(struct demux *demux)
{
    av_packet_free(&demux->ahead[0]);
    av_packet_free(&demux->ahead[1]);
    avformat_close_input(&demux->format);
    avio_closep(&demux->file);
    *demux = (struct demux){0};
}
