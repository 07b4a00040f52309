/* What can be checked of cameras without one: modes, layouts, counters and identities. */
#include "v4l2/control.h"
#include "v4l2/format.h"
#include "v4l2/identity.h"
#include "v4l2/mode.h"
#include "v4l2/node.h"
#include "v4l2/timing.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    YUYV = V4L2_PIX_FMT_YUYV,
    MJPG = V4L2_PIX_FMT_MJPEG,
    GREY = V4L2_PIX_FMT_GREY,
    H264 = V4L2_PIX_FMT_H264
};

/* ---- Modes ---- */

static struct mode webcam[] = {
    {YUYV, 640, 480, {30, 1}},   {YUYV, 640, 480, {15, 1}},         {YUYV, 1280, 720, {10, 1}},
    {YUYV, 1920, 1080, {5, 1}},  {MJPG, 640, 480, {30, 1}},         {MJPG, 1280, 720, {60, 1}},
    {MJPG, 1280, 720, {30, 1}},  {MJPG, 1920, 1080, {30000, 1001}}, {MJPG, 3840, 2160, {30, 1}},
    {H264, 1920, 1080, {60, 1}},
};

static int choice(struct mode *modes, int count, int width, int height, int fps)
{
    const struct mode *chosen = mode_choose(&(struct mode_list){modes, .count = count},
                                            &(struct mode){0, width, height, {fps, 1}});
    return chosen ? (int)(chosen - modes) : -1;
}

static void the_default_is_the_largest_up_to_1080p_that_holds_30_fps(void **state)
{
    assert_int_equal(choice(webcam, COUNT(webcam), 0, 0, 0), 7);
    assert_int_equal(choice(webcam, 7, 0, 0, 0), 6);
    assert_int_equal(choice(webcam, 6, 0, 0, 0), 5);
    assert_int_equal(choice(webcam, 5, 0, 0, 0), 0);
}

static void a_camera_that_lacks_the_default_gives_the_nearest_thing(void **state)
{
    struct mode large[] = {{MJPG, 3840, 2160, {30, 1}}, {MJPG, 2560, 1440, {30, 1}}};
    struct mode mixed[] = {{GREY, 1280, 720, {30, 1}}, {YUYV, 640, 480, {0, 1}}};
    assert_int_equal(choice(webcam + 1, 3, 0, 0, 0), 0);
    assert_int_equal(choice(large, 2, 0, 0, 0), 1);
    assert_int_equal(choice(mixed, 2, 0, 0, 0), 1);
    assert_int_equal(choice(mixed, 2, 1280, 720, 0), 0);
    assert_int_equal(choice(webcam + 9, 1, 0, 0, 0), -1);
}

static void the_size_is_met_first_and_then_the_rate(void **state)
{
    static const struct {
        int width, height, fps, expected;
    } cases[] = {{640, 480, 0, 0},    {1280, 720, 0, 6},  {1280, 720, 10, 2}, {1280, 720, 50, 5},
                 {1920, 1080, 60, 7}, {3840, 2160, 0, 8}, {1200, 700, 0, 6},  {1, 1, 1, 1},
                 {0, 0, 60, 5},       {0, 0, 30, 7},      {0, 0, 5, 3},       {0, 0, 240, 5}};
    for (int i = 0; i < COUNT(cases); i++)
        assert_int_equal(
            choice(webcam, COUNT(webcam), cases[i].width, cases[i].height, cases[i].fps),
            cases[i].expected);
}

/* ---- Formats ---- */

static struct v4l2_pix_format pixels_of(uint32_t fourcc, uint32_t stride, uint32_t bytes)
{
    return (struct v4l2_pix_format){
        .width = 6, .height = 4, .pixelformat = fourcc, .bytesperline = stride, .sizeimage = bytes};
}

static struct buffer_layout layout_of(struct v4l2_pix_format pixels)
{
    struct buffer_layout layout;
    assert_true(format_layout(&pixels, &layout));
    return layout;
}

