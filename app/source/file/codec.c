/* The decoder for everything but JPEG: libavcodec, and one copy into the pool. */
#include "media/convert.h"
#include "media/orient.h"
#include "source/file/decoder.h"
#include "source/file/ffmpeg_log.h"

#include <libavcodec/avcodec.h>
#include <stdlib.h>

/* Each frame thread keeps pictures and tables of its own, and more than this gain little. */
enum { MAX_THREADS = 8 };

#define CONCEALED "part of a frame is missing"

struct codec {
    struct decoder decoder;
    AVCodecContext *context;
    struct converter converter;
    unsigned orientation;
    AVFrame *av_frame; /* has data while it waits for a frame from the pool */
    int send_error;    /* for receive() to report */
    bool saw_key_packet, gave_intra_frame;
    struct logged_damage logged;
    int suspects; /* how many of the next frames the logged damage could mean */
};

static void codec_send(struct decoder *decoder, AVPacket *packet)
{
    struct codec *codec = (struct codec *)decoder;
    /* A broadcast recording starts anywhere. What precedes its first key frame is not damage. */
    codec->saw_key_packet |= !packet || packet->flags & AV_PKT_FLAG_KEY;
    if (codec->saw_key_packet)
        ffmpeg_log_watch_decoder(codec->context, &codec->logged);
    const int status = avcodec_send_packet(codec->context, packet);
    if (status < 0 && codec->saw_key_packet)
        codec->send_error = status;
    if (packet)
        av_packet_unref(packet);
}

static enum fill describe_error(int status, struct fault *fault)
{
    if (status == AVERROR(ENOMEM))
        return fault_no_memory(fault);
    return fault_set(fault, "a frame cannot be decoded (%s)", av_err2str(status));
}

/* The first key frame's leading frames need what lies before the file's start, which is no damage.
 * They are all decoded by the time that it comes out. */
static bool take_logged_damage(struct codec *codec)
{
    const bool leading = atomic_exchange(&codec->logged.in_leading_frame, false);
    const bool other = atomic_exchange(&codec->logged.in_other_frame, false);
    return other || (leading && codec->gave_intra_frame);
}

/* A frame's own flags decide. But some damage is only logged, some frames before its frame is due.
 * If none of the frames that it could mean has a flag, the last of them is reported. */
static bool is_damaged(struct codec *codec)
{
    if (take_logged_damage(codec) && !codec->suspects)
        codec->suspects = codec->context->thread_count + codec->context->has_b_frames;
    codec->gave_intra_frame |= codec->av_frame->pict_type == AV_PICTURE_TYPE_I;
    if (codec->av_frame->decode_error_flags || codec->av_frame->flags & AV_FRAME_FLAG_CORRUPT)
        codec->suspects = 1;
    return codec->suspects && --codec->suspects == 0;
}

static enum fill deliver_frame(struct codec *codec, struct decoded *decoded)
{
    const AVFrame *av_frame = codec->av_frame;
    const AVFrameSideData *matrix = av_frame_get_side_data(av_frame, AV_FRAME_DATA_DISPLAYMATRIX);
    if (matrix)
        codec->orientation = orient_from_matrix((const int32_t *)matrix->data);
    decoded->orientation = codec->orientation;
    decoded->timestamp = av_frame->best_effort_timestamp;
#if LIBAVUTIL_VERSION_INT >= AV_VERSION_INT(57, 30, 100)
    decoded->duration = av_frame->duration;
#else
    decoded->duration = av_frame->pkt_duration;
#endif

    enum fill result = convert_acquire(&codec->converter, av_frame, decoded->orientation != 0,
                                       &decoded->frame, &decoded->fault);
    if (result == FILL_DONE)
        result = convert_pixels(&codec->converter, av_frame, decoded->frame, &decoded->fault);
    if (result != FILL_DONE) {
        camsieve_frame_release(decoded->frame);
        decoded->frame = NULL;
    } else if (is_damaged(codec)) {
        result = fault_set(&decoded->fault, CONCEALED);
    }
    return result;
}

static enum decode_event codec_receive(struct decoder *decoder, struct decoded *decoded)
{
    struct codec *codec = (struct codec *)decoder;
    int status = codec->send_error;
    codec->send_error = 0;
    if (status == 0 && !codec->av_frame->buf[0])
        status = avcodec_receive_frame(codec->context, codec->av_frame);
    if (status == AVERROR_EOF && take_logged_damage(codec))
        codec->suspects = 1; /* the last frame was skipped */
    if (status == AVERROR(EAGAIN) || (status == AVERROR_EOF && !codec->suspects))
        return DECODE_WANTS_PACKET;

    if (status == AVERROR_EOF) {
        codec->suspects = 0;
        decoded->fill = fault_set(&decoded->fault, CONCEALED);
    } else if (status < 0) {
        decoded->fill = describe_error(status, &decoded->fault);
    } else {
        decoded->fill = deliver_frame(codec, decoded);
        if (decoded->fill != FILL_POOL_EMPTY)
            av_frame_unref(codec->av_frame);
    }
    return DECODE_RESULT;
}

static void codec_close(struct decoder *decoder)
{
    struct codec *codec = (struct codec *)decoder;
    av_frame_free(&codec->av_frame);
    avcodec_free_context(&codec->context);
    converter_release(&codec->converter);
    free(codec);
}

static int start(struct codec *codec, const AVCodec *kind, const AVStream *stream, int threads)
{
    codec->av_frame = av_frame_alloc();
    codec->context = avcodec_alloc_context3(kind);
    if (!codec->av_frame || !codec->context)
        return AVERROR(ENOMEM);
    const int status = avcodec_parameters_to_context(codec->context, stream->codecpar);
    if (status < 0)
        return status;
    codec->context->pkt_timebase = stream->time_base;
    codec->context->thread_count = FFMIN(threads, MAX_THREADS);
    codec->context->max_pixels = DECODER_MAX_PIXELS;
    codec->context->flags |= AV_CODEC_FLAG_UNALIGNED; /* crop exactly: we copy the rows anyway */
    return avcodec_open2(codec->context, kind, NULL);
}

struct decoder *codec_open(const struct source_config *config, const struct demux *demux,
                           struct fault *fault)
{
    const AVStream *stream = demux->stream;
    const AVCodecParameters *video = stream->codecpar;
    const AVCodec *kind = avcodec_find_decoder(video->codec_id);
    if (!kind) {
        fault_set(fault,
                  "FFmpeg's libraries here have no decoder for its video codec (%s); "
                  "export it as H.264",
                  video->codec_id    ? avcodec_get_name(video->codec_id)
                  : video->codec_tag ? av_fourcc2str(video->codec_tag)
                                     : "unknown");
        return NULL;
    }
    struct codec *codec = calloc(1, sizeof *codec);
    if (!codec) {
        fault_no_memory(fault);
        return NULL;
    }
    codec->decoder = (struct decoder){codec_send, codec_receive, codec_close};
    codec->converter = (struct converter){.engine = config->engine, .luma_only = config->luma_only};
    codec->orientation = demux->orientation;
    const int status = start(codec, kind, stream, config->threads);
    if (status < 0) {
        if (status == AVERROR(ENOMEM))
            fault_no_memory(fault);
        else
            fault_set(fault, "its %s decoder does not start (%s); the file may be damaged",
                      kind->name, av_err2str(status));
        codec_close(&codec->decoder);
        return NULL;
    }
    return &codec->decoder;
}
