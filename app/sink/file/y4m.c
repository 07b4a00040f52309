/* YUV4MPEG2: a line of text, then raw frames. They go out straight from the frame's memory. */
#include "base/message.h"
#include "sink/file/file_sinks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_DRIFT_NS (500 * NS_PER_MS)

struct y4m_writer {
    struct sink sink;
    struct iovec pieces[IOV_MAX];
    int piece_count;
    int64_t frames;
    bool has_drifted;
};

static camsieve_target y4m_choose_target(const struct sink_config *config, camsieve_shape first)
{
    bool is_mono = first.format == CAMSIEVE_FORMAT_GREY && !config->may_turn_colour;
    return sink_target(is_mono ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_YUV420, first.width,
                       first.height);
}

static bool start(struct y4m_writer *y4m, const camsieve_frame *first)
{
    const struct sink_config *config = y4m->sink.config;
    struct output_file *file = &y4m->sink.file;
    bool is_mono = camsieve_frame_format(first) == CAMSIEVE_FORMAT_GREY;
    if (!output_file_open(file, &config->target))
        return false;
    if (isatty(file->fd))
        return output_file_fail(file, "write", "it is a terminal; name a file or a pipe");

    const AVRational ratio = sink_pixel_ratio(&y4m->sink);
    char header[160];
    int length = snprintf(header, sizeof header, "YUV4MPEG2 W%d H%d F%d:%d Ip A%d:%d %s\n",
                          camsieve_frame_width(first), camsieve_frame_height(first),
                          config->rate.frames, config->rate.seconds, ratio.num, ratio.den,
                          is_mono ? "Cmono XCOLORRANGE=FULL"
                                  : "C420jpeg XYSCSS=420JPEG XCOLORRANGE=LIMITED");
    if (output_file_write(file, header, (size_t)length))
        return true;
    output_file_remove_if_new(file);
    return false;
}

static bool flush_pieces(struct y4m_writer *y4m)
{
    int count = y4m->piece_count;
    y4m->piece_count = 0;
    return output_file_write_pieces(&y4m->sink.file, y4m->pieces, count);
}

/* Rows without padding between them join into one piece. */
static bool add_piece(struct y4m_writer *y4m, const void *bytes, size_t size)
{
    if (y4m->piece_count > 0) {
        struct iovec *last = &y4m->pieces[y4m->piece_count - 1];
        if ((char *)last->iov_base + last->iov_len == bytes) {
            last->iov_len += size;
            return true;
        }
    }
    y4m->pieces[y4m->piece_count++] = (struct iovec){(void *)bytes, size};
    return y4m->piece_count < IOV_MAX || flush_pieces(y4m);
}

static bool add_plane(struct y4m_writer *y4m, const camsieve_frame *frame, int plane)
{
    const camsieve_format format = camsieve_frame_format(frame);
    const size_t row_bytes = camsieve_format_row_bytes(format, plane, camsieve_frame_width(frame));
    const int rows = camsieve_format_rows(format, plane, camsieve_frame_height(frame));
    const size_t stride = camsieve_frame_stride(frame, plane);
    const uint8_t *pixels = camsieve_frame_plane(frame, plane);
    for (int y = 0; y < rows; y++)
        if (!add_piece(y4m, pixels + (size_t)y * stride, row_bytes))
            return false;
    return true;
}

/* The format has a rate, but no timestamps. */
static void watch_drift(struct y4m_writer *y4m, int64_t time_ns)
{
    const struct sink *sink = &y4m->sink;
    const int64_t drift_ns =
        rate_time_ns(sink->config->rate, ++y4m->frames) - time_ns - sink->duration_ns;
    if (!sink->config->is_conversion || y4m->has_drifted || llabs(drift_ns) <= MAX_DRIFT_NS)
        return;
    y4m->has_drifted = true;
    message("%s: the input's frames are unevenly spaced, and Y4M has no timestamps, so it will "
            "play at the wrong speed; write .mkv to keep the times",
            sink->file.name);
}

static bool y4m_write(struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    struct y4m_writer *y4m = (struct y4m_writer *)sink;
    if (!sink->file.is_open && !start(y4m, frame))
        return false;
    watch_drift(y4m, time_ns);

    static const char marker[] = "FRAME\n";
    bool ok = add_piece(y4m, marker, sizeof marker - 1);
    for (int plane = 0; ok && camsieve_frame_plane(frame, plane); plane++)
        ok = add_plane(y4m, frame, plane);
    return ok && flush_pieces(y4m);
}

static bool y4m_finish(struct sink *sink)
{
    (void)sink;
    return true;
}

static bool y4m_claims(const char *path)
{
    return strcmp(path, "-") == 0;
}

const struct sink_driver y4m_sink = {
    .extensions = {".y4m"},
    .claims = y4m_claims,
    .size = sizeof(struct y4m_writer),
    .is_stream = true,
    .choose_target = y4m_choose_target,
    .write = y4m_write,
    .finish = y4m_finish,
};
