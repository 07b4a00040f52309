#include "source/complaint.h"

#include <libavutil/avstring.h>
#include <stdio.h>
#include <string.h>

static _Thread_local struct complaints *collecting;

/* Whatever logs begins with a pointer to its class. */
static bool is_a(void *context, const AVClass *class)
{
    return context && *(const AVClass **)context == class;
}

/* Decoders also log errors that cost no pixel, so only these two count. */
static void note_concealment(const AVCodecContext *decoder, const char *format)
{
    if (decoder->opaque && (av_strstart(format, "concealing", NULL) ||
                            av_strstart(format, "Error parsing NAL unit", NULL)))
        atomic_store((atomic_bool *)decoder->opaque, true);
}

static void note(struct complaints *complaints, void *context, const char *text)
{
    unsigned width, height;
    /* FFmpeg prints negative sizes as unsigned ones, and finds fault with 0x0 too. */
    if (sscanf(text, "Picture size %10ux%10u", &width, &height) == 2 && width <= INT32_MAX &&
        height <= INT32_MAX && width && height) {
        complaints->refused_width = width;
        complaints->refused_height = height;
    }
    if (is_a(context, avformat_get_class()) && !complaints->first.text[0]) {
        AVFormatContext *format = context;
        fault_set(&complaints->first, "%.*s", (int)strcspn(text, "\n"), text);
        complaints->first_offset = format->pb ? avio_tell(format->pb) : 0;
    }
}

static av_printf_format(3, 0) void on_log(void *context, int level, const char *format,
                                          va_list arguments)
{
    if (is_a(context, avcodec_get_class()))
        note_concealment(context, format);
    if (collecting && level <= AV_LOG_ERROR) {
        char text[sizeof collecting->first.text];
        va_list copy;
        va_copy(copy, arguments);
        vsnprintf(text, sizeof text, format, copy);
        va_end(copy);
        note(collecting, context, text);
    }
    av_log_default_callback(context, level, format, arguments);
}

/* The callback is a global without a lock, so it is set before there are threads. */
__attribute__((constructor)) static void listen_to_ffmpeg(void)
{
    av_log_set_callback(on_log);
}

void complaints_collect(struct complaints *complaints)
{
    collecting = complaints;
}

void complaints_flag_concealment(AVCodecContext *decoder, atomic_bool *flag)
{
    decoder->opaque = flag;
}
