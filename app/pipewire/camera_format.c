#include "pipewire/camera_format.h"

#include "camsieve_private.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <linux/videodev2.h>
#include <spa/buffer/buffer.h>
#include <spa/param/video/format-utils.h>

enum { USUAL_FPS = 30, MAX_FPS = 1000, GSTREAMER_ALIGNMENT = 4 };

/* The best first: nothing to convert, the most chroma for the bytes, and grey last. */
static const struct known_format {
    uint32_t fourcc;
    enum spa_video_format spa;
    enum AVPixelFormat ffmpeg;
} formats[] = {
    {V4L2_PIX_FMT_YUYV, SPA_VIDEO_FORMAT_YUY2, AV_PIX_FMT_YUYV422},
    {V4L2_PIX_FMT_UYVY, SPA_VIDEO_FORMAT_UYVY, AV_PIX_FMT_UYVY422},
    {V4L2_PIX_FMT_YUV422P, SPA_VIDEO_FORMAT_Y42B, AV_PIX_FMT_YUV422P},
    {V4L2_PIX_FMT_NV12, SPA_VIDEO_FORMAT_NV12, AV_PIX_FMT_NV12},
    {V4L2_PIX_FMT_YUV420, SPA_VIDEO_FORMAT_I420, AV_PIX_FMT_YUV420P},
    {V4L2_PIX_FMT_BGR24, SPA_VIDEO_FORMAT_BGR, AV_PIX_FMT_BGR24},
    {V4L2_PIX_FMT_RGB24, SPA_VIDEO_FORMAT_RGB, AV_PIX_FMT_RGB24},
    {V4L2_PIX_FMT_XBGR32, SPA_VIDEO_FORMAT_BGRx, AV_PIX_FMT_BGR0},
    {V4L2_PIX_FMT_RGBX32, SPA_VIDEO_FORMAT_RGBx, AV_PIX_FMT_RGB0},
    {V4L2_PIX_FMT_ABGR32, SPA_VIDEO_FORMAT_BGRA, AV_PIX_FMT_BGRA},
    {V4L2_PIX_FMT_RGBA32, SPA_VIDEO_FORMAT_RGBA, AV_PIX_FMT_RGBA},
    {V4L2_PIX_FMT_MJPEG, SPA_VIDEO_FORMAT_ENCODED, AV_PIX_FMT_NONE},
    {V4L2_PIX_FMT_NV21, SPA_VIDEO_FORMAT_NV21, AV_PIX_FMT_NV21},
    {V4L2_PIX_FMT_YVYU, SPA_VIDEO_FORMAT_YVYU, AV_PIX_FMT_YVYU422},
    {V4L2_PIX_FMT_GREY, SPA_VIDEO_FORMAT_GRAY8, AV_PIX_FMT_GRAY8},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

static bool is_raw(const struct known_format *format)
{
    return format->spa != SPA_VIDEO_FORMAT_ENCODED;
}

uint32_t camera_format_fourcc(uint32_t subtype, uint32_t video_format)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (is_raw(&formats[i]) ? subtype == SPA_MEDIA_SUBTYPE_raw && formats[i].spa == video_format
                                : subtype == SPA_MEDIA_SUBTYPE_mjpg)
            return formats[i].fourcc;
    return 0;
}

int camera_format_rank(uint32_t fourcc)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (formats[i].fourcc == fourcc)
            return i;
    return -1;
}

struct rate camera_format_rate(uint32_t frames, uint32_t seconds)
{
    if (!frames || !seconds || frames > INT_MAX || seconds > INT_MAX)
        return (struct rate){0, 1};
    return (struct rate){(int)frames, (int)seconds};
}

/* ---- Agreeing on one ---- */

static void add_raw_formats(struct spa_pod_builder *builder, uint32_t fourcc, bool is_exact)
{
    struct spa_pod_frame choice;
    spa_pod_builder_prop(builder, SPA_FORMAT_VIDEO_format, 0);
    spa_pod_builder_push_choice(builder, &choice, is_exact ? SPA_CHOICE_None : SPA_CHOICE_Enum, 0);
    spa_pod_builder_id(builder, formats[camera_format_rank(fourcc)].spa);
    for (int i = 0; !is_exact && i < FORMAT_COUNT; i++)
        if (is_raw(&formats[i]))
            spa_pod_builder_id(builder, formats[i].spa);
    spa_pod_builder_pop(builder, &choice);
}

