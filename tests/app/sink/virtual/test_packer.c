/* The format that a virtual camera asks for, and the bytes of a frame in each that it may get. */
#include "app/support/outputs.h"
#include "sink/converter.h"
#include "sink/virtual/packer.h"

#include <libavcodec/avcodec.h>
#include <stdlib.h>
#include <string.h>

/* The colour, and what the formulas make of it in limited BT.601. */
enum { COLOUR = 0xc86432, R = 200, G = 100, B = 50, Y = 123, U = 91, V = 175, GREY = 124 };

static camsieve_engine *engine;

/* As the worker does. It takes over the reference. */
static void fit_and_pack(struct packer *packer, camsieve_frame *frame)
{
    struct sink_converter converter = {0};
    camsieve_frame *fitted;
    assert_int_equal(sink_converter_run(&converter, frame, packer->target, &fitted), CAMSIEVE_OK);
    assert_true(packer_pack(packer, fitted));
    camsieve_frame_release(fitted);
    camsieve_frame_release(frame);
    sink_converter_free(&converter);
}

static struct packer pack(struct v4l2_pix_format format, int width, int height)
{
    struct packer packer = {0};
    assert_null(packer_open(&packer, &format, width, height));
    fit_and_pack(&packer, plain_frame(engine, CAMSIEVE_FORMAT_BGR, width, height, COLOUR));
    return packer;
}

static void assert_bytes(const uint8_t *actual, const uint8_t *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (abs(actual[i] - expected[i]) > 1)
            fail_msg("byte %zu is %d, and should be %d", i, actual[i], expected[i]);
}

#define BYTES(...)                                                                                 \
    (const uint8_t[]){__VA_ARGS__}, sizeof(uint8_t[])                                              \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

static void assert_packs(struct v4l2_pix_format format, int width, int height,
                         const uint8_t *expected, size_t size)
{
    struct packer packer = pack(format, width, height);
    assert_int_equal(packer.size, size);
    assert_bytes(packer.bytes, expected, size);
    packer_free(&packer);
}

static struct v4l2_pix_format fixed(uint32_t fourcc, uint32_t width, uint32_t height)
{
    return (struct v4l2_pix_format){width, height, fourcc, .sizeimage = 4096};
}

static void the_choice_is_yuyv_of_even_size(void **state)
{
    struct v4l2_pix_format format = packer_preferred_format(641, 480);
    assert_int_equal(format.pixelformat, V4L2_PIX_FMT_YUYV);
    assert_int_equal(format.width, 642);
    assert_int_equal(format.height, 480);
    assert_int_equal(packer_preferred_format(1, 1).height, 2);
}

static void every_raw_format_has_its_byte_order_and_true_size(void **state)
{
    assert_packs(fixed(V4L2_PIX_FMT_YUYV, 2, 2), 2, 2, BYTES(Y, U, Y, V, Y, U, Y, V));
    assert_packs(fixed(V4L2_PIX_FMT_UYVY, 2, 2), 2, 2, BYTES(U, Y, V, Y, U, Y, V, Y));
    assert_packs(fixed(V4L2_PIX_FMT_YVYU, 2, 2), 2, 2, BYTES(Y, V, Y, U, Y, V, Y, U));
    assert_packs(fixed(V4L2_PIX_FMT_YUV422P, 2, 2), 2, 2, BYTES(Y, Y, Y, Y, U, U, V, V));
    assert_packs(fixed(V4L2_PIX_FMT_YUV420, 4, 2), 4, 2, BYTES(Y, Y, Y, Y, Y, Y, Y, Y, U, U, V, V));
    assert_packs(fixed(V4L2_PIX_FMT_YVU420, 4, 2), 4, 2, BYTES(Y, Y, Y, Y, Y, Y, Y, Y, V, V, U, U));
    assert_packs(fixed(V4L2_PIX_FMT_NV12, 4, 2), 4, 2, BYTES(Y, Y, Y, Y, Y, Y, Y, Y, U, V, U, V));
    assert_packs(fixed(V4L2_PIX_FMT_NV21, 4, 2), 4, 2, BYTES(Y, Y, Y, Y, Y, Y, Y, Y, V, U, V, U));
    assert_packs(fixed(V4L2_PIX_FMT_GREY, 2, 1), 2, 1, BYTES(GREY, GREY));
    assert_packs(fixed(V4L2_PIX_FMT_RGB24, 1, 1), 1, 1, BYTES(R, G, B));
    assert_packs(fixed(V4L2_PIX_FMT_BGR24, 1, 1), 1, 1, BYTES(B, G, R));
    assert_packs(fixed(V4L2_PIX_FMT_RGB32, 2, 1), 2, 1, BYTES(255, R, G, B, 255, R, G, B));
    assert_packs(fixed(V4L2_PIX_FMT_BGR32, 2, 1), 2, 1, BYTES(B, G, R, 255, B, G, R, 255));
}

