/* PNG and JPEG: keep the newest frame, and at the end encode it in memory and write it. */
#include "base/message.h"
#include "sink/file/file_sinks.h"
#include "sink/file/frame_view.h"

#include <stdio.h> /* before jpeglib.h, which needs it */

#include <jpeglib.h>
#include <libavcodec/avcodec.h>
#include <libavutil/opt.h>
#include <setjmp.h>
#include <stdlib.h>

enum { PNG_EFFORT = 3, JPEG_QUALITY = 95 };

struct still {
    struct sink sink;
    camsieve_frame *newest;
};

static bool still_write(struct sink *sink, camsieve_frame *frame, int64_t time_ns)
{
    (void)time_ns;
    struct still *still = (struct still *)sink;
    camsieve_frame_release(still->newest);
    still->newest = camsieve_frame_retain(frame);
    return true;
}

static bool refuse(const struct sink *sink, const char *cause)
{
    message_on_screen("%s: cannot encode the picture: %s", sink->config->target.path, cause);
    return false;
}

/* ---- PNG, through libavcodec ---- */

static camsieve_target png_choose_target(const struct sink_config *config, camsieve_shape result)
{
    (void)config;
    return sink_target(result.format == CAMSIEVE_FORMAT_GREY ? result.format : CAMSIEVE_FORMAT_RGB,
                       result.width, result.height);
}

static int encode_png(AVCodecContext *encoder, const AVFrame *pixels, AVPacket *packet)
{
    encoder->pix_fmt = pixels->format;
    encoder->width = pixels->width;
    encoder->height = pixels->height;
    encoder->time_base = (AVRational){1, 1};
    encoder->compression_level = PNG_EFFORT;
    av_opt_set(encoder, "pred", "paeth", AV_OPT_SEARCH_CHILDREN);
    int error = avcodec_open2(encoder, NULL, NULL);
    if (error >= 0)
        error = avcodec_send_frame(encoder, pixels);
    return error < 0 ? error : avcodec_receive_packet(encoder, packet);
}

static bool save_png(struct sink *sink, camsieve_frame *frame)
{
    AVFrame *pixels = frame_view(frame);
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_PNG));
    AVPacket *packet = av_packet_alloc();
    if (encoder)
        encoder->sample_aspect_ratio = sink->config->tags.pixel_ratio;

    int error = pixels && encoder && packet ? encode_png(encoder, pixels, packet) : AVERROR(ENOMEM);
    bool ok = error < 0 ? refuse(sink, av_err2str(error))
                        : output_file_save(&sink->file, &sink->config->target, packet->data,
                                           (size_t)packet->size);
    av_packet_free(&packet);
    avcodec_free_context(&encoder);
    av_frame_free(&pixels);
    return ok;
}

/* ---- JPEG, through libjpeg, which unlike libavcodec writes grey as one channel ---- */

struct jpeg_encoding {
    struct jpeg_compress_struct encoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    FILE *memory;
    AVRational pixel_ratio;
};

static void escape_from_jpeg(j_common_ptr encoder)
{
    longjmp(((struct jpeg_encoding *)encoder)->escape, 1);
}

static bool encode_jpeg(struct jpeg_encoding *encoding, const camsieve_frame *frame)
{
    struct jpeg_compress_struct *encoder = &encoding->encoder;
    encoder->err = jpeg_std_error(&encoding->errors);
    encoding->errors.error_exit = escape_from_jpeg;
    if (setjmp(encoding->escape))
        return false;

    jpeg_create_compress(encoder);
    jpeg_stdio_dest(encoder, encoding->memory);
    encoder->image_width = (JDIMENSION)camsieve_frame_width(frame);
    encoder->image_height = (JDIMENSION)camsieve_frame_height(frame);
    const bool is_grey = camsieve_frame_format(frame) == CAMSIEVE_FORMAT_GREY;
    encoder->input_components = is_grey ? 1 : 3;
    encoder->in_color_space = is_grey ? JCS_GRAYSCALE : JCS_EXT_BGR;
    jpeg_set_defaults(encoder);
    AVRational ratio; /* without a unit, FFmpeg takes the two densities for the pixel's shape */
    av_reduce(&ratio.num, &ratio.den, encoding->pixel_ratio.num, encoding->pixel_ratio.den,
              UINT16_MAX);
    encoder->X_density = (UINT16)ratio.num;
    encoder->Y_density = (UINT16)ratio.den;
    jpeg_set_quality(encoder, JPEG_QUALITY, TRUE);
    /* Full chroma: filters make lines one pixel wide. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(encoder, TRUE);
    while (encoder->next_scanline < encoder->image_height) {
        JSAMPROW row = camsieve_frame_plane(frame, 0) +
                       encoder->next_scanline * camsieve_frame_stride(frame, 0);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
    return true;
}

static bool save_jpeg(struct sink *sink, camsieve_frame *frame)
{
    char *bytes = NULL;
    size_t size = 0;
    struct jpeg_encoding encoding = {.memory = open_memstream(&bytes, &size),
                                     .pixel_ratio = sink_pixel_ratio(sink)};
    bool is_encoded = encoding.memory && encode_jpeg(&encoding, frame);
    jpeg_destroy_compress(&encoding.encoder);
    if (encoding.memory && (fclose(encoding.memory) != 0 || !bytes))
        is_encoded = false;

    bool ok = is_encoded ? output_file_save(&sink->file, &sink->config->target, bytes, size)
                         : refuse(sink, "out of memory");
    free(bytes);
    return ok;
}

static bool finish_with(struct sink *sink, bool (*save)(struct sink *, camsieve_frame *))
{
    camsieve_frame *newest = ((struct still *)sink)->newest;
    bool ok = !newest || save(sink, newest);
    camsieve_frame_release(newest);
    return ok;
}

static bool png_finish(struct sink *sink)
{
    return finish_with(sink, save_png);
}

static bool jpeg_finish(struct sink *sink)
{
    return finish_with(sink, save_jpeg);
}

const struct sink_driver png_sink = {
    .extensions = {".png"},
    .size = sizeof(struct still),
    .choose_target = png_choose_target,
    .write = still_write,
    .finish = png_finish,
};

const struct sink_driver jpeg_sink = {
    .extensions = {".jpg", ".jpeg"},
    .size = sizeof(struct still),
    .write = still_write,
    .finish = jpeg_finish,
};
