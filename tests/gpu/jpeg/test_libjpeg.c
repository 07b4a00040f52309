/* JPEGs as cameras send them, good and bad. libjpeg's plain interface is the reference. */
#include "camsieve_jpeg.h"
#include "gpu/support/jpegs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

enum { WIDTH = 125, HEIGHT = 37, MAX_BYTES = 1 << 16 };

static camsieve_engine *engine;

static int start_engine(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    options.max_frames = 3; /* so that frames that leak soon fail a test */
    engine = cpu_engine(options);
    return 0;
}

static int stop_engine(void **state)
{
    camsieve_engine_destroy(engine);
    return 0;
}

struct recipe {
    J_COLOR_SPACE space;
    int luma_x, luma_y, chroma_y; /* sampling factors; 0 for 1 */
    int restart_rows;
    bool progressive;
};

struct file {
    uint8_t data[MAX_BYTES];
    size_t size;
};

/* Noise, or for inks a flat colour. */
static struct file encode(struct recipe recipe)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    struct file file = {0};
    unsigned long size = sizeof file.data;
    uint8_t *data = file.data;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    const bool inks = recipe.space == JCS_CMYK || recipe.space == JCS_YCCK;
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.in_color_space = inks ? JCS_CMYK : JCS_RGB;
    jpeg.input_components = inks ? 4 : 3;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe.space);
    jpeg.comp_info[0].h_samp_factor = recipe.luma_x ? recipe.luma_x : 1;
    jpeg.comp_info[0].v_samp_factor = recipe.luma_y ? recipe.luma_y : 1;
    if (recipe.chroma_y)
        jpeg.comp_info[1].v_samp_factor = jpeg.comp_info[2].v_samp_factor = recipe.chroma_y;
    jpeg.restart_in_rows = recipe.restart_rows;
    if (recipe.progressive)
        jpeg_simple_progression(&jpeg);

    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 4];
        for (size_t i = 0; i < sizeof row; i++)
            row[i] = inks ? (uint8_t[]){255, 128, 0, 200}[i % 4] : (uint8_t)random();
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    assert_ptr_equal(data, file.data);
    file.size = size;
    return file;
}

static const struct recipe webcam = {JCS_YCbCr, .luma_x = 2};

static camsieve_frame *frame_of(const struct file *file)
{
    camsieve_frame *frame;
    assert_ok(camsieve_frame_from_jpeg(engine, file->data, file->size, &frame));
    return frame;
}

/* The frame must give the samples that libjpeg finds in `original`. */
static void check_samples(camsieve_frame *input, const struct file *original,
                          camsieve_format format)
{
    camsieve_frame *frame;
    assert_ok(run_unfiltered(engine, input, format, false, &frame));
    assert_int_equal(camsieve_frame_format(frame), format);
    assert_int_equal(camsieve_frame_range(frame), CAMSIEVE_RANGE_FULL);

    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, original->data, original->size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = jpeg.jpeg_color_space;
    jpeg.do_fancy_upsampling = FALSE;
    jpeg_start_decompress(&jpeg);
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t row[WIDTH * 3];
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){row}, 1);
        for (int index = 0; camsieve_frame_plane(frame, index); index++) {
            const camsieve_plane_shape shape = camsieve_format_plane_shape(format, index);
            const uint8_t *samples = camsieve_frame_plane(frame, index) +
                                     y / shape.height * camsieve_frame_stride(frame, index);
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(samples[x / shape.width], row[x * jpeg.num_components + index]);
        }
    }
    jpeg_destroy_decompress(&jpeg);
    camsieve_frame_release(frame);
}

static void check_planes(const struct file *file, const struct file *original,
                         camsieve_format format)
{
    camsieve_frame *input = frame_of(file);
    check_samples(input, original, format);
    camsieve_frame_release(input);
}

/* Either the header is refused, or both a run and decoding ahead fail. */
static void check_damaged(const struct file *file, size_t size, const char *cause)
{
    camsieve_frame *input, *result;
    camsieve_status status = camsieve_frame_from_jpeg(engine, file->data, size, &input);
    assert_int_equal(status == CAMSIEVE_OK, input != NULL);
    if (input) {
        status = run_unfiltered(
            engine, input, size % 2 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR, false, &result);
        assert_null(result);
        assert_int_equal(camsieve_jpeg_decode_ahead(engine, input), status);
    }
    assert_int_equal(status, CAMSIEVE_ERROR_DAMAGED);
    assert_contains(camsieve_last_error(), cause);
    camsieve_frame_release(input);
}

static void check_beyond_limit(const struct file *file, size_t size, const char *cause)
{
    camsieve_frame *input;
    assert_int_equal(camsieve_frame_from_jpeg(engine, file->data, size, &input),
                     CAMSIEVE_ERROR_LIMIT);
    assert_null(input);
    assert_contains(camsieve_last_error(), cause);
}

static uint8_t *find_marker(struct file *file, uint8_t code)
{
    return memmem(file->data, file->size, (uint8_t[]){0xff, code}, 2);
}