static void an_odd_result_gets_a_black_row_and_column(void **state)
{
    assert_packs(packer_preferred_format(3, 1), 3, 1,
                 BYTES(Y, U, Y, V, Y, U, 16, V, 16, 128, 16, 128, 16, 128, 16, 128));
}

static void another_shape_is_fitted_between_bars(void **state)
{
    assert_packs(fixed(V4L2_PIX_FMT_YUYV, 6, 2), 8, 8,
                 BYTES(16, 128, 16, 128, Y, U, Y, V, 16, 128, 16, 128, /* the second row: */
                       16, 128, 16, 128, Y, U, Y, V, 16, 128, 16, 128));
}

static void a_device_of_odd_width_keeps_its_stride(void **state)
{
    struct packer packer = pack(fixed(V4L2_PIX_FMT_YUYV, 3, 2), 2, 2);
    assert_int_equal(packer.size, 12);
    assert_bytes(packer.bytes + 6, BYTES(Y, U, Y, V, 16, 128));
    packer_free(&packer);
}

static void padded_rows_are_honoured_in_every_plane(void **state)
{
    struct v4l2_pix_format format = fixed(V4L2_PIX_FMT_YUV420, 2, 2);
    format.bytesperline = 4;
    assert_packs(format, 2, 2, BYTES(Y, Y, 0, 0, Y, Y, 0, 0, U, 0, V, 0));
}

static void a_fixed_matrix_and_range_are_honoured(void **state)
{
    struct v4l2_pix_format format = fixed(V4L2_PIX_FMT_YUYV, 2, 1);
    format.ycbcr_enc = V4L2_YCBCR_ENC_709;
    assert_packs(format, 2, 1, BYTES(117, 96, 117, 174));
    format.ycbcr_enc = V4L2_YCBCR_ENC_601;
    format.quantization = V4L2_QUANTIZATION_FULL_RANGE;
    assert_packs(format, 2, 1, BYTES(124, 86, 124, 182));
}

static void note_release(void *is_released)
{
    *(bool *)is_released = true;
}

static void a_frame_that_lies_as_the_devices_is_sent_from_where_it_is(void **state)
{
    uint8_t pixels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
    for (size_t stride = 4; stride <= 8; stride += 4) {
        struct packer packer = pack(fixed(V4L2_PIX_FMT_YUYV, 2, 2), 2, 2);
        bool is_released = false;
        camsieve_frame *frame;
        camsieve_frame_wrap(CAMSIEVE_FORMAT_YUYV, 2, 2, (uint8_t *[]){pixels}, &stride,
                            note_release, &is_released, &frame);
        fit_and_pack(&packer, frame);
        assert_int_equal(packer.size, 8);
        assert_memory_equal(packer.bytes, pixels, 4);
        assert_memory_equal(packer.bytes + 4, pixels + stride, 4);
        assert_int_equal(packer.bytes == pixels, stride == 4);
        assert_int_equal(is_released, stride != 4);

        packer_pack_black(&packer);
        assert_true(is_released);
        assert_bytes(packer.bytes, BYTES(16, 128, 16, 128, 16, 128, 16, 128));
        packer_free(&packer);
    }
}

static void assert_decodes_to(const struct packer *packer, const uint8_t *expected, size_t count)
{
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_MJPEG));
    AVFrame *picture = av_frame_alloc();
    AVPacket packet = {.data = av_mallocz(packer->size + AV_INPUT_BUFFER_PADDING_SIZE),
                       .size = (int)packer->size};
    memcpy(packet.data, packer->bytes, packer->size);
    assert_int_equal(avcodec_open2(decoder, NULL, NULL), 0);
    assert_int_equal(avcodec_send_packet(decoder, &packet), 0);
    assert_int_equal(avcodec_receive_frame(decoder, picture), 0);
    assert_int_equal(picture->width, 32);
    assert_int_equal(picture->height, 16);
    const uint8_t samples[] = {*picture->data[0], *picture->data[1], *picture->data[2]};
    assert_bytes(samples, expected, count);
    av_free(packet.data);
    av_frame_free(&picture);
    avcodec_free_context(&decoder);
}

