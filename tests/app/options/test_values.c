/* Options and their values. What is refused, and in which words, is in tests/e2e/usage.bats. */
#include "options/options.h"
#include "options/values.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void assert_rate(const char *text, int frames, int seconds)
{
    struct rate rate;
    assert_true(parse_rate("fps", text, &rate));
    assert_int_equal(rate.frames, frames);
    assert_int_equal(rate.seconds, seconds);
}

static void rates_are_exact_fractions(void **state)
{
    assert_rate("30", 30, 1);
    assert_rate("29.97", 2997, 100);
    assert_rate("30000/1001", 30000, 1001);
    assert_rate("0.1", 1, 10);
    assert_rate("1000", 1000, 1);

    const char *wrong[] = {"0", "-30", "1001", "1/0", "30x", "nan", "1e2", "0x10", ".", "1.2.3"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(parse_rate("fps", wrong[i], &(struct rate){0}));
}

static void sizes_reach_the_limits_and_no_further(void **state)
{
    int width, height;
    assert_true(parse_size("size", "16384X8192", &width, &height));
    assert_int_equal(width, 16384);
    assert_int_equal(height, 8192);

    const char *wrong[] = {"16385x1", "16384x8193", "0x1",  "1x0",   "4294967297x1",
                           "640",     "640x",       "x480", "1x2x3", "99999999999999999999x9"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_false(parse_size("size", wrong[i], &width, &height));

    assert_true(parse_block("block", "1024x1", &width, &height));
    assert_false(parse_block("block", "33x32", &width, &height));
    assert_false(parse_block("block", "4294967296x4294967296", &width, &height));
}

static void each_choice_means_its_enumerator(void **state)
{
    struct options options;
    assert_int_equal(options_init(&options), STATUS_OK);
    const struct {
        const char *name, *value;
        const void *field;
        unsigned expected;
    } choices[] = {
        {"backend", "cuda", &options.settings.backend, CAMSIEVE_BACKEND_CUDA},
        {"backend", "CPU", &options.settings.backend, CAMSIEVE_BACKEND_CPU},
        {"transfer", "copy", &options.settings.transfer, CAMSIEVE_TRANSFER_COPY},
        {"kernel", "textbook", &options.settings.kernel, CAMSIEVE_KERNEL_TEXTBOOK},
        {"view", "single", &options.settings.view, VIEW_SINGLE},
        {"view", "split", &options.settings.view, VIEW_SPLIT},
        {"view", "grid", &options.settings.view, VIEW_GRID},
        {"capture", "v4l2", &options.source.capture, CAPTURE_V4L2},
        {"capture", "opencv", &options.source.capture, CAPTURE_OPENCV},
    };
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        assert_int_equal(options_apply(&options, choices[i].name, choices[i].value), STATUS_OK);
        assert_memory_equal(choices[i].field, &choices[i].expected, sizeof(unsigned));
    }
    options_free(&options);
}

static void the_command_line_overrides_what_was_applied_by_name(void **state)
{
    struct options options;
    assert_int_equal(options_init(&options), STATUS_OK);
    assert_int_equal(options_apply(&options, "filter", "mirror"), STATUS_OK);
    assert_int_equal(options_apply(&options, "threads", "3"), STATUS_OK);
    assert_int_equal(options_apply(&options, "loop", NULL), STATUS_OK);
    assert_int_equal(options_apply(&options, "loop", "false"), STATUS_OK);
    assert_int_equal(options_apply(&options, "loop", "perhaps"), STATUS_USAGE);
    assert_int_equal(options_apply(&options, "colour", "red"), STATUS_USAGE);

    char *argv[] = {"camsieve", "clip.mp4", "-yn5", "--filt", " Gray , SOBEL", "-o", "a.PNG", NULL};
    assert_int_equal(options_parse(&options, sizeof argv / sizeof *argv - 1, argv), STATUS_OK);
    assert_string_equal(camsieve_chain_text(options.settings.chain), "grey,sobel");
    assert_string_equal(options.source.input, "clip.mp4");
    assert_string_equal(options.outputs[0], "a.PNG");
    assert_int_equal(options.threads, 3);
    assert_int_equal(options.frame_limit, 5);
    assert_true(options.overwrite);
    assert_false(options.source.loop);
    options_free(&options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_are_exact_fractions),
        cmocka_unit_test(sizes_reach_the_limits_and_no_further),
        cmocka_unit_test(each_choice_means_its_enumerator),
        cmocka_unit_test(the_command_line_overrides_what_was_applied_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
