#include "sink/virtual/packer.h"

#include "media/pixel_format.h"
#include "sink/sink.h"

#include <libavcodec/avcodec.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <string.h>

enum { JPEG_QUANTISER = 2 };

/* YUYV is what real webcams send, so every reader takes it, and it can turn to colour in mid-call.
 * Chrome needs an even width. Readers assume limited BT.601, whatever the tags say. */
struct v4l2_pix_format packer_preferred_format(int width, int height)
{
    return (struct v4l2_pix_format){
        .width = (uint32_t)FFALIGN(width, 2),
        .height = (uint32_t)FFALIGN(height, 2),
        .pixelformat = V4L2_PIX_FMT_YUYV,
        .field = V4L2_FIELD_NONE,
        .colorspace = V4L2_COLORSPACE_SRGB,
    };
}

/* ---- The target ---- */

/* Where the engine lacks a format, it has one with the same samples in another order. */
static camsieve_format nearest_format(const struct pixel_format *known)
{
    switch (known->ffmpeg) {
    case AV_PIX_FMT_YUVJ422P:
        return CAMSIEVE_FORMAT_YUV422;
    case AV_PIX_FMT_YVYU422:
        return CAMSIEVE_FORMAT_YUYV;
    case AV_PIX_FMT_NV21:
        return CAMSIEVE_FORMAT_NV12;
    case AV_PIX_FMT_ARGB:
    case AV_PIX_FMT_BGRA:
        return CAMSIEVE_FORMAT_BGR;
    default:
        return known->engine;
    }
}

static camsieve_target target_for(const struct v4l2_pix_format *format,
                                  const struct pixel_format *known, int width, int height)
{
    const struct v4l2_pix_format preferred = packer_preferred_format(width, height);
    camsieve_target target = sink_target(nearest_format(known), width, height);
    target.even = format->width == preferred.width && format->height == preferred.height;
    if (!target.even) {
        /* In a device of odd size, a last column or row has no chroma, and stays black. */
        const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(known->ffmpeg);
        target.width = (int)format->width & ~about->log2_chroma_w;
        target.height = (int)format->height & ~about->log2_chroma_h;
    }
    if (!known->is_jpeg && format->ycbcr_enc == V4L2_YCBCR_ENC_709)
        target.matrix = CAMSIEVE_MATRIX_BT709;
    if (known->is_jpeg || format->quantization == V4L2_QUANTIZATION_FULL_RANGE)
        target.range = CAMSIEVE_RANGE_FULL;
    return target;
}

/* ---- The canvas ---- */

static void blacken_canvas(struct packer *packer)
{
    AVFrame *canvas = packer->canvas;
    const bool is_full =
        packer->target.range == CAMSIEVE_RANGE_FULL || canvas->format == AV_PIX_FMT_GRAY8;
    const ptrdiff_t strides[4] = {canvas->linesize[0], canvas->linesize[1], canvas->linesize[2]};
    av_image_fill_black(canvas->data, strides, canvas->format,
                        is_full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG, canvas->width,
                        canvas->height);
}

static void copy_planes(AVFrame *canvas, const camsieve_frame *frame)
{
    const camsieve_format format = camsieve_frame_format(frame);
    for (int plane = 0; plane < camsieve_format_planes(format); plane++)
        av_image_copy_plane(
            canvas->data[plane], canvas->linesize[plane], camsieve_frame_plane(frame, plane),
            (int)camsieve_frame_stride(frame, plane),
            (int)camsieve_format_row_bytes(format, plane, camsieve_frame_width(frame)),
            camsieve_format_rows(format, plane, camsieve_frame_height(frame)));
}

/* FFmpeg lists every format's components in one order, with where each lies. Alpha stays opaque. */
static void copy_samples(AVFrame *canvas, const camsieve_frame *frame)
{
    const AVPixFmtDescriptor *about =
        av_pix_fmt_desc_get(pixel_format_by_engine(camsieve_frame_format(frame))->ffmpeg);
    for (int i = 0; i < about->nb_components; i++) {
        const AVComponentDescriptor from = about->comp[i];
        const AVComponentDescriptor to = av_pix_fmt_desc_get(canvas->format)->comp[i];
        const ptrdiff_t width = camsieve_frame_width(frame) >> (i ? about->log2_chroma_w : 0);
        const ptrdiff_t height = camsieve_frame_height(frame) >> (i ? about->log2_chroma_h : 0);
        for (ptrdiff_t y = 0; y < height; y++) {
            const uint8_t *in = camsieve_frame_plane(frame, from.plane) + from.offset +
                                (size_t)y * camsieve_frame_stride(frame, from.plane);
            uint8_t *out = canvas->data[to.plane] + to.offset + y * canvas->linesize[to.plane];
            for (ptrdiff_t x = 0; x < width; x++)
                out[x * to.step] = in[x * from.step];
        }
    }
}

/* ---- Raw frames ---- */

