/* JPEGs as cameras send them, good and bad. libjpeg's plain interface is the reference. */
#include "media/jpeg.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <jpeglib.h>

enum { WIDTH = 125, HEIGHT = 37, MAX_BYTES = 1 << 16 };

static camsieve_engine *engine;

static int start_engine(void **state)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    options.max_frames = 1; /* so that a frame that leaks fails the next decode */
    return camsieve_engine_create(&options, &engine) != CAMSIEVE_OK;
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
    struct file file;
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

static camsieve_frame *decode(const struct file *file, bool luma_only)
{
    camsieve_frame *frame;
    struct fault fault = {0};
    if (jpeg_decode(engine, file->data, file->size, luma_only, &frame, &fault) != FILL_DONE)
        fail_msg("not decoded: %s", fault.text);
    return frame;
}

/* `file` must give the samples that libjpeg finds in `original`. */
static void check_planes(const struct file *file, const struct file *original, bool luma_only,
                         camsieve_format format)
{
    camsieve_frame *frame = decode(file, luma_only);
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
            const struct plane plane = fill_plane(frame, index);
            const uint8_t *samples = plane.data + (y >> plane.shift_y) * plane.stride;
            for (int x = 0; x < WIDTH; x++)
                assert_int_equal(samples[x >> plane.shift_x], row[x * jpeg.num_components + index]);
        }
    }
    jpeg_destroy_decompress(&jpeg);
    camsieve_frame_release(frame);
}

static void check_broken(const struct file *file, size_t size, const char *cause)
{
    camsieve_frame *frame;
    struct fault fault;
    assert_int_equal(jpeg_decode(engine, file->data, size, false, &frame, &fault), FILL_BROKEN);
    assert_null(frame);
    assert_non_null(strstr(fault.text, cause));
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
        check_planes(&file, &file, false, cases[i].format);
        check_planes(&file, &file, true, CAMSIEVE_FORMAT_GREY);
    }
}

static void inks_become_colour(void **state)
{
    for (J_COLOR_SPACE space = JCS_CMYK; space <= JCS_YCCK; space++) {
        const struct file file = encode((struct recipe){.space = space});
        camsieve_frame *frame = decode(&file, true);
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
    check_planes(&file, &original, false, CAMSIEVE_FORMAT_YUV422);

    replace(&file, find_marker(&file, 0xda), 0, "stray");
    replace(&file, find_marker(&file, 0xd9), 0, "stray");
    check_planes(&file, &original, false, CAMSIEVE_FORMAT_YUV422);

    file = original;
    file.size -= 2; /* the end marker */
    check_planes(&file, &original, false, CAMSIEVE_FORMAT_YUV422);
}

static void a_cut_anywhere_is_noticed(void **state)
{
    const struct recipe recipes[] = {
        webcam, {JCS_YCbCr, .restart_rows = 1}, {JCS_YCbCr, .progressive = true}};
    for (size_t i = 0; i < sizeof recipes / sizeof *recipes; i++) {
        const struct file file = encode(recipes[i]);
        for (size_t size = 0; size < file.size - 3; size += size < 700 ? 1 : 29)
            check_broken(&file, size, "");
    }
    struct file padded = encode(webcam);
    replace(&padded, padded.data + padded.size / 2, 2, "\xff\xd9");
    check_broken(&padded, padded.size, "premature end");
}

static void the_limits_hold_before_any_memory_is_taken(void **state)
{
    struct file file = encode(webcam);
    uint8_t *size = find_marker(&file, 0xc0) + 5;
    memcpy(size, (uint8_t[]){0x00, 0x10, 0x40, 0x01}, 4);
    check_broken(&file, file.size, "16385x16 is beyond the limit of 16384");
    memcpy(size, (uint8_t[]){0x40, 0x00, 0x40, 0x00}, 4);
    check_broken(&file, file.size, "limit of 2^27");
}

static void an_empty_pool_is_no_fault(void **state)
{
    const struct file file = encode(webcam);
    camsieve_frame *held = decode(&file, false), *frame;
    struct fault fault;
    assert_int_equal(jpeg_decode(engine, file.data, file.size, false, &frame, &fault),
                     FILL_POOL_EMPTY);
    camsieve_frame_release(held);
    check_planes(&file, &file, false, CAMSIEVE_FORMAT_YUV422);
}

static bool needs_ffmpeg(const uint8_t *data, size_t size, int frame_height)
{
    struct jpeg_header header;
    assert_true(jpeg_peek(data, size, &header));
    return jpeg_needs_ffmpeg(&header, frame_height);
}

static void fields_and_deep_pictures_are_left_to_ffmpeg(void **state)
{
    struct file file = encode(webcam);
    assert_false(needs_ffmpeg(file.data, file.size, HEIGHT));
    assert_false(needs_ffmpeg(file.data, 20, HEIGHT));
    assert_true(needs_ffmpeg(file.data, file.size, 2 * HEIGHT));
    find_marker(&file, 0xc0)[4] = 12; /* bits a sample */
    assert_true(needs_ffmpeg(file.data, file.size, HEIGHT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sampling_gives_libjpegs_samples),
        cmocka_unit_test(inks_become_colour),
        cmocka_unit_test(a_cameras_habits_cost_nothing),
        cmocka_unit_test(a_cut_anywhere_is_noticed),
        cmocka_unit_test(the_limits_hold_before_any_memory_is_taken),
        cmocka_unit_test(an_empty_pool_is_no_fault),
        cmocka_unit_test(fields_and_deep_pictures_are_left_to_ffmpeg),
    };
    return cmocka_run_group_tests(tests, start_engine, stop_engine);
}
