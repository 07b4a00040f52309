/* H.264 in Matroska or MP4, written so that the file plays at every moment: the encoder holds no
 * frame back, and the muxer closes a cluster or fragment four times a second.
 */
#include "base/clock.h"
#include "base/message.h"
#include "base/thread_shortage.h"
#include "sink/file/file_sinks.h"
#include "sink/file/frame_view.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <string.h>
#include <unistd.h>

enum {
    FRAGMENT_MS = 250,
    KEYFRAME_INTERVAL_S = 2,
    TICKS_PER_S = 60000, /* MPEG-4 allows at most 65535 */
    IO_BUFFER_BYTES = 1 << 16,
    X264_CRF = 18,
    MPEG4_QUANTISER = 2,
};

struct video {
    struct sink sink;
    int width, height;
    bool is_bt709;
    AVCodecContext *encoder;
    AVFormatContext *muxer;
    AVPacket *packet;
    bool has_header;
    int64_t whole_bytes; /* of the header and the complete fragments */
    int64_t first_time_ns;
    int64_t earliest_next_tick;
};

/* A failure of the file has been reported by now, with a better cause than libav's. */
static bool check(struct video *video, int error)
{
    if (error >= 0)
        return true;
    if (video->sink.file.name[0])
        return output_file_fail(&video->sink.file, "encode", av_err2str(error));
    message_on_screen("%s: cannot encode video of %dx%d: %s; try a .y4m file",
                      video->sink.config->target.path, video->width, video->height,
                      av_err2str(error));
    return false;
}

/* ---- The encoder ---- */

static camsieve_target video_choose_target(const struct sink_config *config, camsieve_shape first)
{
    (void)config;
    camsieve_target target = sink_target(CAMSIEVE_FORMAT_YUV420, first.width, first.height);
    target.even = true;
    /* The matrix that a player guesses from the size, so that one which ignores tags is right. */
    if (first.width >= 1280 || first.height > 576)
        target.matrix = CAMSIEVE_MATRIX_BT709;
    return target;
}

static const AVCodec *choose_codec(const struct sink_config *config)
{
    const char *name = config->encoder ? config->encoder : "libx264";
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (codec)
        return codec;
    message("%s: this FFmpeg has no %s, so the video is MPEG-4 part 2 instead of H.264",
            config->target.path, name);
    return avcodec_find_encoder(AV_CODEC_ID_MPEG4);
}

static int set_quality(AVCodecContext *encoder, const struct sink_config *config)
{
    if (encoder->codec_id == AV_CODEC_ID_MPEG4) {
        encoder->qmin = encoder->qmax = MPEG4_QUANTISER;
        return 0;
    }
    av_opt_set_int(encoder->priv_data, "crf", X264_CRF, 0);
    const char *preset = config->is_conversion ? "veryfast" : "superfast";
    int error = av_opt_set(encoder->priv_data, "preset", preset, 0);
    return error < 0 ? error : av_opt_set(encoder->priv_data, "tune", "zerolatency", 0);
}

/* It replaces the encoder that there was. */
static int open_encoder(struct video *video, const AVCodec *codec, int threads)
{
    const struct sink_config *config = video->sink.config;
    avcodec_free_context(&video->encoder);
    AVCodecContext *encoder = video->encoder = avcodec_alloc_context3(codec);
    if (!encoder)
        return AVERROR(ENOMEM);
    encoder->width = video->width;
    encoder->height = video->height;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->colorspace = video->is_bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    encoder->color_primaries = config->tags.primaries ? config->tags.primaries : AVCOL_PRI_BT709;
    encoder->color_trc = config->tags.transfer ? config->tags.transfer : AVCOL_TRC_BT709;
    encoder->sample_aspect_ratio = sink_pixel_ratio(&video->sink);
    encoder->time_base = (AVRational){1, TICKS_PER_S};
    encoder->framerate = (AVRational){config->rate.frames, config->rate.seconds};
    encoder->gop_size = 1 + (int)(KEYFRAME_INTERVAL_S * av_q2d(encoder->framerate));
    encoder->max_b_frames = 0;
    encoder->thread_count = threads;
    encoder->thread_type = FF_THREAD_SLICE; /* frame threads would each hold a frame back */
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    int error = set_quality(encoder, config);
    return error < 0 ? error : avcodec_open2(encoder, codec, NULL);
}