static const struct spa_pod *build_offer(struct spa_pod_builder *builder, uint32_t fourcc,
                                         const struct camera_format *wanted, bool is_exact)
{
    const bool is_jpeg = fourcc == V4L2_PIX_FMT_MJPEG;
    const struct spa_rectangle size = {wanted->width, wanted->height}, smallest = {1, 1},
                               largest = {CAMSIEVE_MAX_SIDE, CAMSIEVE_MAX_SIDE};
    const struct spa_fraction rate = {wanted->rate.frames, wanted->rate.seconds},
                              usual = {USUAL_FPS, 1}, slowest = {0, 1}, fastest = {MAX_FPS, 1};
    struct spa_pod_frame object;
    spa_pod_builder_push_object(builder, &object, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat);
    spa_pod_builder_add(builder, SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),
                        SPA_FORMAT_mediaSubtype,
                        SPA_POD_Id(is_jpeg ? SPA_MEDIA_SUBTYPE_mjpg : SPA_MEDIA_SUBTYPE_raw), 0);
    if (!is_jpeg)
        add_raw_formats(builder, fourcc, is_exact);
    if (is_exact)
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size), 0);
    else
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_size,
                            SPA_POD_CHOICE_RANGE_Rectangle(&size, &smallest, &largest), 0);
    if (is_exact && rate.num)
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&rate), 0);
    else
        spa_pod_builder_add(builder, SPA_FORMAT_VIDEO_framerate,
                            SPA_POD_CHOICE_RANGE_Fraction(&usual, &slowest, &fastest), 0);
    return spa_pod_builder_pop(builder, &object);
}

void camera_format_offer(const struct camera_format *wanted, struct camera_format_offers *offers)
{
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(offers->room, sizeof offers->room);
    offers->list[0] = build_offer(&builder, wanted->fourcc, wanted, true);
    offers->list[1] = build_offer(&builder, V4L2_PIX_FMT_YUYV, wanted, false);
    offers->list[2] = build_offer(&builder, V4L2_PIX_FMT_MJPEG, wanted, false);
}

static enum AVColorSpace matrix_of(uint32_t matrix)
{
    switch (matrix) {
    case SPA_VIDEO_COLOR_MATRIX_FCC:
        return AVCOL_SPC_FCC;
    case SPA_VIDEO_COLOR_MATRIX_BT709:
        return AVCOL_SPC_BT709;
    case SPA_VIDEO_COLOR_MATRIX_SMPTE240M:
        return AVCOL_SPC_SMPTE240M;
    case SPA_VIDEO_COLOR_MATRIX_BT2020:
        return AVCOL_SPC_BT2020_NCL;
    default:
        return AVCOL_SPC_BT470BG; /* BT.601, as from an untagged V4L2 camera */
    }
}

static enum AVColorRange range_of(uint32_t range)
{
    if (range == SPA_VIDEO_COLOR_RANGE_0_255)
        return AVCOL_RANGE_JPEG;
    return range == SPA_VIDEO_COLOR_RANGE_16_235 ? AVCOL_RANGE_MPEG : AVCOL_RANGE_UNSPECIFIED;
}

bool camera_format_parse(const struct spa_pod *param, struct camera_format *format)
{
    uint32_t subtype = 0, video_format = 0, matrix = 0, range = 0;
    struct spa_rectangle size = {0};
    struct spa_fraction rate = {0};
    /* clang-format off */
    const int result = spa_pod_parse_object(param, SPA_TYPE_OBJECT_Format, NULL,
        SPA_FORMAT_mediaSubtype, SPA_POD_Id(&subtype),
        SPA_FORMAT_VIDEO_format, SPA_POD_OPT_Id(&video_format),
        SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size),
        SPA_FORMAT_VIDEO_framerate, SPA_POD_OPT_Fraction(&rate),
        SPA_FORMAT_VIDEO_colorMatrix, SPA_POD_OPT_Id(&matrix),
        SPA_FORMAT_VIDEO_colorRange, SPA_POD_OPT_Id(&range));
    /* clang-format on */
    const uint32_t fourcc = camera_format_fourcc(subtype, video_format);
    if (result < 0 || !fourcc || camsieve_check_size(size.width, size.height) != CAMSIEVE_OK)
        return false;
    *format = (struct camera_format){fourcc,
                                     (int)size.width,
                                     (int)size.height,
                                     camera_format_rate(rate.num, rate.denom),
                                     .matrix = matrix_of(matrix),
                                     .range = range_of(range)};
    return true;
}

