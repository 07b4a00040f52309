#include "source/file/ffmpeg_log.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct logged_faults *collecting;

/* Whatever logs begins with a pointer to its class. */
static bool is_a(void *context, const AVClass *class)
{
    return context && *(const AVClass **)context == class;
}

/* Types of HEVC's units. Those from FIRST_NON_SLICE on hold no pixels. */
enum { RASL_N = 8, RASL_R = 9, FIRST_NON_SLICE = 32 };

static void note_damage(const AVCodecContext *decoder, const char *format, va_list arguments)
{
    struct logged_damage *logged = decoder->opaque;
    if (!logged)
        return;
    if (av_strstart(format, "Skipping invalid undecodable NALU: %d", NULL)) {
        const int type = va_arg(arguments, int);
        if (type == RASL_N || type == RASL_R)
            atomic_store(&logged->in_leading_frame, true);
        else if (type < FIRST_NON_SLICE)
            atomic_store(&logged->in_other_frame, true);
    } else if (decoder->active_thread_type & FF_THREAD_FRAME &&
               av_strstart(format, "concealing", NULL)) {
        atomic_store(&logged->in_other_frame, true);
    }
}

static void note_size(va_list arguments)
{
    const int width = (int)va_arg(arguments, unsigned);
    const int height = (int)va_arg(arguments, unsigned);
    if (width > 0 && height > 0) { /* else it is too small, not too large */
        collecting->refused_width = width;
        collecting->refused_height = height;
    }
}

static av_printf_format(2, 0) void note_error(const AVFormatContext *demuxer, const char *format,
                                              va_list arguments)
{
    char *text = collecting->first.text;
    if (text[0])
        return;
    vsnprintf(text, sizeof collecting->first.text, format, arguments);
    text[strcspn(text, "\n")] = '\0';
    collecting->first_offset = demuxer->pb ? avio_tell(demuxer->pb) : 0;
}

static av_printf_format(3, 0) void on_log(void *context, int level, const char *format,
                                          va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    if (is_a(context, avcodec_get_class()))
        note_damage(context, format, copy);
    else if (collecting && av_strstart(format, "Picture size %ux%u", NULL))
        note_size(copy);
    else if (collecting && level <= AV_LOG_ERROR && is_a(context, avformat_get_class()))
        note_error(context, format, copy);
    va_end(copy);
    av_log_default_callback(context, level, format, arguments);
}

/* The callback is a global without a lock, so it is set before there are threads. */
__attribute__((constructor)) static void listen_to_ffmpeg(void)
{
    av_log_set_callback(on_log);
}

void ffmpeg_log_collect(struct logged_faults *logged)
{
    collecting = logged;
}

void ffmpeg_log_watch_decoder(AVCodecContext *decoder, struct logged_damage *logged)
{
    decoder->opaque = logged;
}
