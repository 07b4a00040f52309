/* FFmpeg's pixel formats, against the rules written out per pixel. */
#include "media/convert.h"

#include <libavutil/intreadwrite.h>
#include <libavutil/pixdesc.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static camsieve_engine *engine;

static int start_engine(void **state)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    return camsieve_engine_create(&options, &engine) != CAMSIEVE_OK;
}

static int stop_engine(void **state)
{
    camsieve_engine_destroy(engine);
    return 0;
}

/* Component `index` at pixel (x, y) of a frame, counted Y, U, V or R, G, B. */
static int sample_at(const camsieve_frame *frame, int index, int x, int y)
{
    const camsieve_format format = camsieve_frame_format(frame);
    const uint8_t *row = camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
    if (format == CAMSIEVE_FORMAT_YUYV)
        return row[index ? x / 2 * 4 + 2 * index - 1 : 2 * x];
    if (format == CAMSIEVE_FORMAT_UYVY)
        return row[index ? x / 2 * 4 + 2 * index - 2 : 2 * x + 1];
    if (format == CAMSIEVE_FORMAT_NV12 && index)
        return camsieve_frame_plane(
            frame, 1)[y / 2 * camsieve_frame_stride(frame, 1) + x / 2 * 2 + index - 1];
    const bool packed = format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB;
    const struct plane plane = fill_plane(frame, packed ? 0 : index);
    const int byte = !packed ? 0 : format == CAMSIEVE_FORMAT_BGR ? 2 - index : index;
    return plane.data[(y >> plane.shift_y) * plane.stride +
                      (x >> plane.shift_x) * plane.sample_bytes + byte];
}

static int component_count(const camsieve_frame *frame)
{
    return camsieve_frame_format(frame) == CAMSIEVE_FORMAT_GREY ? 1 : 3;
}

static AVFrame *blank_picture(enum AVPixelFormat format, int width, int height,
                              enum AVColorRange range)
{
    AVFrame *picture = av_frame_alloc();
    assert_non_null(picture);
    picture->format = format;
    picture->width = width;
    picture->height = height;
    picture->color_range = range;
    assert_int_equal(av_frame_get_buffer(picture, 0), 0);
    return picture;
}

static void randomise(AVFrame *picture)
{
    for (int i = 0; picture->buf[i]; i++)
        for (size_t byte = 0; byte < (size_t)picture->buf[i]->size; byte++)
            picture->buf[i]->data[byte] = (uint8_t)random();
    /* Little-endian and big-endian alike, no sample may be wider than its depth. */
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    const int depth = layout->comp[0].depth;
    if (depth > 8 && layout->comp[0].step == 2 && !layout->comp[0].shift)
        for (int i = 0; picture->buf[i]; i++)
            for (size_t byte = !(layout->flags & AV_PIX_FMT_FLAG_BE);
                 byte < (size_t)picture->buf[i]->size; byte += 2)
                picture->buf[i]->data[byte] &= (1 << (depth - 8)) - 1;
}

static camsieve_frame *convert(const AVFrame *picture, bool luma_only)
{
    struct converter converter = {.engine = engine, .luma_only = luma_only};
    struct fault fault;
    camsieve_frame *frame;
    assert_int_equal(convert_acquire(&converter, picture, &frame, &fault), FILL_DONE);
    assert_int_equal(convert_pixels(&converter, picture, frame, &fault), FILL_DONE);
    converter_release(&converter);
    return frame;
}

static int stored_sample(const AVFrame *picture, int index, int x, int y)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    const bool is_rgb = layout->flags & AV_PIX_FMT_FLAG_RGB,
               is_alpha = index > 0 && index % 2 && index == layout->nb_components - 1;
    const bool is_chroma = index > 0 && !is_rgb && !is_alpha;
    const uint8_t *planes[] = {picture->data[0], picture->data[1], picture->data[2],
                               picture->data[3]};
    uint16_t value;
    av_read_image_line(&value, planes, picture->linesize, layout,
                       is_chroma ? x >> layout->log2_chroma_w : x,
                       is_chroma ? y >> layout->log2_chroma_h : y, index, 1, 0);
    const int steps = 1 << layout->comp[index].depth;
    if (is_rgb || is_alpha || (!is_chroma && picture->color_range == AVCOL_RANGE_JPEG))
        return (int)lround(value * 255.0 / (steps - 1));
    return (int)fmin(255, round(value * 256.0 / steps));
}

/* Over black. */
static int expected_sample(const AVFrame *picture, int index, int x, int y)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    const int sample = stored_sample(picture, index, x, y);
    if (!(layout->flags & AV_PIX_FMT_FLAG_ALPHA))
        return sample;
    const double alpha = stored_sample(picture, layout->nb_components - 1, x, y) / 255.0;
    int black = 0;
    if (!(layout->flags & AV_PIX_FMT_FLAG_RGB))
        black = index ? 128 : picture->color_range == AVCOL_RANGE_JPEG ? 0 : 16;
    return (int)lround(sample * alpha + black * (1 - alpha));
}

static void check_conversion(const AVFrame *picture, bool luma_only)
{
    camsieve_frame *frame = convert(picture, luma_only);
    for (int index = 0; index < component_count(frame); index++)
        for (int y = 0; y < picture->height; y++)
            for (int x = 0; x < picture->width; x++)
                if (sample_at(frame, index, x, y) != expected_sample(picture, index, x, y))
                    fail_msg("%s, %dx%d: component %d at %d,%d is %d, not %d",
                             av_get_pix_fmt_name(picture->format), picture->width, picture->height,
                             index, x, y, sample_at(frame, index, x, y),
                             expected_sample(picture, index, x, y));
    camsieve_frame_release(frame);
}