static void replace(struct file *file, uint8_t *at, size_t old_bytes, const char *text)
{
    memmove(at + strlen(text), at + old_bytes, file->data + file->size - at - old_bytes);
    for (size_t i = 0; text[i]; i++)
        at[i] = (uint8_t)text[i];
    file->size += strlen(text) - old_bytes;
}

static void every_sampling_gives_libjpegs_samples(void **state)
{
    static const struct {
        struct recipe recipe;
        camsieve_format format;
    } cases[] = {
        {{JCS_GRAYSCALE, .luma_x = 1}, CAMSIEVE_FORMAT_GREY},
        {{JCS_YCbCr, .luma_x = 1}, CAMSIEVE_FORMAT_YUV444},
        {{JCS_YCbCr, .luma_x = 2}, CAMSIEVE_FORMAT_YUV422},
        {{JCS_YCbCr, .luma_x = 2, .luma_y = 2, .chroma_y = 2}, CAMSIEVE_FORMAT_YUV422},
        {{JCS_YCbCr, .luma_x = 2, .luma_y = 2}, CAMSIEVE_FORMAT_YUV420},
        {{JCS_YCbCr, .luma_x = 2, .luma_y = 2, .progressive = true}, CAMSIEVE_FORMAT_YUV420},
        {{JCS_YCbCr, .luma_x = 2, .restart_rows = 1}, CAMSIEVE_FORMAT_YUV422},
        {{JCS_YCbCr, .luma_y = 2}, CAMSIEVE_FORMAT_YUV444},
        {{JCS_YCbCr, .luma_x = 4}, CAMSIEVE_FORMAT_YUV444},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const struct file file = encode(cases[i].recipe);
        camsieve_jpeg_header header;
        assert_ok(camsieve_jpeg_peek(file.data, file.size, &header));
        assert_int_equal(header.format, cases[i].format);
        check_planes(&file, &file, cases[i].format);
        check_planes(&file, &file, CAMSIEVE_FORMAT_GREY);
    }
}

static void inks_become_colour(void **state)
{
    for (J_COLOR_SPACE space = JCS_CMYK; space <= JCS_YCCK; space++) {
        const struct file file = encode((struct recipe){.space = space});
        camsieve_frame *input = frame_of(&file), *frame;
        assert_ok(run_unfiltered(engine, input, CAMSIEVE_FORMAT_AUTO, false, &frame));
        camsieve_frame_release(input);
        assert_int_equal(camsieve_frame_format(frame), CAMSIEVE_FORMAT_BGR);
        const uint8_t *bgr = camsieve_frame_plane(frame, 0);
        assert_in_range(bgr[0], 0, 2);
        assert_in_range(bgr[1], 98, 102);
        assert_in_range(bgr[2], 198, 202);
        camsieve_frame_release(frame);
    }
}

static void a_cameras_habits_cost_nothing(void **state)
{
    const struct file original = encode(webcam);
    struct file file = original;
    for (uint8_t *table; (table = find_marker(&file, 0xc4));)
        replace(&file, table, 2 + table[2] * 256 + table[3], "");
    assert_true(file.size < original.size);
    check_planes(&file, &original, CAMSIEVE_FORMAT_YUV422);

    replace(&file, find_marker(&file, 0xda), 0, "stray");
    replace(&file, find_marker(&file, 0xd9), 0, "stray");
    check_planes(&file, &original, CAMSIEVE_FORMAT_YUV422);

    file = original;
    file.size -= 2; /* the end marker */
    check_planes(&file, &original, CAMSIEVE_FORMAT_YUV422);
}

static void a_cut_anywhere_is_noticed(void **state)
{
    const struct recipe recipes[] = {
        webcam, {JCS_YCbCr, .restart_rows = 1}, {JCS_YCbCr, .progressive = true}};
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
        const struct file file = encode(recipes[i]);
        for (size_t size = 0; size < file.size - 3; size += size < 700 ? 1 : 29)
            check_damaged(&file, size, "");
    }
    struct file padded = encode(webcam);
    replace(&padded, padded.data + padded.size / 2, 2, "\xff\xd9");
    check_damaged(&padded, padded.size, "premature end");
}

static void the_limits_hold_before_any_memory_is_taken(void **state)
{
    struct file file = encode(webcam);
    uint8_t *size = find_marker(&file, 0xc0) + 5;
    memcpy(size, (uint8_t[]){0x00, 0x10, 0x40, 0x01}, 4);
    check_beyond_limit(&file, file.size, "16385x16 is beyond the limit of 16384");
    memcpy(size, (uint8_t[]){0x40, 0x00, 0x40, 0x00}, 4);
    check_beyond_limit(&file, file.size, "limit of 2^27");
    check_beyond_limit(&file, CAMSIEVE_MAX_JPEG_BYTES + 1, "limit of 256 MiB");
    assert_int_equal(camsieve_engine_allocations(engine), 0);
}