static void mjpeg_decodes_to_the_picture_and_to_black(void **state)
{
    struct packer packer = pack(fixed(V4L2_PIX_FMT_MJPEG, 32, 16), 64, 32);
    assert_decodes_to(&packer, BYTES(124, 86, 182));
    packer_pack_black(&packer);
    assert_decodes_to(&packer, BYTES(0, 128, 128));
    packer_free(&packer);
}

/* A packer that has packed nothing holds plain black, which FFmpeg has filled in. */
static void assert_goes_black(struct v4l2_pix_format format, int side)
{
    struct packer fresh = {0}, used = pack(format, (int)format.width, (int)format.height);
    assert_null(packer_open(&fresh, &format, (int)format.width, (int)format.height));
    assert_memory_not_equal(used.bytes, fresh.bytes, fresh.size);
    assert_int_equal(used.black_size, fresh.size);
    assert_memory_equal(used.black, fresh.bytes, fresh.size);

    fit_and_pack(&used, plain_frame(engine, CAMSIEVE_FORMAT_BGR, 64, 36, COLOUR));
    fit_and_pack(&used, plain_frame(engine, CAMSIEVE_FORMAT_GREY, side, side, 0));
    assert_memory_equal(used.bytes, fresh.bytes, fresh.size);
    packer_free(&fresh);
    packer_free(&used);
}

static void a_tiny_black_frame_leaves_nothing_of_the_picture_in_any_format_or_size(void **state)
{
    const uint32_t fourccs[] = {V4L2_PIX_FMT_YUYV,   V4L2_PIX_FMT_UYVY,    V4L2_PIX_FMT_YVYU,
                                V4L2_PIX_FMT_YUV420, V4L2_PIX_FMT_YUV422P, V4L2_PIX_FMT_YVU420,
                                V4L2_PIX_FMT_NV12,   V4L2_PIX_FMT_NV21,    V4L2_PIX_FMT_GREY,
                                V4L2_PIX_FMT_RGB24,  V4L2_PIX_FMT_BGR24,   V4L2_PIX_FMT_RGB32,
                                V4L2_PIX_FMT_BGR32};
    const uint32_t sizes[][2] = {{2, 2}, {49, 33}, {36, 64}, {640, 360}};
    const int sides[] = {1, 2, 16};
    for (size_t i = 0; i < sizeof fourccs / sizeof *fourccs; i++)
        for (int size = 0; size < 4; size++)
            for (int side = 0; side < 3; side++)
                assert_goes_black(fixed(fourccs[i], sizes[size][0], sizes[size][1]), sides[side]);
    assert_goes_black(fixed(V4L2_PIX_FMT_YUYV, 3840, 2160), 1);
}

static void what_cannot_be_written_is_refused(void **state)
{
    const struct v4l2_pix_format formats[] = {fixed(V4L2_PIX_FMT_H264, 64, 48),
                                              fixed(V4L2_PIX_FMT_YUYV, 1, 48)};
    for (int i = 0; i < 2; i++) {
        struct packer packer = {0};
        assert_non_null(packer_open(&packer, &formats[i], 64, 48));
        packer_free(&packer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_choice_is_yuyv_of_even_size),
        cmocka_unit_test(every_raw_format_has_its_byte_order_and_true_size),
        cmocka_unit_test(an_odd_result_gets_a_black_row_and_column),
        cmocka_unit_test(another_shape_is_fitted_between_bars),
        cmocka_unit_test(a_device_of_odd_width_keeps_its_stride),
        cmocka_unit_test(padded_rows_are_honoured_in_every_plane),
        cmocka_unit_test(a_fixed_matrix_and_range_are_honoured),
        cmocka_unit_test(a_frame_that_lies_as_the_devices_is_sent_from_where_it_is),
        cmocka_unit_test(mjpeg_decodes_to_the_picture_and_to_black),
        cmocka_unit_test(a_tiny_black_frame_leaves_nothing_of_the_picture_in_any_format_or_size),
        cmocka_unit_test(what_cannot_be_written_is_refused),
    };
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.cpu_only = true;
    if (camsieve_engine_create(&options, &engine) != CAMSIEVE_OK)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    camsieve_engine_destroy(engine);
    return failures;
}