/* ---- Buffers ---- */

struct block {
    uint8_t *data;
    size_t size;
    int stride; /* 0 if it is not stated */
};

static bool read_block(const struct spa_buffer *buffer, uint32_t index, struct block *block,
                       struct fault *fault)
{
    const struct spa_data *memory = index < buffer->n_datas ? &buffer->datas[index] : NULL;
    if (!memory || !memory->data || !memory->chunk || !memory->maxsize) {
        fault_set(fault, "its memory cannot be read");
        return false;
    }
    /* Read once: the camera can still write to it. */
    const struct spa_chunk chunk = *(const volatile struct spa_chunk *)memory->chunk;
    if (chunk.flags & SPA_CHUNK_FLAG_CORRUPTED) {
        fault_set(fault, "the camera has flagged it");
        return false;
    }
    const uint32_t offset = chunk.offset % memory->maxsize;
    *block = (struct block){(uint8_t *)memory->data + offset,
                            FFMIN(chunk.size, memory->maxsize - offset), chunk.stride};
    return true;
}

static bool is_cut_short(struct fault *fault)
{
    fault_set(fault, "it is cut short");
    return false;
}

bool camera_format_bytes(const struct spa_buffer *buffer, const uint8_t **data, size_t *size,
                         struct fault *fault)
{
    struct block block;
    if (!read_block(buffer, 0, &block, fault))
        return false;
    *data = block.data;
    *size = block.size;
    return block.size || is_cut_short(fault);
}

static bool holds_rows(const struct block *block, int64_t stride, int row_bytes, int rows)
{
    return stride >= row_bytes && (uint64_t)((rows - 1) * stride + row_bytes) <= block->size;
}

/* GStreamer states no stride, begins each row at a multiple of four bytes, and gives 4:2:0 an even
 * number of rows. Only the size of its block tells that from a frame without padding. */
static bool has_gstreamer_padding(const AVFrame *picture, int chroma_shift, struct block block)
{
    const int rows = FFALIGN(picture->height, 1 << chroma_shift);
    const int size =
        av_image_get_buffer_size(picture->format, picture->width, rows, GSTREAMER_ALIGNMENT);
    return !block.stride && size > 0 && block.size == (size_t)size;
}

/* Each plane has a block of its own, or else they follow each other in the first. */
bool camera_format_picture(const struct camera_format *format, const struct spa_buffer *buffer,
                           AVFrame *picture, struct fault *fault)
{
    picture->format = formats[camera_format_rank(format->fourcc)].ffmpeg;
    picture->width = format->width;
    picture->height = format->height;
    picture->colorspace = format->matrix;
    picture->color_range = format->range;
    const int planes = av_pix_fmt_count_planes(picture->format);
    const int chroma_shift = av_pix_fmt_desc_get(picture->format)->log2_chroma_h;
    struct block block;
    if (!read_block(buffer, 0, &block, fault))
        return false;
    const bool has_blocks = planes > 1 && buffer->n_datas >= (uint32_t)planes;
    if (!has_blocks && has_gstreamer_padding(picture, chroma_shift, block)) {
        av_image_fill_arrays(picture->data, picture->linesize, block.data, picture->format,
                             format->width, FFALIGN(format->height, 1 << chroma_shift),
                             GSTREAMER_ALIGNMENT);
        return true;
    }
    for (int plane = 0; plane < planes; plane++) {
        const int row_bytes = av_image_get_linesize(picture->format, format->width, plane);
        const int rows = AV_CEIL_RSHIFT(format->height, plane ? chroma_shift : 0);
        if (plane > 0 && has_blocks && !read_block(buffer, plane, &block, fault))
            return false;
        int stride = block.stride ? block.stride : row_bytes;
        /* libcamera states the first plane's stride for all of them. */
        if (plane > 0 && !(block.stride && holds_rows(&block, stride, row_bytes, rows)))
            stride = FFMAX(row_bytes, picture->linesize[0] / (planes - 1));
        if (!holds_rows(&block, stride, row_bytes, rows))
            return is_cut_short(fault);
        picture->data[plane] = block.data;
        picture->linesize[plane] = stride;
        const size_t used = FFMIN((size_t)rows * stride, block.size);
        block = (struct block){block.data + used, .size = block.size - used};
    }
    return true;
}