static bool start_encoder(struct video *video, const camsieve_frame *first)
{
    const struct sink_config *config = video->sink.config;
    video->width = camsieve_frame_width(first);
    video->height = camsieve_frame_height(first);
    video->is_bt709 = camsieve_frame_matrix(first) == CAMSIEVE_MATRIX_BT709;

    const AVCodec *codec = choose_codec(config);
    video->packet = av_packet_alloc();
    if (!codec || !video->packet)
        return check(video, codec ? AVERROR(ENOMEM) : AVERROR_ENCODER_NOT_FOUND);
    int error = open_encoder(video, codec, config->threads);
    /* x264 has one status for every failure, so a trial without threads tells. */
    if (error >= 0 || config->threads == 1 || open_encoder(video, codec, 1) < 0)
        return check(video, error);
    message_on_screen("%s: cannot encode video: " THREAD_SHORTAGE, config->target.path);
    return false;
}

/* ---- The muxer, which writes through our own file ---- */

#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t written_byte;
#else
typedef const uint8_t written_byte;
#endif

static int write_bytes(void *file, written_byte *bytes, int size)
{
    return output_file_write(file, bytes, (size_t)size) ? size : AVERROR(EIO);
}

static int64_t seek_bytes(void *file, int64_t offset, int whence)
{
    off_t position = lseek(((struct output_file *)file)->fd, offset, whence);
    return position < 0 ? AVERROR(errno) : position;
}

static AVIOContext *wrap_file(struct output_file *file)
{
    uint8_t *buffer = av_malloc(IO_BUFFER_BYTES);
    AVIOContext *io =
        buffer ? avio_alloc_context(buffer, IO_BUFFER_BYTES, 1, file, NULL, write_bytes, NULL)
               : NULL;
    if (!io)
        av_free(buffer);
    return io;
}

static int open_muxer(struct video *video, const char *format)
{
    int error = avformat_alloc_output_context2(&video->muxer, NULL, format, NULL);
    if (error < 0)
        return error;
    AVFormatContext *muxer = video->muxer;
    AVStream *stream = avformat_new_stream(muxer, NULL);
    muxer->pb = wrap_file(&video->sink.file);
    if (!stream || !muxer->pb)
        return AVERROR(ENOMEM);
    stream->time_base = video->encoder->time_base;
    stream->sample_aspect_ratio = video->encoder->sample_aspect_ratio;
    stream->avg_frame_rate = video->encoder->framerate;
    return avcodec_parameters_from_context(stream->codecpar, video->encoder);
}

static int write_header(struct video *video)
{
    AVFormatContext *muxer = video->muxer;
    if (video->sink.file.is_seekable) {
        muxer->pb->seek = seek_bytes;
        muxer->pb->seekable = AVIO_SEEKABLE_NORMAL;
    }

    /* Each muxer knows its own options, and refuses the other's. */
    muxer->flush_packets = 1;
    av_opt_set_int(muxer->priv_data, "cluster_time_limit", FRAGMENT_MS, 0);
    av_opt_set_int(muxer->priv_data, "frag_duration", FRAGMENT_MS * 1000, 0);
    av_opt_set(muxer->priv_data, "movflags", "+empty_moov+default_base_moof", 0);
    int error = avformat_write_header(muxer, NULL);
    video->has_header = error >= 0;
    return error;
}

/* Follows each call that may write. The muxer writes whole fragments, and flushes them. */
static int note_progress(struct video *video, int error)
{
    if (error >= 0 && !video->sink.file.has_failed)
        video->whole_bytes = avio_tell(video->muxer->pb);
    return error;
}

/* Players refuse a whole MP4 if it ends within a fragment's index. Matroska may end anywhere. */
static void remove_torn_fragment(struct video *video)
{
    const struct output_file *file = &video->sink.file;
    if (file->has_failed && !file->reader_has_left && file->is_seekable && !file->holds_old_bytes &&
        strcmp(video->muxer->oformat->name, "mp4") == 0 &&
        ftruncate(file->fd, video->whole_bytes) != 0)
        message("%s: cannot remove its incomplete end: %s; camsieve can still convert the file",
                file->name, strerror(errno));
}

/* ---- Frames ---- */