static void every_layout_keeps_its_samples(void **state)
{
    static const char *const names[] = {
        "gray",        "gray10le",    "gray16be",    "ya8",         "ya16be",  "yuv410p",
        "yuv411p",     "yuv420p",     "yuv422p",     "yuv440p",     "yuv444p", "yuva420p",
        "yuv420p9le",  "yuv420p10le", "yuv420p10be", "yuv422p12le", "nv12",    "nv21",
        "yuv444p16le", "yuv440p10le", "nv24",        "p010le",      "yuyv422", "uyvy422",
        "yvyu422",     "rgb24",       "bgr24",       "rgba",        "argb",    "bgra",
        "bgr0",        "gbrp",        "gbrap",       "gbrp10le",    "rgb48be", "rgba64be",
    };
    static const int sizes[][2] = {{1, 1}, {7, 5}, {64, 6}, {131, 3}};
    for (size_t name = 0; name < FF_ARRAY_ELEMS(names); name++) {
        for (size_t size = 0; size < FF_ARRAY_ELEMS(sizes); size++) {
            for (int variant = 0; variant < 4; variant++) {
                AVFrame *picture =
                    blank_picture(av_get_pix_fmt(names[name]), sizes[size][0], sizes[size][1],
                                  variant & 1 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
                randomise(picture);
                check_conversion(picture, variant & 2);
                av_frame_free(&picture);
            }
        }
    }
}

static void set_alpha(AVFrame *picture, int x, int y, uint16_t value)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(picture->format);
    const AVComponentDescriptor *alpha = &layout->comp[layout->nb_components - 1];
    uint8_t *sample = picture->data[alpha->plane] + y * picture->linesize[alpha->plane] +
                      x * alpha->step + alpha->offset;
    if (alpha->depth == 8)
        *sample = (uint8_t)value;
    else if (layout->flags & AV_PIX_FMT_FLAG_BE)
        AV_WB16(sample, value << alpha->shift);
    else
        AV_WL16(sample, value << alpha->shift);
}

static void check_each_hidden_pixel(enum AVPixelFormat format)
{
    enum { WIDTH = 19, HEIGHT = 2 };
    const uint16_t opaque = (1 << av_pix_fmt_desc_get(format)->comp[0].depth) - 1;
    AVFrame *picture = blank_picture(format, WIDTH, HEIGHT, AVCOL_RANGE_MPEG);
    randomise(picture);
    for (int hidden = -1; hidden < WIDTH * HEIGHT; hidden++) {
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            set_alpha(picture, i % WIDTH, i / WIDTH, i == hidden ? 0 : opaque);
        check_conversion(picture, false);
        check_conversion(picture, true);
    }
    av_frame_free(&picture);
}

static void one_hidden_pixel_is_found_anywhere_in_any_layout(void **state)
{
    int count = 0;
    for (const AVPixFmtDescriptor *layout = NULL; (layout = av_pix_fmt_desc_next(layout));) {
        const int depth = layout->comp[0].depth;
        if (layout->flags & AV_PIX_FMT_FLAG_ALPHA && depth >= 8 && depth <= 16 &&
            !(layout->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_FLOAT))) {
            check_each_hidden_pixel(av_pix_fmt_desc_get_id(layout));
            count++;
        }
    }
    assert_true(count > 0);
}

static void every_deep_value_rounds_to_nearest(void **state)
{
    static const enum AVPixelFormat formats[] = {AV_PIX_FMT_GRAY9, AV_PIX_FMT_GRAY10,
                                                 AV_PIX_FMT_GRAY12, AV_PIX_FMT_GRAY14,
                                                 AV_PIX_FMT_GRAY16};
    for (size_t i = 0; i < 2 * FF_ARRAY_ELEMS(formats); i++) {
        const int rows = 1 << (av_pix_fmt_desc_get(formats[i / 2])->comp[0].depth - 8);
        AVFrame *picture =
            blank_picture(formats[i / 2], 256, rows, i % 2 ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG);
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < 256; x++)
                ((uint16_t *)(picture->data[0] + y * picture->linesize[0]))[x] = y * 256 + x;
        check_conversion(picture, false);
        av_frame_free(&picture);
    }
}

static void untagged_pictures_get_their_usual_range(void **state)
{
    static const struct {
        enum AVPixelFormat format;
        camsieve_range range;
    } cases[] = {{AV_PIX_FMT_GRAY8, CAMSIEVE_RANGE_FULL},
                 {AV_PIX_FMT_YUVJ420P, CAMSIEVE_RANGE_FULL},
                 {AV_PIX_FMT_YUV420P, CAMSIEVE_RANGE_LIMITED}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        AVFrame *picture = blank_picture(cases[i].format, 2, 2, AVCOL_RANGE_UNSPECIFIED);
        randomise(picture);
        camsieve_frame *frame = convert(picture, true);
        assert_int_equal(camsieve_frame_format(frame), CAMSIEVE_FORMAT_GREY);
        assert_int_equal(camsieve_frame_range(frame), cases[i].range);
        camsieve_frame_release(frame);
        av_frame_free(&picture);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_keeps_its_samples),
        cmocka_unit_test(one_hidden_pixel_is_found_anywhere_in_any_layout),
        cmocka_unit_test(every_deep_value_rounds_to_nearest),
        cmocka_unit_test(untagged_pictures_get_their_usual_range),
    };
    return cmocka_run_group_tests(tests, start_engine, stop_engine);
}
