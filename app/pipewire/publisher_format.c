#include "pipewire/publisher_format.h"

#include "media/pixel_format.h"

#include <libavutil/imgutils.h>
#include <spa/param/video/format-utils.h>

enum { USUAL_BUFFERS = 8, FEWEST_BUFFERS = 2, MAX_PLANES = 4 };

/* Browsers want rows with no padding, and GStreamer takes each row to begin at a multiple of four
 * bytes. So a format is offered only at widths where the two agree. */
static const struct {
    camsieve_format engine;
    enum spa_video_format pipewire;
    int width_multiple;
} formats[MAX_PUBLISHED_PARAMS] = {
    {PUBLISHED_USUAL_FORMAT, SPA_VIDEO_FORMAT_YUY2, 2},
    {CAMSIEVE_FORMAT_NV12, SPA_VIDEO_FORMAT_NV12, 4},
    {CAMSIEVE_FORMAT_YUV420, SPA_VIDEO_FORMAT_I420, 8},
};

/* All planes lie in one block, one after the other. */
struct layout {
    enum AVPixelFormat format;
    int strides[MAX_PLANES];
    uint8_t *planes[MAX_PLANES];
    int size;
};

/* `block` may be NULL. */
static struct layout lay_out(camsieve_shape shape, uint8_t *block)
{
    struct layout layout = {.format = pixel_format_by_engine(shape.format)->ffmpeg};
    layout.size = av_image_fill_arrays(layout.planes, layout.strides, block, layout.format,
                                       shape.width, shape.height, 1);
    return layout;
}

int published_offers(struct spa_pod_builder *builder, camsieve_shape shape, struct rate rate,
                     const struct spa_pod *params[MAX_PUBLISHED_PARAMS])
{
    const struct spa_rectangle size = {(uint32_t)shape.width, (uint32_t)shape.height};
    const struct spa_fraction fraction = {(uint32_t)rate.frames, (uint32_t)rate.seconds};
    int count = 0;
    for (int i = 0; i < MAX_PUBLISHED_PARAMS; i++) {
        if (shape.width % formats[i].width_multiple)
            continue;
        /* clang-format off */
        params[count++] = spa_pod_builder_add_object(builder,
            SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat,
            SPA_FORMAT_mediaType, SPA_POD_Id(SPA_MEDIA_TYPE_video),
            SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),
            SPA_FORMAT_VIDEO_format, SPA_POD_Id(formats[i].pipewire),
            SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle(&size),
            SPA_FORMAT_VIDEO_framerate, SPA_POD_Fraction(&fraction),
            SPA_FORMAT_VIDEO_colorRange, SPA_POD_Id(SPA_VIDEO_COLOR_RANGE_16_235),
            SPA_FORMAT_VIDEO_colorMatrix, SPA_POD_Id(SPA_VIDEO_COLOR_MATRIX_BT601),
            SPA_FORMAT_VIDEO_transferFunction, SPA_POD_Id(SPA_VIDEO_TRANSFER_SRGB),
            SPA_FORMAT_VIDEO_colorPrimaries, SPA_POD_Id(SPA_VIDEO_COLOR_PRIMARIES_BT709));
        /* clang-format on */
    }
    return count;
}

/* Browsers crash without the header. */
int published_buffer_needs(struct spa_pod_builder *builder, camsieve_shape shape,
                           const struct spa_pod *params[MAX_PUBLISHED_PARAMS])
{
    const struct layout layout = lay_out(shape, NULL);
    /* clang-format off */
    params[0] = spa_pod_builder_add_object(builder,
        SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
        SPA_PARAM_BUFFERS_buffers,
            SPA_POD_CHOICE_RANGE_Int(USUAL_BUFFERS, FEWEST_BUFFERS, MAX_PUBLISHED_BUFFERS),
        SPA_PARAM_BUFFERS_blocks, SPA_POD_Int(1),
        SPA_PARAM_BUFFERS_size, SPA_POD_Int(layout.size),
        SPA_PARAM_BUFFERS_stride, SPA_POD_Int(layout.strides[0]),
        SPA_PARAM_BUFFERS_dataType, SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemFd));
    params[1] = spa_pod_builder_add_object(builder,
        SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
        SPA_PARAM_META_type, SPA_POD_Id(SPA_META_Header),
        SPA_PARAM_META_size, SPA_POD_Int(sizeof(struct spa_meta_header)));
    /* clang-format on */
    return 2;
}

bool published_read_choice(const struct spa_pod *choice, camsieve_shape *shape)
{
    struct spa_video_info_raw video = {0};
    if (spa_format_video_raw_parse(choice, &video) < 0 ||
        video.size.width != (uint32_t)shape->width || video.size.height != (uint32_t)shape->height)
        return false;
    for (int i = 0; i < MAX_PUBLISHED_PARAMS; i++) {
        if (formats[i].pipewire == video.format) {
            shape->format = formats[i].engine;
            return true;
        }
    }
    return false;
}

static void write_black(struct layout *layout, camsieve_shape shape)
{
    const ptrdiff_t strides[MAX_PLANES] = {layout->strides[0], layout->strides[1],
                                           layout->strides[2]};
    av_image_fill_black(layout->planes, strides, layout->format, AVCOL_RANGE_MPEG, shape.width,
                        shape.height);
}

static void write_frame(const struct layout *layout, camsieve_shape shape,
                        const camsieve_frame *frame)
{
    for (int plane = 0; plane < camsieve_format_planes(shape.format); plane++)
        av_image_copy_plane(layout->planes[plane], layout->strides[plane],
                            camsieve_frame_plane(frame, plane),
                            (int)camsieve_frame_stride(frame, plane), layout->strides[plane],
                            camsieve_format_rows(shape.format, plane, shape.height));
}

bool published_fill(struct spa_buffer *buffer, camsieve_shape shape, const camsieve_frame *frame)
{
    if (buffer->n_datas < 1)
        return false;
    struct spa_data *block = &buffer->datas[0];
    struct layout layout = lay_out(shape, block->data);
    if (!block->data || layout.size < 0 || block->maxsize < (uint32_t)layout.size) {
        *block->chunk = (struct spa_chunk){.flags = SPA_CHUNK_FLAG_CORRUPTED};
        return false;
    }
    if (frame)
        write_frame(&layout, shape, frame);
    else
        write_black(&layout, shape);
    *block->chunk = (struct spa_chunk){.size = (uint32_t)layout.size, .stride = layout.strides[0]};
    return true;
}
