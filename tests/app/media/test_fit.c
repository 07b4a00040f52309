/* Fitting frames to an output's size and format. */
#include "app/support/outputs.h"
#include "media/fit.h"

#include <math.h>
#include <stdlib.h>

static camsieve_engine *engine;

static int sample(const AVFrame *picture, int plane, int x, int y)
{
    return picture->data[plane][y * picture->linesize[plane] + x];
}

static void assert_near(int actual, double exact)
{
    if (fabs(actual - exact) > 0.6)
        fail_msg("%d should be %.2f", actual, exact);
}

static void colours_follow_each_matrix(void **state)
{
    for (int is_bt709 = 0; is_bt709 <= 1; is_bt709++) {
        double kr = is_bt709 ? 0.2126 : 0.299, kb = is_bt709 ? 0.0722 : 0.114;
        struct fit fit = {.target = {AV_PIX_FMT_YUV420P, 34, 6, .is_bt709 = is_bt709}};
        for (uint32_t colour = 0; colour <= 0xffffff; colour += 0x013579) {
            camsieve_frame *frame = plain_frame(engine, CAMSIEVE_FORMAT_BGR, 34, 6, colour);
            const AVFrame *picture = fit_frame(&fit, frame);
            double red = colour >> 16, green = colour >> 8 & 255, blue = colour & 255;
            double luma = kr * red + (1 - kr - kb) * green + kb * blue;
            assert_near(sample(picture, 0, 33, 5), 16 + luma * 219 / 255);
            assert_near(sample(picture, 1, 16, 2), 128 + (blue - luma) / (1 - kb) * 112 / 255);
            assert_near(sample(picture, 2, 16, 2), 128 + (red - luma) / (1 - kr) * 112 / 255);
            camsieve_frame_release(frame);
        }
        fit_free(&fit);
    }
}

static void grey_is_limited_in_yuv_and_full_on_its_own(void **state)
{
    struct fit yuv = {.target = {AV_PIX_FMT_YUV420P, .width = 8, .height = 2}};
    struct fit mono = {.target = {AV_PIX_FMT_GRAY8, .width = 8, .height = 2}};
    for (uint32_t value = 0; value <= 255; value++) {
        camsieve_frame *grey = plain_frame(engine, CAMSIEVE_FORMAT_GREY, 8, 2, value);
        camsieve_frame *bgr = plain_frame(engine, CAMSIEVE_FORMAT_BGR, 8, 2, value * 0x010101);
        const AVFrame *picture = fit_frame(&yuv, grey);
        assert_near(sample(picture, 0, 7, 1), 16 + value * 219 / 255.0);
        assert_int_equal(sample(picture, 1, 3, 0), 128);
        assert_int_equal(sample(fit_frame(&mono, bgr), 0, 7, 1), value);
        camsieve_frame_release(grey);
        camsieve_frame_release(bgr);
    }
    fit_free(&yuv);
    fit_free(&mono);
}

static void a_frame_that_is_right_is_not_copied(void **state)
{
    struct fit fit = {.target = {AV_PIX_FMT_GRAY8, .width = 5, .height = 3}};
    camsieve_frame *frame = plain_frame(engine, CAMSIEVE_FORMAT_GREY, 5, 3, 9);
    assert_ptr_equal(fit_frame(&fit, frame)->data[0], camsieve_frame_plane(frame, 0));
    camsieve_frame_release(frame);
    fit_free(&fit);
}

/* A white frame of that size should be white in `place`, and black all around. */
static void assert_fits(struct fit *fit, int width, int height, struct fit_place place)
{
    camsieve_frame *frame = plain_frame(engine, CAMSIEVE_FORMAT_BGR, width, height, 0xffffff);
    const AVFrame *picture = fit_frame(fit, frame);
    assert_non_null(picture);
    bool is_grey = picture->format == AV_PIX_FMT_GRAY8;
    int step = picture->format == AV_PIX_FMT_YUYV422 ? 2 : 1;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            bool is_inside = x >= place.x && x < place.x + place.width && y >= place.y &&
                             y < place.y + place.height;
            int black = is_grey ? 0 : 16, white = is_grey ? 255 : 235;
            assert_int_equal(sample(picture, 0, x * step, y), is_inside ? white : black);
            if (step == 2)
                assert_int_equal(sample(picture, 0, x * 2 + 1, y), 128);
        }
    }
    camsieve_frame_release(frame);
}

static void other_shapes_get_black_bars(void **state)
{
    const enum AVPixelFormat formats[] = {AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUYV422, AV_PIX_FMT_GRAY8};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        struct fit fit = {.target = {formats[i], .width = 64, .height = 32}};
        assert_fits(&fit, 128, 64, (struct fit_place){0, 0, 64, 32});
        assert_fits(&fit, 10, 20, (struct fit_place){24, 0, 16, 32});
        assert_fits(&fit, 160, 20, (struct fit_place){0, 12, 64, 8});
        assert_fits(&fit, 1, 1, (struct fit_place){16, 0, 32, 32});
        assert_fits(&fit, 16384, 1, (struct fit_place){0, 14, 64, 1});
        assert_fits(&fit, 64, 32, (struct fit_place){0, 0, 64, 32});
        fit_free(&fit);
    }
}

static void odd_sides_are_padded_and_not_scaled(void **state)
{
    struct fit fit = {.target = {AV_PIX_FMT_YUV420P, 33, 17, .pads_to_even = true}};
    assert_fits(&fit, 33, 17, (struct fit_place){0, 0, 33, 17});
    assert_int_equal(fit.canvas->width, 34);
    assert_int_equal(fit.canvas->height, 18);
    fit_free(&fit);
}

int main(void)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.cpu_only = true;
    if (camsieve_engine_create(&options, &engine) != CAMSIEVE_OK)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_follow_each_matrix),
        cmocka_unit_test(grey_is_limited_in_yuv_and_full_on_its_own),
        cmocka_unit_test(a_frame_that_is_right_is_not_copied),
        cmocka_unit_test(other_shapes_get_black_bars),
        cmocka_unit_test(odd_sides_are_padded_and_not_scaled),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    camsieve_engine_destroy(engine);
    return failures;
}