static void planes_lie_where_the_stride_puts_them(void **state)
{
    static const struct {
        uint32_t fourcc, stride, size;
        size_t offsets[3], strides[3], bytes;
    } cases[] = {
        {YUYV, 16, 64, {0}, {16}, 60},
        {V4L2_PIX_FMT_RGB24, 0, 0, {0}, {18}, 72},
        {V4L2_PIX_FMT_NV12, 8, 48, {0, 32}, {8, 8}, 46},
        {V4L2_PIX_FMT_YUV420, 8, 48, {0, 32, 40}, {8, 4, 4}, 47},
        {V4L2_PIX_FMT_YVU420, 8, 48, {0, 40, 32}, {8, 4, 4}, 47},
        {V4L2_PIX_FMT_YUV422P, 8, 64, {0, 32, 48}, {8, 4, 4}, 63},
        /* Strides that cannot be true: too short for a row, and too long for the buffer. */
        {YUYV, 6, 48, {0}, {12}, 48},
        {V4L2_PIX_FMT_YUV420, 9, 36, {0, 24, 30}, {6, 3, 3}, 36},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        const struct buffer_layout layout =
            layout_of(pixels_of(cases[i].fourcc, cases[i].stride, cases[i].size));
        assert_memory_equal(layout.offsets, cases[i].offsets, sizeof layout.offsets);
        assert_memory_equal(layout.strides, cases[i].strides, sizeof layout.strides);
        assert_int_equal(layout.bytes, cases[i].bytes);
    }
}

static void what_is_not_raw_or_too_large_has_no_layout(void **state)
{
    struct buffer_layout layout;
    struct v4l2_pix_format cases[] = {pixels_of(MJPG, 0, 99), pixels_of(H264, 0, 99),
                                      pixels_of(YUYV, 0, 99)};
    cases[2].width = CAMSIEVE_MAX_SIDE + 2;
    for (int i = 0; i < COUNT(cases); i++)
        assert_false(format_layout(&cases[i], &layout));
}

static void colour_tags_are_honoured_and_defaults_follow_the_colour_space(void **state)
{
    struct v4l2_pix_format pixels = pixels_of(YUYV, 12, 48);
    assert_int_equal(layout_of(pixels).matrix, CAMSIEVE_MATRIX_BT601);
    assert_int_equal(layout_of(pixels).range, CAMSIEVE_RANGE_LIMITED);
    pixels.colorspace = V4L2_COLORSPACE_REC709;
    assert_int_equal(layout_of(pixels).matrix, CAMSIEVE_MATRIX_BT709);
    pixels.ycbcr_enc = V4L2_YCBCR_ENC_601;
    assert_int_equal(layout_of(pixels).matrix, CAMSIEVE_MATRIX_BT601);
    pixels.colorspace = V4L2_COLORSPACE_JPEG;
    assert_int_equal(layout_of(pixels).range, CAMSIEVE_RANGE_FULL);
    pixels.quantization = V4L2_QUANTIZATION_LIM_RANGE;
    assert_int_equal(layout_of(pixels).range, CAMSIEVE_RANGE_LIMITED);
    assert_int_equal(layout_of(pixels_of(GREY, 6, 24)).range, CAMSIEVE_RANGE_FULL);
}

/* ---- Counters ---- */

static void a_sequence_that_wraps_or_restarts_misses_nothing(void **state)
{
    assert_int_equal(timing_frames_missed(7, 11), 3);
    assert_int_equal(timing_frames_missed(UINT32_MAX, 0), 0);
    assert_int_equal(timing_frames_missed(UINT32_MAX - 1, 1), 2);
    assert_int_equal(timing_frames_missed(UINT16_MAX, 0), 0);
    assert_int_equal(timing_frames_missed(0, 0), 0);
}

static void a_timestamp_counts_only_on_our_clock_and_near_now(void **state)
{
    const int64_t now_ns = 100 * NS_PER_S;
    struct v4l2_buffer buffer = {.flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC,
                                 .timestamp = {99, 970000}};
    assert_int_equal(timing_captured_ns(&buffer, now_ns), now_ns - 30 * NS_PER_MS);
    assert_int_equal(timing_captured_ns(&buffer, 9 * now_ns), 9 * now_ns);
    assert_int_equal(timing_captured_ns(&buffer, now_ns / 2), now_ns / 2);
    buffer.flags = V4L2_BUF_FLAG_TIMESTAMP_COPY;
    assert_int_equal(timing_captured_ns(&buffer, now_ns), now_ns);
}

/* ---- Identities ---- */