static void a_frame_holds_the_bytes_and_tells_what_the_header_says(void **state)
{
    struct file file = encode(webcam);
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        camsieve_frame *frame = frame_of(&file);
        assert_int_equal(camsieve_frame_format(frame), CAMSIEVE_FORMAT_JPEG);
        assert_int_equal(camsieve_frame_width(frame), WIDTH);
        assert_int_equal(camsieve_frame_height(frame), HEIGHT);
        assert_int_equal(camsieve_frame_shape(frame).format, CAMSIEVE_FORMAT_BGR);
        assert_int_equal(camsieve_frame_range(frame),
                         is_limited ? CAMSIEVE_RANGE_LIMITED : CAMSIEVE_RANGE_FULL);
        assert_int_equal(camsieve_frame_stride(frame, 0), file.size);
        assert_memory_equal(camsieve_frame_plane(frame, 0), file.data, file.size);
        assert_null(camsieve_frame_plane(frame, 1));
        camsieve_frame_release(frame);

        replace(&file, file.data + 2, 0,
                "\xff\xfe?\x0b"
                "CS=ITU601");
        file.data[4] = 0;
    }
}

static void a_header_that_was_overwritten_overruns_nothing(void **state)
{
    struct file file = encode(webcam);
    camsieve_frame *input = frame_of(&file), *result;
    camsieve_frame_plane(input, 0)[find_marker(&file, 0xc0) + 7 - file.data] = 16; /* the width */
    assert_int_equal(run_unfiltered(engine, input, CAMSIEVE_FORMAT_BGR, false, &result),
                     CAMSIEVE_ERROR_DAMAGED);
    assert_contains(camsieve_last_error(), "has changed");
    camsieve_frame_release(input);
}

static void a_still_is_salvaged_if_its_header_is_whole(void **state)
{
    const struct file file = encode((struct recipe){.space = JCS_GRAYSCALE});
    camsieve_frame *whole, *cut;
    assert_int_equal(camsieve_jpeg_salvage(engine, file.data, 50, false, &cut),
                     CAMSIEVE_ERROR_DAMAGED);
    assert_null(cut);
    assert_ok(camsieve_jpeg_salvage(engine, file.data, file.size, false, &whole));
    check_samples(whole, &file, CAMSIEVE_FORMAT_GREY);
    assert_int_equal(camsieve_jpeg_salvage(engine, file.data, file.size / 2, false, &cut),
                     CAMSIEVE_ERROR_DAMAGED);
    const uint8_t *pixels = camsieve_frame_plane(cut, 0);
    assert_memory_equal(pixels, camsieve_frame_plane(whole, 0), WIDTH);
    assert_int_equal(pixels[(HEIGHT - 1) * camsieve_frame_stride(cut, 0)], 128);
    camsieve_frame_release(whole);
    camsieve_frame_release(cut);
}

static void a_still_may_be_read_as_its_luma_alone(void **state)
{
    const struct file file = encode(webcam);
    camsieve_frame *whole, *luma;
    assert_ok(camsieve_jpeg_salvage(engine, file.data, file.size, false, &whole));
    assert_ok(camsieve_jpeg_salvage(engine, file.data, file.size, true, &luma));
    assert_int_not_equal(camsieve_frame_format(whole), CAMSIEVE_FORMAT_GREY);
    assert_int_equal(camsieve_frame_format(luma), CAMSIEVE_FORMAT_GREY);
    for (int y = 0; y < HEIGHT; y++)
        assert_memory_equal(camsieve_frame_plane(luma, 0) + y * camsieve_frame_stride(luma, 0),
                            camsieve_frame_plane(whole, 0) + y * camsieve_frame_stride(whole, 0),
                            WIDTH);
    camsieve_frame_release(whole);
    camsieve_frame_release(luma);
}

static void a_deep_picture_is_told_from_a_damaged_one(void **state)
{
    struct file file = encode(webcam);
    camsieve_jpeg_header header;
    assert_int_equal(camsieve_jpeg_peek(file.data, 20, &header), CAMSIEVE_ERROR_DAMAGED);
    assert_false(header.is_deep_or_lossless);
    find_marker(&file, 0xc0)[4] = 12; /* bits a sample */
    camsieve_jpeg_peek(file.data, file.size, &header);
    assert_true(header.is_deep_or_lossless);
    check_damaged(&file, file.size, "12");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start_engine, stop_engine)
    const struct CMUnitTest tests[] = {
        TEST(every_sampling_gives_libjpegs_samples),
        TEST(inks_become_colour),
        TEST(a_cameras_habits_cost_nothing),
        TEST(a_cut_anywhere_is_noticed),
        TEST(the_limits_hold_before_any_memory_is_taken),
        TEST(a_frame_holds_the_bytes_and_tells_what_the_header_says),
        TEST(a_header_that_was_overwritten_overruns_nothing),
        TEST(a_still_is_salvaged_if_its_header_is_whole),
        TEST(a_still_may_be_read_as_its_luma_alone),
        TEST(a_deep_picture_is_told_from_a_damaged_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
