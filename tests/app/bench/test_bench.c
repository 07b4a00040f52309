/* The benchmark must notice an engine that errs, and time its cases fairly. */
#include "app/support/outputs.h"
#include "bench/bench.h"

#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static camsieve_status spoil_last_pixel(struct bench_engine on, camsieve_chain *chain,
                                        camsieve_frame *input, const camsieve_target targets[],
                                        int count, camsieve_frame *results[])
{
    camsieve_status status = bench_engine_run(on, chain, input, targets, count, results);
    if (status == CAMSIEVE_OK) {
        const camsieve_frame *last = results[count - 1];
        camsieve_format format = camsieve_frame_format(last);
        int plane = camsieve_format_planes(format) - 1;
        size_t row = (size_t)camsieve_format_rows(format, plane, camsieve_frame_height(last)) - 1;
        size_t column = camsieve_format_row_bytes(format, plane, camsieve_frame_width(last)) - 1;
        camsieve_frame_plane(last, plane)[row * camsieve_frame_stride(last, plane) + column] ^= 1;
    }
    return status;
}

/* Sobel's corner is always 0, so a buffer from any earlier run has it right already. */
static camsieve_status skip_first_pixel(struct bench_engine on, camsieve_chain *chain,
                                        camsieve_frame *input, const camsieve_target targets[],
                                        int count, camsieve_frame *results[])
{
    camsieve_frame *next;
    assert_int_equal(camsieve_frame_acquire(on.engine, CAMSIEVE_FORMAT_GREY,
                                            camsieve_frame_width(input),
                                            camsieve_frame_height(input), &next),
                     CAMSIEVE_OK);
    uint8_t stale = *camsieve_frame_plane(next, 0) == 0xff ? 0xff : 0;
    camsieve_frame_release(next);
    camsieve_status status = bench_engine_run(on, chain, input, targets, count, results);
    if (status == CAMSIEVE_OK)
        *camsieve_frame_plane(results[0], 0) = stale;
    return status;
}

static camsieve_status always_fail(struct bench_engine on, camsieve_chain *chain,
                                   camsieve_frame *input, const camsieve_target targets[],
                                   int count, camsieve_frame *results[])
{
    return bench_engine_run(on, chain, NULL, targets, count, results);
}

/* Check the exit status, and the type of the one row's "verified". */
static void expect(chain_runner *run_chain, const char *option, const char *value_given, int status,
                   json_type verified)
{
    const char *const settings[][2] = {{"size", "33x17"},
                                       {"backend", "cpu"},
                                       {"threads", "1"},
                                       {option, value_given},
                                       {"json", NULL}};
    struct options options;
    assert_int_equal(options_init(&options), STATUS_OK);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++)
        assert_int_equal(options_apply(&options, settings[i][0], settings[i][1]), STATUS_OK);

    fflush(stdout);
    int saved = dup(STDOUT_FILENO), file = creat("report.json", 0600);
    assert_int_equal(dup2(file, STDOUT_FILENO), STDOUT_FILENO);
    int actual = bench_run_with(&options, run_chain);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    options_free(&options);

    assert_int_equal(actual, status);
    json_t *report = json_load_file("report.json", 0, NULL), *value;
    assert_int_equal(json_unpack(report, "{s:[{s:o}!]}", "results", "verified", &value), 0);
    assert_int_equal(json_typeof(value), verified);
    json_decref(report);
}

static void right_pixels_exit_0(void **state)
{
    expect(bench_engine_run, "view", "single", 0, JSON_TRUE);
}

/* The timed frames leave a history that the reference engine never had. */
static void a_filter_with_a_memory_has_right_pixels(void **state)
{
    expect(bench_engine_run, "filter", "gauss=3,denoise", 0, JSON_TRUE);
}

static void one_wrong_bit_in_the_last_output_exits_1(void **state)
{
    expect(spoil_last_pixel, "view", "grid", 1, JSON_FALSE);
}

static void one_wrong_bit_in_the_last_plane_exits_1(void **state)
{
    expect(spoil_last_pixel, "output-format", "yuv420", 1, JSON_FALSE);
}

static void a_pixel_that_is_never_written_exits_1(void **state)
{
    expect(skip_first_pixel, "view", "single", 1, JSON_FALSE);
}

static void an_engine_that_fails_exits_1(void **state)
{
    expect(always_fail, "view", "single", 1, JSON_NULL);
}

/* ---- Interleaved timing ---- */

struct logged_case {
    struct bench_case base;
    char letter;
    int frames, failing_frame;
};

static char turns[64];

static bool count_frame(struct bench_case *bench_case)
{
    struct logged_case *logged = (struct logged_case *)bench_case;
    return ++logged->frames != logged->failing_frame ||
           bench_case_fail(bench_case, "step %d", logged->frames);
}

static void log_turn(struct bench_case *bench_case)
{
    turns[strlen(turns)] = ((struct logged_case *)bench_case)->letter;
}

static void cases_take_turns_and_one_that_fails_is_left_out(void **state)
{
    struct logged_case a = {{count_frame, .end_turn = log_turn}, .letter = 'a'};
    struct logged_case b = {{count_frame, .end_turn = log_turn}, .letter = 'b'};
    struct logged_case failing = {{.run_frame = count_frame}, .failing_frame = 2};
    time_interleaved((struct bench_case *[]){&a.base, &failing.base, &b.base}, 3, 0, 0);

    assert_string_equal(turns, "abababab"); /* the warm-up, and the fewest rounds */
    assert_int_equal(a.base.timing.frames, MIN_TIMED_ROUNDS);
    assert_int_equal(failing.frames, 2);
    assert_int_equal(failing.base.timing.frames, 0);
    assert_string_equal(failing.base.problem, "step 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_pixels_exit_0),
        cmocka_unit_test(a_filter_with_a_memory_has_right_pixels),
        cmocka_unit_test(one_wrong_bit_in_the_last_output_exits_1),
        cmocka_unit_test(one_wrong_bit_in_the_last_plane_exits_1),
        cmocka_unit_test(a_pixel_that_is_never_written_exits_1),
        cmocka_unit_test(an_engine_that_fails_exits_1),
        cmocka_unit_test(cases_take_turns_and_one_that_fails_is_left_out),
    };
    return cmocka_run_group_tests(tests, scratch_folder_enter, scratch_folder_leave);
}