static bool open_raw(struct packer *packer, const struct v4l2_pix_format *format)
{
    AVFrame *canvas = packer->canvas;
    /* V4L2 gives the first plane's stride; the others are in proportion. */
    int pair_bytes[4];
    av_image_fill_linesizes(pair_bytes, canvas->format, 2);
    int stride = FFMAX((int)format->bytesperline, canvas->width * pair_bytes[0] / 2);
    for (int i = 0; i < 4; i++)
        canvas->linesize[i] = stride * pair_bytes[i] / pair_bytes[0];

    int size = av_image_fill_pointers(canvas->data, canvas->format, canvas->height, NULL,
                                      canvas->linesize);
    canvas->buf[0] = size > 0 ? av_buffer_alloc(size + AV_INPUT_BUFFER_PADDING_SIZE) : NULL;
    if (!canvas->buf[0])
        return false;
    packer->bytes = memset(canvas->buf[0]->data, 0, (size_t)size);
    /* FFmpeg 4 puts a palette after grey pixels. */
    packer->size = (size_t)(canvas->format == AV_PIX_FMT_GRAY8 ? stride * canvas->height : size);
    av_image_fill_pointers(canvas->data, canvas->format, canvas->height, canvas->buf[0]->data,
                           canvas->linesize);
    blacken_canvas(packer);
    if (pixel_format_by_fourcc(format->pixelformat)->has_v_before_u)
        FFSWAP(uint8_t *, canvas->data[1], canvas->data[2]);
    return true;
}

/* One write() is one frame, so all its bytes must lie together, and with no padding: that would
 * hold what the buffer was used for before. YUYV does at 640, 1280, 1920 and 3840 pixels. */
static bool lies_as_canvas(const camsieve_frame *frame, const AVFrame *canvas)
{
    const camsieve_format format = camsieve_frame_format(frame);
    const size_t row_bytes = camsieve_format_row_bytes(format, 0, camsieve_frame_width(frame));
    return camsieve_format_planes(format) == 1 && camsieve_frame_stride(frame, 0) == row_bytes &&
           (size_t)canvas->linesize[0] == row_bytes;
}

static void pack_raw(struct packer *packer, camsieve_frame *frame)
{
    packer->bytes = packer->canvas->data[0];
    if (pixel_format_by_ffmpeg(packer->canvas->format)->engine != camsieve_frame_format(frame)) {
        copy_samples(packer->canvas, frame);
    } else if (lies_as_canvas(frame, packer->canvas)) {
        packer->held = camsieve_frame_retain(frame);
        packer->bytes = camsieve_frame_plane(frame, 0);
    } else {
        copy_planes(packer->canvas, frame);
    }
}

/* ---- MJPEG ---- */

static bool encode_canvas(struct packer *packer)
{
    packer->canvas->pts = packer->frames_encoded++;
    packer->canvas->quality = JPEG_QUANTISER * FF_QP2LAMBDA;
    if (avcodec_send_frame(packer->encoder, packer->canvas) < 0 ||
        avcodec_receive_packet(packer->encoder, packer->packet) < 0)
        return false;
    packer->bytes = packer->packet->data;
    packer->size = (size_t)packer->packet->size;
    return true;
}

static bool open_jpeg(struct packer *packer)
{
    AVFrame *canvas = packer->canvas;
    canvas->width &= ~1; /* as the target's */
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_MJPEG));
    packer->encoder = encoder;
    packer->packet = av_packet_alloc();
    if (!encoder || !packer->packet || av_frame_get_buffer(canvas, 0) < 0)
        return false;
    blacken_canvas(packer);
    encoder->pix_fmt = canvas->format;
    encoder->width = canvas->width;
    encoder->height = canvas->height;
    encoder->time_base = (AVRational){1, 1};
    encoder->flags |= AV_CODEC_FLAG_QSCALE;
    return avcodec_open2(encoder, NULL, NULL) >= 0 && encode_canvas(packer);
}

/* The encoder gets a copy, since it may keep its last input. A pinned frame that it kept would keep
 * the GPU powered while the camera sleeps. */
static bool pack_jpeg(struct packer *packer, const camsieve_frame *frame)
{
    if (av_frame_make_writable(packer->canvas) < 0)
        return false;
    copy_planes(packer->canvas, frame);
    return encode_canvas(packer);
}

/* ---- Either ---- */

static bool open_black(struct packer *packer, const struct v4l2_pix_format *format,
                       const struct pixel_format *known)
{
    packer->canvas = av_frame_alloc();
    if (!packer->canvas)
        return false;
    packer->canvas->format = known->ffmpeg;
    packer->canvas->width = (int)format->width;
    packer->canvas->height = (int)format->height;
    if (!(known->is_jpeg ? open_jpeg(packer) : open_raw(packer, format)))
        return false;
    packer->black_size = packer->size;
    packer->black = av_malloc(packer->size);
    if (packer->black)
        packer->bytes = memcpy(packer->black, packer->bytes, packer->size);
    return packer->black != NULL;
}

const char *packer_open(struct packer *packer, const struct v4l2_pix_format *format, int width,
                        int height)
{
    const struct pixel_format *known = pixel_format_by_fourcc(format->pixelformat);
    if (!known)
        return "camsieve cannot write that format";
    packer->target = target_for(format, known, width, height);
    if (packer->target.width < 1 || packer->target.height < 1)
        return "that is too small for a picture";
    if (camsieve_check_size(format->width, format->height) != CAMSIEVE_OK)
        return "that is too large for a picture";
    return open_black(packer, format, known) ? NULL : "there is not enough memory for that";
}

bool packer_pack(struct packer *packer, camsieve_frame *frame)
{
    packer_pack_black(packer);
    if (packer->encoder)
        return pack_jpeg(packer, frame);
    pack_raw(packer, frame);
    return true;
}

void packer_pack_black(struct packer *packer)
{
    camsieve_frame_release(packer->held);
    packer->held = NULL;
    packer->bytes = packer->black;
    packer->size = packer->black_size;
}

void packer_free(struct packer *packer)
{
    camsieve_frame_release(packer->held);
    av_free(packer->black);
    avcodec_free_context(&packer->encoder);
    av_packet_free(&packer->packet);
    av_frame_free(&packer->canvas);
    *packer = (struct packer){0};
}