/* NULL drains the encoder. */
static int encode(struct video *video, const AVFrame *av_frame)
{
    AVPacket *packet = video->packet;
    AVRational stream_base = video->muxer->streams[0]->time_base;
    int error = avcodec_send_frame(video->encoder, av_frame);
    while (error >= 0 && (error = avcodec_receive_packet(video->encoder, packet)) >= 0) {
        av_packet_rescale_ts(packet, video->encoder->time_base, stream_base);
        packet->duration =
            av_rescale_q(video->sink.duration_ns, (AVRational){1, NS_PER_S}, stream_base);
        error = note_progress(video, av_write_frame(video->muxer, packet));
        av_packet_unref(packet);
    }
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

/* Frames keep their own times, so the video plays at true speed whatever its nominal rate.
 * They stay a millisecond apart, which is Matroska's unit. */
static int64_t take_tick(struct video *video, int64_t time_ns)
{
    int64_t tick = av_rescale(time_ns - video->first_time_ns, TICKS_PER_S, NS_PER_S);
    tick = FFMAX(tick, video->earliest_next_tick);
    video->earliest_next_tick = tick + TICKS_PER_S / 1000;
    return tick;
}

static bool write_view(struct video *video, AVFrame *view, int64_t time_ns)
{
    struct sink *sink = &video->sink;
    /* Only now, so that a frame which the encoder refuses creates no file. */
    if (!video->has_header && (!output_file_open(&sink->file, &sink->config->target) ||
                               !check(video, note_progress(video, write_header(video)))))
        return false;
    view->pts = take_tick(video, time_ns);
    sink->idle_ns = FRAGMENT_MS * NS_PER_MS;
    return check(video, encode(video, view));
}

/* Without B-frames or look-ahead, an encoder keeps at most the last frame, as a driver may. */
static bool write_as(const char *format, struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    struct video *video = (struct video *)sink;
    if (!video->has_header) {
        video->first_time_ns = time_ns;
        if (!start_encoder(video, frame) || !check(video, open_muxer(video, format)))
            return false;
    }
    AVFrame *view = frame_view(frame);
    bool ok = view ? write_view(video, view, time_ns) : check(video, AVERROR(ENOMEM));
    av_frame_free(&view);
    return ok;
}

/* The muxer closes a fragment when the next frame comes, which in a pause is too late. */
static bool video_idle(struct sink *sink)
{
    struct video *video = (struct video *)sink;
    sink->idle_ns = 0;
    int error = note_progress(video, av_write_frame(video->muxer, NULL));
    /* Or MP4 would move the next frame up to the end of this one. */
    av_opt_set(video->muxer->priv_data, "movflags", "+frag_discont", 0);
    return check(video, error);
}

static bool video_finish(struct sink *sink)
{
    struct video *video = (struct video *)sink;
    bool ok = true;
    if (video->has_header) {
        ok = check(video, encode(video, NULL));
        ok = check(video, note_progress(video, av_write_frame(video->muxer, NULL))) && ok;
        ok = check(video, av_write_trailer(video->muxer)) && ok;
        remove_torn_fragment(video);
    }
    if (!video->whole_bytes)
        output_file_remove_if_new(&sink->file);
    if (video->muxer && video->muxer->pb) {
        av_freep(&video->muxer->pb->buffer);
        avio_context_free(&video->muxer->pb);
    }
    avformat_free_context(video->muxer);
    avcodec_free_context(&video->encoder);
    av_packet_free(&video->packet);
    return ok;
}

static bool matroska_write(struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    return write_as("matroska", sink, frame, time_ns);
}

static bool mp4_write(struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    return write_as("mp4", sink, frame, time_ns);
}

const struct sink_driver matroska_sink = {
    .extensions = {".mkv"},
    .size = sizeof(struct video),
    .is_stream = true,
    .is_recorder = true,
    .choose_target = video_choose_target,
    .write = matroska_write,
    .idle = video_idle,
    .finish = video_finish,
};

const struct sink_driver mp4_sink = {
    .extensions = {".mp4"},
    .size = sizeof(struct video),
    .is_stream = true,
    .is_recorder = true,
    .choose_target = video_choose_target,
    .write = mp4_write,
    .idle = video_idle,
    .finish = video_finish,
};
