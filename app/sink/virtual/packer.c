#include "sink/virtual/packer.h"

#include "media/pixel_format.h"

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

static struct fit_target target_for(const struct v4l2_pix_format *format,
                                    const struct pixel_format *known, int width, int height)
{
    const AVPixFmtDescriptor *about = av_pix_fmt_desc_get(known->ffmpeg);
    struct v4l2_pix_format preferred = packer_preferred_format(width, height);
    bool is_own_size = format->width == preferred.width && format->height == preferred.height;
    return (struct fit_target){
        .format = known->ffmpeg,
        /* In a device of odd size, a last column or row has no chroma, and stays black. */
        .width = is_own_size ? width : (int)format->width & ~about->log2_chroma_w,
        .height = is_own_size ? height : (int)format->height & ~about->log2_chroma_h,
        .pads_to_even = is_own_size,
        .is_bt709 = !known->is_jpeg && format->ycbcr_enc == V4L2_YCBCR_ENC_709,
        .is_full_range = known->is_jpeg || format->quantization == V4L2_QUANTIZATION_FULL_RANGE,
    };
}

/* ---- Raw frames ---- */

static bool open_raw(struct packer *packer, const struct v4l2_pix_format *format)
{
    const struct fit_target *target = &packer->fit.target;
    /* V4L2 gives the first plane's stride; the others are in proportion. */
    int pair_bytes[4];
    av_image_fill_linesizes(pair_bytes, target->format, 2);
    int stride = FFMAX((int)format->bytesperline, (int)format->width * pair_bytes[0] / 2);
    ptrdiff_t strides[4];
    for (int i = 0; i < 4; i++)
        strides[i] = packer->strides[i] = stride * pair_bytes[i] / pair_bytes[0];

    int height = (int)format->height;
    int size =
        av_image_fill_pointers(packer->planes, target->format, height, NULL, packer->strides);
    packer->bytes = size > 0 ? av_mallocz((size_t)size + AV_INPUT_BUFFER_PADDING_SIZE) : NULL;
    if (!packer->bytes)
        return false;
    /* FFmpeg 4 puts a palette after grey pixels. */
    packer->size = (size_t)(target->format == AV_PIX_FMT_GRAY8 ? stride * height : size);
    av_image_fill_pointers(packer->planes, target->format, height, packer->bytes, packer->strides);
    av_image_fill_black(packer->planes, strides, target->format, fit_range(target),
                        (int)format->width, height);
    if (pixel_format_by_fourcc(format->pixelformat)->has_v_before_u)
        FFSWAP(uint8_t *, packer->planes[1], packer->planes[2]);
    return true;
}

/* ---- MJPEG ---- */

static bool open_jpeg(struct packer *packer)
{
    const struct fit_target *target = &packer->fit.target;
    AVCodecContext *encoder = avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_MJPEG));
    packer->encoder = encoder;
    packer->packet = av_packet_alloc();
    if (!encoder || !packer->packet)
        return false;
    encoder->pix_fmt = target->format;
    encoder->width = FFALIGN(target->width, 2);
    encoder->height = FFALIGN(target->height, target->pads_to_even ? 2 : 1);
    encoder->time_base = (AVRational){1, 1};
    encoder->flags |= AV_CODEC_FLAG_QSCALE;
    return avcodec_open2(encoder, NULL, NULL) >= 0;
}

static bool pack_jpeg(struct packer *packer, AVFrame *av_frame)
{
    av_frame->pts = packer->frames_encoded++;
    av_frame->quality = JPEG_QUANTISER * FF_QP2LAMBDA;
    if (avcodec_send_frame(packer->encoder, av_frame) < 0 ||
        avcodec_receive_packet(packer->encoder, packer->packet) < 0)
        return false;
    packer->bytes = packer->packet->data;
    packer->size = (size_t)packer->packet->size;
    return true;
}

/* ---- Either ---- */

const char *packer_open(struct packer *packer, const struct v4l2_pix_format *format, int width,
                        int height)
{
    const struct pixel_format *known = pixel_format_by_fourcc(format->pixelformat);
    if (!known)
        return "camsieve cannot write that format";
    packer->fit.target = target_for(format, known, width, height);
    if (packer->fit.target.width < 1 || packer->fit.target.height < 1)
        return "that is too small for a picture";
    bool ok = known->is_jpeg ? open_jpeg(packer) : open_raw(packer, format);
    return ok ? NULL : "there is not enough memory for that";
}

bool packer_pack(struct packer *packer, const camsieve_frame *frame)
{
    AVFrame *av_frame = fit_frame(&packer->fit, frame);
    if (!av_frame)
        return false;
    if (packer->encoder)
        return pack_jpeg(packer, av_frame);
    av_image_copy(packer->planes, packer->strides, (const uint8_t **)av_frame->data,
                  av_frame->linesize, av_frame->format, av_frame->width, av_frame->height);
    return true;
}

uint8_t *packer_pack_black(struct packer *packer)
{
    uint8_t pixels[AV_INPUT_BUFFER_PADDING_SIZE] = {0}; /* libswscale reads beyond a row */
    camsieve_frame *frame;
    if (camsieve_frame_wrap(CAMSIEVE_FORMAT_GREY, 1, 1, (uint8_t *[]){pixels},
                            (size_t[]){sizeof pixels}, NULL, NULL, &frame) != CAMSIEVE_OK)
        return NULL;
    uint8_t *copy = packer_pack(packer, frame) ? av_malloc(packer->size) : NULL;
    camsieve_frame_release(frame);
    return copy ? memcpy(copy, packer->bytes, packer->size) : NULL;
}

void packer_free(struct packer *packer)
{
    if (!packer->encoder)
        av_free(packer->bytes);
    avcodec_free_context(&packer->encoder);
    av_packet_free(&packer->packet);
    fit_free(&packer->fit);
    *packer = (struct packer){0};
}
