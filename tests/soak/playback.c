#include "soak/playback.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <stdbool.h>

static char problem[256];

/* Much damage is only logged, and then concealed. */
__attribute__((format(printf, 3, 0))) static void note_error(void *context, int level,
                                                             const char *format, va_list list)
{
    if (level > AV_LOG_WARNING || problem[0])
        return;
    vsnprintf(problem, sizeof problem, format, list);
    problem[strcspn(problem, "\n")] = '\0';
}

/* NULL drains the decoder. */
static int decode(AVCodecContext *decoder, const AVPacket *packet, long *frames)
{
    AVFrame *frame = av_frame_alloc();
    int error = frame ? avcodec_send_packet(decoder, packet) : AVERROR(ENOMEM);
    while (error >= 0 && (error = avcodec_receive_frame(decoder, frame)) >= 0)
        ++*frames;
    av_frame_free(&frame);
    return error == AVERROR(EAGAIN) || error == AVERROR_EOF ? 0 : error;
}

static int decode_all(AVFormatContext *file, long *frames)
{
    if (file->nb_streams != 1)
        return AVERROR_STREAM_NOT_FOUND;
    const AVCodecParameters *stream = file->streams[0]->codecpar;
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(stream->codec_id));
    AVPacket *packet = av_packet_alloc();
    int error =
        decoder && packet ? avcodec_parameters_to_context(decoder, stream) : AVERROR(ENOMEM);
    if (error >= 0) {
        decoder->err_recognition = AV_EF_CRCCHECK | AV_EF_BITSTREAM | AV_EF_BUFFER | AV_EF_EXPLODE;
        error = avcodec_open2(decoder, NULL, NULL);
    }
    while (error >= 0 && (error = av_read_frame(file, packet)) >= 0) {
        error = decode(decoder, packet, frames);
        av_packet_unref(packet);
    }
    if (error == AVERROR_EOF)
        error = decode(decoder, NULL, frames);
    av_packet_free(&packet);
    avcodec_free_context(&decoder);
    return error;
}

/* A recording that is cut between two fragments decodes without an error. A whole one ends with
 * the box mfro, as a PNG does with the chunk IEND. */
static bool has_ending(AVIOContext *file)
{
    unsigned char tail[12];
    return avio_seek(file, avio_size(file) - (int)sizeof tail, SEEK_SET) >= 0 &&
           avio_read(file, tail, sizeof tail) == sizeof tail &&
           (memcmp(tail, "mfro", 4) == 0 || memcmp(tail + 4, "IEND", 4) == 0);
}

const char *playback_problem(const char *path, long *frames)
{
    problem[0] = '\0';
    *frames = 0;
    av_log_set_callback(note_error);

    AVFormatContext *file = NULL;
    const char *format = av_match_ext(path, "png") ? "png_pipe" : "mp4";
    int error = avformat_open_input(&file, path, av_find_input_format(format), NULL);
    if (error >= 0)
        error = decode_all(file, frames);
    bool is_whole = error >= 0 && has_ending(file->pb);
    avformat_close_input(&file);

    if (error < 0 && !problem[0])
        av_strerror(error, problem, sizeof problem);
    if (problem[0])
        return problem;
    return !is_whole ? "its end is missing" : *frames == 0 ? "it holds no frame" : NULL;
}
