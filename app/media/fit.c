#include "media/fit.h"

#include "media/pixel_format.h"

#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

enum { MAX_PLANES = 3, UNITY = 1 << 16, LIMITED_BLACK = 16 };

static bool is_full_range(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_GRAY8 || (av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_RGB);
}

enum AVColorRange fit_range(const struct fit_target *target)
{
    bool is_full = target->is_full_range || is_full_range(target->format);
    return is_full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

static int padded(const struct fit_target *target, int side)
{
    return target->pads_to_even ? side + side % 2 : side;
}

/* The corner is at even coordinates, where chroma samples begin. */
static struct fit_place place_for(const struct fit_target *target, int width, int height)
{
    struct fit_place place = {.width = target->width, .height = target->height};
    if ((int64_t)width * target->height > (int64_t)height * target->width)
        place.height = FFMAX(1, (int)av_rescale(height, target->width, width));
    else
        place.width = FFMAX(1, (int)av_rescale(width, target->height, height));
    place.x = (target->width - place.width) / 2 & ~1;
    place.y = (target->height - place.height) / 2 & ~1;
    return place;
}

static AVFrame *allocate_av_frame(enum AVPixelFormat format, int width, int height)
{
    AVFrame *av_frame = av_frame_alloc();
    if (!av_frame)
        return NULL;
    av_frame->format = format;
    av_frame->width = width;
    av_frame->height = height;
    if (av_frame_get_buffer(av_frame, 0) < 0)
        av_frame_free(&av_frame);
    return av_frame;
}

static AVFrame *allocate_canvas(const struct fit_target *target)
{
    AVFrame *canvas = allocate_av_frame(target->format, padded(target, target->width),
                                        padded(target, target->height));
    if (!canvas)
        return NULL;
    ptrdiff_t strides[4] = {canvas->linesize[0], canvas->linesize[1], canvas->linesize[2]};
    av_image_fill_black(canvas->data, strides, target->format, fit_range(target), canvas->width,
                        canvas->height);
    return canvas;
}

/* The ranges go in before sws_init_context(), which would otherwise choose a plain copy for grey.
 */
static bool create_scaler(struct fit *fit)
{
    struct SwsContext *scaler = fit->scaler = sws_alloc_context();
    if (!scaler)
        return false;
    bool from_full = is_full_range(fit->source_format);
    bool to_full = fit_range(&fit->target) == AVCOL_RANGE_JPEG;
    av_opt_set_int(scaler, "srcw", fit->source_width, 0);
    av_opt_set_int(scaler, "srch", fit->source_height, 0);
    av_opt_set_int(scaler, "src_format", fit->source_format, 0);
    av_opt_set_int(scaler, "src_range", from_full, 0);
    av_opt_set_int(scaler, "dstw", fit->place.width, 0);
    av_opt_set_int(scaler, "dsth", fit->place.height, 0);
    av_opt_set_int(scaler, "dst_format", fit->target.format, 0);
    av_opt_set_int(scaler, "dst_range", to_full, 0);
    av_opt_set_int(scaler, "sws_flags", SWS_AREA | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INP, 0);
    if (sws_init_context(scaler, NULL, NULL) < 0)
        return false;
    const int *matrix = sws_getCoefficients(fit->target.is_bt709 ? SWS_CS_ITU709 : SWS_CS_ITU601);
    sws_setColorspaceDetails(scaler, matrix, from_full, matrix, to_full, 0, UNITY, UNITY);
    return true;
}

static bool prepare(struct fit *fit, enum AVPixelFormat format, int width, int height)
{
    const struct fit_target *target = &fit->target;
    fit_free(fit);
    fit->source_format = format;
    fit->source_width = width;
    fit->source_height = height;
    fit->place = place_for(target, width, height);
    fit->view = av_frame_alloc();
    if (!fit->view)
        return false;

    if (fit->place.width != padded(target, target->width) ||
        fit->place.height != padded(target, target->height)) {
        fit->canvas = allocate_canvas(target);
        if (!fit->canvas)
            return false;
    }
    if (format == target->format && width == fit->place.width && height == fit->place.height)
        return true;
    fit->scaled = allocate_av_frame(target->format, fit->place.width, fit->place.height);
    return fit->scaled && create_scaler(fit);
}

/* Where two pixels share four bytes, a picture of odd width has brought along a second luma sample
 * that belongs to the bar. */
static void blacken_column(AVFrame *canvas, const struct fit_target *target, int x)
{
    const AVComponentDescriptor *luma = &av_pix_fmt_desc_get(canvas->format)->comp[0];
    uint8_t *sample = canvas->data[0] + (ptrdiff_t)x * luma->step + luma->offset;
    for (int y = 0; y < canvas->height; y++, sample += canvas->linesize[0])
        *sample = fit_range(target) == AVCOL_RANGE_JPEG ? 0 : LIMITED_BLACK;
}

static bool packs_pairs(enum AVPixelFormat format)
{
    return av_pix_fmt_desc_get(format)->log2_chroma_w && av_pix_fmt_count_planes(format) == 1;
}

/* libswscale writes past the end of a row, so it may not draw on the canvas itself. */
static void paste(AVFrame *canvas, const AVFrame *av_frame, int x, int y)
{
    int chroma_shift = av_pix_fmt_desc_get(canvas->format)->log2_chroma_h;
    uint8_t *corners[4] = {NULL};
    for (int plane = 0; plane < av_pix_fmt_count_planes(canvas->format); plane++)
        corners[plane] = canvas->data[plane] + av_image_get_linesize(canvas->format, x, plane) +
                         (ptrdiff_t)(plane ? y >> chroma_shift : y) * canvas->linesize[plane];
    av_image_copy(corners, canvas->linesize, (const uint8_t **)av_frame->data, av_frame->linesize,
                  canvas->format, av_frame->width, av_frame->height);
}

static AVFrame *view_of(struct fit *fit, const camsieve_frame *frame)
{
    AVFrame *view = fit->view;
    view->format = fit->source_format;
    view->width = fit->source_width;
    view->height = fit->source_height;
    for (int plane = 0; plane < MAX_PLANES; plane++) {
        view->data[plane] = camsieve_frame_plane(frame, plane);
        view->linesize[plane] = (int)camsieve_frame_stride(frame, plane);
    }
    return view;
}

AVFrame *fit_frame(struct fit *fit, const camsieve_frame *frame)
{
    enum AVPixelFormat format = pixel_format_by_engine(camsieve_frame_format(frame))->ffmpeg;
    int width = camsieve_frame_width(frame), height = camsieve_frame_height(frame);
    bool is_prepared = fit->view && format == fit->source_format && width == fit->source_width &&
                       height == fit->source_height;
    if (!is_prepared && !prepare(fit, format, width, height)) {
        fit_free(fit);
        return NULL;
    }

    /* An encoder may still hold the last picture: av_frame_make_writable() then swaps it. */
    AVFrame *av_frame = view_of(fit, frame);
    if (fit->scaled) {
        if (av_frame_make_writable(fit->scaled) < 0)
            return NULL;
        sws_scale(fit->scaler, (const uint8_t *const *)av_frame->data, av_frame->linesize, 0,
                  height, fit->scaled->data, fit->scaled->linesize);
        av_frame = fit->scaled;
    }
    if (!fit->canvas)
        return av_frame;
    if (av_frame_make_writable(fit->canvas) < 0)
        return NULL;
    paste(fit->canvas, av_frame, fit->place.x, fit->place.y);
    if (av_frame->width % 2 && packs_pairs(av_frame->format))
        blacken_column(fit->canvas, &fit->target, fit->place.x + av_frame->width);
    return fit->canvas;
}

void fit_free(struct fit *fit)
{
    sws_freeContext(fit->scaler);
    av_frame_free(&fit->scaled);
    av_frame_free(&fit->canvas);
    av_frame_free(&fit->view);
    *fit = (struct fit){.target = fit->target};
}