static void a_camera_is_known_by_serial_then_model_then_port(void **state)
{
    struct identity before[] = {{1, 0, "", "cam", .port = "left"},
                                {2, 2, "", "cam", .port = "right"}};
    struct identity now[] = {
        {2, 2, "", "cam", .port = "right"}, {3, 0, "", "other", .port = "left"},
        {4, 4, "X", "cam", .port = "left"}, {5, 6, "", "cam", .port = "right"},
        {6, 8, "", "cam", .port = "back"},  {7, 10, "", "cam", .port = "left"},
        {8, 12, "", "cam", .port = "front"}};
    const struct device_list others = {before, 2};
    assert_null(device_list_find(&(struct device_list){now, 4}, &before[0], &others));
    assert_ptr_equal(device_list_find(&(struct device_list){now, 5}, &before[0], &others), &now[4]);
    assert_ptr_equal(device_list_find(&(struct device_list){now, 7}, &before[0], &others), &now[5]);

    const struct identity numbered = {9, 0, "X", "cam", .port = "back"};
    assert_ptr_equal(device_list_find(&(struct device_list){now, 7}, &numbered, &others), &now[2]);
}

/* ---- Controls ---- */

static void controls_are_spelt_as_by_v4l2_ctl(void **state)
{
    static const char *const cases[][2] = {{"White Balance, Automatic", "white_balance_automatic"},
                                           {" Pan (Absolute)", "pan_absolute"},
                                           {"auto_exposure", "auto_exposure"}};
    for (int i = 0; i < COUNT(cases); i++) {
        char name[CONTROL_NAME_BYTES];
        control_spell(cases[i][0], strlen(cases[i][0]), name, sizeof name);
        assert_string_equal(name, cases[i][1]);
    }
}

static void numbers_and_switches_are_read_as_people_type_them(void **state)
{
    const struct control number = {
        .about = {.type = V4L2_CTRL_TYPE_INTEGER, .minimum = -20, .maximum = 20}};
    const struct control toggle = {.about = {.type = V4L2_CTRL_TYPE_BOOLEAN, .maximum = 1}};
    int64_t value;
    assert_true(control_parse(&number, " -010 ", &value) && value == -10);
    assert_true(control_parse(&number, "0x10", &value) && value == 16);
    assert_true(control_parse(&toggle, "On", &value) && value == 1);
    assert_true(control_parse(&toggle, "false", &value) && value == 0);
    static const char *const wrong[] = {"", "21", "1.5", "1x", "-on", "99999999999999999999"};
    for (int i = 0; i < COUNT(wrong); i++)
        assert_false(control_parse(&number, wrong[i], &value));
    assert_false(control_parse(&toggle, "2", &value));
    assert_false(control_parse(&toggle, "", &value));
}

static void codecs_and_raw_sensors_are_no_cameras(void **state)
{
    const __u32 captures = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    const __u32 others[] = {V4L2_CAP_VIDEO_M2M, V4L2_CAP_VIDEO_M2M_MPLANE, V4L2_CAP_VIDEO_OUTPUT,
                            V4L2_CAP_IO_MC};
    assert_true(node_is_real_camera(&(struct node){.abilities = captures}));
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        assert_false(node_is_real_camera(&(struct node){.abilities = captures | others[i]}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_largest_up_to_1080p_that_holds_30_fps),
        cmocka_unit_test(a_camera_that_lacks_the_default_gives_the_nearest_thing),
        cmocka_unit_test(the_size_is_met_first_and_then_the_rate),
        cmocka_unit_test(codecs_and_raw_sensors_are_no_cameras),
        cmocka_unit_test(planes_lie_where_the_stride_puts_them),
        cmocka_unit_test(what_is_not_raw_or_too_large_has_no_layout),
        cmocka_unit_test(colour_tags_are_honoured_and_defaults_follow_the_colour_space),
        cmocka_unit_test(a_sequence_that_wraps_or_restarts_misses_nothing),
        cmocka_unit_test(a_timestamp_counts_only_on_our_clock_and_near_now),
        cmocka_unit_test(a_camera_is_known_by_serial_then_model_then_port),
        cmocka_unit_test(controls_are_spelt_as_by_v4l2_ctl),
        cmocka_unit_test(numbers_and_switches_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
