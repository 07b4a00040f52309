/* What streams promise beside their pixels: shared frames, steady memory, shapes and refusals. */
#include "gpu/support/check_targets.h"

#include <limits.h>
#include <string.h>

/* A stream on an engine of its own, with a chain and a frame of noise. */
typedef struct fixture {
    camsieve_engine *engine;
    camsieve_stream *stream;
    camsieve_chain *chain;
    camsieve_frame *input;
} fixture;

static camsieve_frame *noise(camsieve_engine *engine, camsieve_format format, frame_size size)
{
    test_picture picture =
        picture_draw(&(picture_spec){.format = format, .width = size.width, .height = size.height});
    camsieve_frame *frame = picture_place(&picture, engine, PLACE_POOL);
    picture_free(&picture);
    return frame;
}

static fixture fixture_with(camsieve_options options, const char *chain, camsieve_format format)
{
    fixture made = {.engine = cpu_engine(options), .chain = parse_chain(chain)};
    assert_ok(camsieve_stream_create(made.engine, &made.stream));
    made.input = noise(made.engine, format, (frame_size){36, 20});
    return made;
}

static fixture fixture_open(const char *chain, camsieve_format format)
{
    return fixture_with(DEFAULT_OPTIONS, chain, format);
}

static void fixture_close(fixture *with)
{
    camsieve_frame_release(with->input);
    camsieve_chain_release(with->chain);
    camsieve_stream_destroy(with->stream);
    camsieve_engine_destroy(with->engine);
}

static camsieve_status run(const fixture *with, const camsieve_target targets[], int count,
                           camsieve_frame *results[])
{
    return camsieve_stream_run(with->stream, with->chain, with->input, 0, targets, count, results);
}

static camsieve_target sized(camsieve_format format, int width, int height)
{
    camsieve_target target = target_in(format);
    target.width = width;
    target.height = height;
    return target;
}

/* ---- Work that is left out ---- */

static void a_frame_that_is_as_wanted_is_its_own_result(void **state)
{
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        if (format == CAMSIEVE_FORMAT_RGB) /* stage 0 of that is BGR */
            continue;
        fixture with = fixture_open("none", format);
        assert_ok(
            camsieve_frame_set_colour(with.input, CAMSIEVE_MATRIX_BT709, CAMSIEVE_RANGE_FULL));
        for (camsieve_fit fit = CAMSIEVE_FIT_BARS; fit <= CAMSIEVE_FIT_STRETCH; fit++) {
            camsieve_target targets[] = {target_in(format), sized(format, 36, 20)};
            for (int i = 0; i < LENGTH(targets); i++) {
                targets[i].matrix = CAMSIEVE_MATRIX_BT709;
                targets[i].range = CAMSIEVE_RANGE_FULL;
                targets[i].fit = fit;
                targets[i].even = fit % 2;
            }
            camsieve_frame *results[LENGTH(targets)];
            assert_ok(run(&with, targets, LENGTH(targets), results));
            if (results[0] != with.input || results[1] != with.input)
                fail_test("format %d is copied with fit %d", format, fit);
            assert_int_equal(camsieve_engine_passes(with.engine), 0);
            release_frames(results, LENGTH(results));
        }
        fixture_close(&with);
    }
}

static void equal_targets_share_a_frame(void **state)
{
    rng random = rng_named(__func__);
    fixture with = fixture_open("gamma,mirror", CAMSIEVE_FORMAT_YUYV);
    const target_job job = {.base.picture = {.width = 36, .height = 20}};
    for (int i = 0; i < 100; i++) {
        camsieve_target targets[3] = {random_target(&random, &job, CAMSIEVE_STAGE_LAST),
                                      random_target(&random, &job, 1)};
        targets[2] = targets[0];
        targets[2].stage = i % 2 ? 2 : CAMSIEVE_STAGE_LAST;
        camsieve_frame *results[3];
        assert_ok(run(&with, targets, 2, results));
        release_frames(results, 2);
        int passes = camsieve_engine_passes(with.engine);
        assert_ok(run(&with, targets, 3, results));
        assert_ptr_equal(results[0], results[2]);
        assert_int_equal(camsieve_engine_passes(with.engine), passes);
        release_frames(results, 3);
    }
    fixture_close(&with);
}

static void nothing_is_filtered_for_black(void **state)
{
    fixture with = fixture_open("gauss,median,scale=11:7", CAMSIEVE_FORMAT_YUYV);
    camsieve_frame_set_turn(with.input, ALL_TURNS);
    camsieve_target target = sized(CAMSIEVE_FORMAT_NV12, 64, 48);
    target.black = true;
    camsieve_frame *result;
    assert_ok(run(&with, &target, 1, &result));
    assert_in_range(camsieve_engine_passes(with.engine), 0, 1);
    camsieve_frame_release(result);
    fixture_close(&with);
}

/* Two streams take turns on the engine, as two cameras would. */
static void steady_streams_allocate_nothing(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(20); i++) {
        camsieve_engine *engine = suite->engines[i % suite->count];
        target_job jobs[2];
        fixture videos[2];
        for (int s = 0; s < 2; s++) {
            frame_size size = random_size(&random);
            chain_text chain = random_chain(&random, 3, size);
            jobs[s] = random_target_job(&random, chain.text, size, i % 2 ? ALL_TURNS : 0);
            videos[s] = (fixture){.chain = parse_chain(chain.text)};
            assert_ok(camsieve_stream_create(engine, &videos[s].stream));
        }
        enum { WARM_RUNS = 6, RUNS = 12 };
        size_t allocations = 0;
        for (int k = 0; k < RUNS; k++) {
            const target_job *job = &jobs[k % 2];
            test_picture picture = picture_draw(&job->base.picture);
            camsieve_frame *input = picture_place(&picture, engine, PLACE_POOL);
            camsieve_frame_set_turn(input, job->turn);
            camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
            assert_ok(camsieve_stream_run(videos[k % 2].stream, videos[k % 2].chain, input, k,
                                          job->targets, job->count, results));
            release_frames(results, job->count);
            camsieve_frame_release(input);
            picture_free(&picture);
            if (k < WARM_RUNS)
                allocations = camsieve_engine_allocations(engine);
        }
        if (camsieve_engine_allocations(engine) != allocations) {
            print_target_job(&jobs[0]);
            print_target_job(&jobs[1]);
            fail_test("%zu more buffers", camsieve_engine_allocations(engine) - allocations);
        }
        fixture_close(&videos[0]);
        fixture_close(&videos[1]);
    }
}

/* ---- Time and shapes ---- */

static void a_frame_gives_the_same_result_at_any_time_and_after_a_reset(void **state)
{
    static const int64_t times_ns[] = {5, 5, -7, INT64_MAX, INT64_MIN, 0};
    fixture with = fixture_open("studio", CAMSIEVE_FORMAT_NV12);
    const camsieve_target target = sized(CAMSIEVE_FORMAT_YUYV, 30, 30);
    camsieve_frame *first, *later;
    camsieve_stream_reset(with.stream);
    assert_ok(run(&with, &target, 1, &first));
    for (int i = 0; i < LENGTH(times_ns); i++) {
        if (i % 3 == 2)
            camsieve_stream_reset(with.stream);
        assert_ok(camsieve_stream_run(with.stream, with.chain, with.input, times_ns[i], &target, 1,
                                      &later));
        assert_true(frames_are_equal(later, first));
        camsieve_frame_release(later);
    }
    assert_ok(run(&with, &target, 1, &later));
    fixture_close(&with);
    assert_true(frames_are_equal(later, first)); /* results outlive their stream and engine */
    camsieve_frame_release(later);
    camsieve_frame_release(first);
}

static void shapes_are_those_of_a_run(void **state)
{
    rng random = rng_named(__func__);
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    for (int i = 0; i < scaled(100); i++) {
        frame_size size = random_size(&random);
        chain_text text = random_chain(&random, rng_between(&random, 1, 5), size);
        target_job job = random_target_job(&random, text.text, size, i % (ALL_TURNS + 1));
        const picture_spec *stored = &job.base.picture;
        camsieve_frame *input =
            noise(engine, stored->format, (frame_size){stored->width, stored->height});
        camsieve_frame_set_turn(input, job.turn);
        assert_int_equal(camsieve_frame_width(input), stored->width);

        camsieve_chain *chain = parse_chain(text.text);
        camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {camsieve_frame_shape(input)};
        assert_true(shapes[0].width == size.width && shapes[0].height == size.height);
        assert_ok(camsieve_chain_shapes(chain, shapes));
        watch_stages(&job.base, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        camsieve_frame *results[MAX_OUTPUTS];
        assert_ok(
            camsieve_run(engine, chain, input, job.base.outputs, job.base.output_count, results));
        for (int k = 0; k < job.base.output_count; k++) {
            if (shapes[k].format != camsieve_frame_format(results[k]) ||
                shapes[k].width != camsieve_frame_width(results[k]) ||
                shapes[k].height != camsieve_frame_height(results[k])) {
                print_job(&job.base);
                fail_test("the shape of stage %d is wrong with turn %u", k, job.turn);
            }
        }
        release_frames(results, job.base.output_count);
        camsieve_frame_release(input);
        camsieve_chain_release(chain);
    }
    camsieve_engine_destroy(engine);
}

static void a_chain_must_fit_the_upright_picture(void **state)
{
    fixture with = fixture_open("gamma,crop=30:10", CAMSIEVE_FORMAT_BGR);
    camsieve_frame_set_turn(with.input, CAMSIEVE_TURN_TRANSPOSE);
    camsieve_frame *result;
    assert_int_equal(run(&with, &DEFAULT_TARGET, 1, &result), CAMSIEVE_ERROR_CHAIN);
    assert_contains(camsieve_last_error(), "20x36");
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {camsieve_frame_shape(with.input)};
    assert_int_equal(camsieve_chain_shapes(with.chain, shapes), CAMSIEVE_ERROR_CHAIN);
    assert_contains(camsieve_last_error(), "20x36");
    assert_int_equal(camsieve_chain_prepare(with.chain, 20, 36), CAMSIEVE_ERROR_CHAIN);
    assert_ok(camsieve_chain_prepare(with.chain, 36, 20));
    fixture_close(&with);
}

/* Scaled along the wrong axis first, it would pass through a picture beyond the limits. */
static void the_longest_row_stretches_to_the_longest_column_and_back(void **state)
{
    enum { LEVEL = 77 };
    fixture with = fixture_open("none", CAMSIEVE_FORMAT_GREY);
    camsieve_frame_release(with.input);
    with.input = noise(with.engine, CAMSIEVE_FORMAT_GREY, (frame_size){CAMSIEVE_MAX_SIDE, 1});
    assert_ok(camsieve_frame_set_colour(with.input, CAMSIEVE_MATRIX_BT601, CAMSIEVE_RANGE_FULL));
    memset(camsieve_frame_plane(with.input, 0), LEVEL, CAMSIEVE_MAX_SIDE);
    for (int i = 0; i < 2; i++) {
        camsieve_target target = sized(CAMSIEVE_FORMAT_GREY, camsieve_frame_height(with.input),
                                       camsieve_frame_width(with.input));
        target.fit = CAMSIEVE_FIT_STRETCH;
        camsieve_frame *result;
        assert_ok(run(&with, &target, 1, &result));
        camsieve_frame_release(with.input);
        with.input = result;
    }
    assert_int_equal(camsieve_frame_width(with.input), CAMSIEVE_MAX_SIDE);
    for (int x = 0; x < CAMSIEVE_MAX_SIDE; x++)
        assert_int_equal(camsieve_frame_plane(with.input, 0)[x], LEVEL);
    fixture_close(&with);
}

/* ---- Refusals ---- */

static void bad_targets_are_refused(void **state)
{
#define TARGET .size = sizeof(camsieve_target)
    static const struct {
        camsieve_target target;
        camsieve_status status;
        const char *mention;
    } cases[] = {
        {{.size = 0}, CAMSIEVE_ERROR_ARGUMENT, "CAMSIEVE_TARGET_INIT"},
        {{TARGET, .stage = 3}, CAMSIEVE_ERROR_ARGUMENT, "stage"},
        {{TARGET, .stage = -2}, CAMSIEVE_ERROR_ARGUMENT, "stage"},
        {{TARGET, .stage = 3, .black = true}, CAMSIEVE_ERROR_ARGUMENT, "stage"},
        {{TARGET, .format = CAMSIEVE_FORMAT_JPEG}, CAMSIEVE_ERROR_ARGUMENT, "format"},
        {{TARGET, .format = -1}, CAMSIEVE_ERROR_ARGUMENT, "format"},
        {{TARGET, .format = CAMSIEVE_FORMAT_NV12, .matrix = 99}, CAMSIEVE_ERROR_ARGUMENT, "matrix"},
        {{TARGET, .format = CAMSIEVE_FORMAT_NV12, .range = 2}, CAMSIEVE_ERROR_ARGUMENT, "range"},
        {{TARGET, .width = 4, .height = 4, .fit = 4}, CAMSIEVE_ERROR_ARGUMENT, "fit"},
        {{TARGET, .width = 4}, CAMSIEVE_ERROR_ARGUMENT, "4x0"},
        {{TARGET, .height = 4}, CAMSIEVE_ERROR_ARGUMENT, "0x4"},
        {{TARGET, .width = -4, .height = -4}, CAMSIEVE_ERROR_ARGUMENT, "-4x-4"},
        {{TARGET, .width = CAMSIEVE_MAX_SIDE + 1, .height = 1}, CAMSIEVE_ERROR_LIMIT, "16384"},
        {{TARGET, .width = INT_MAX, .height = INT_MAX, .even = true},
         CAMSIEVE_ERROR_LIMIT,
         "16384"},
        /* Within the limit on pixels, until its sides are made even. */
        {{TARGET, .width = 11585, .height = 11585, .even = true}, CAMSIEVE_ERROR_LIMIT, "11586"},
    };
#undef TARGET
    fixture with = fixture_open("gamma,sobel", CAMSIEVE_FORMAT_BGR);
    camsieve_frame *before, *after;
    assert_ok(run(&with, &DEFAULT_TARGET, 1, &before));
    for (int i = 0; i < LENGTH(cases); i++) {
        const camsieve_target targets[] = {DEFAULT_TARGET, cases[i].target};
        camsieve_frame *results[] = {with.input, with.input};
        camsieve_status status = run(&with, targets, 2, results);
        if (status != cases[i].status || !strstr(camsieve_last_error(), cases[i].mention))
            fail_test("case %d gives status %d: %s", i, status, camsieve_last_error());
        assert_true(!results[0] && !results[1]);
        assert_ok(run(&with, targets, 1, &after));
        assert_true(frames_are_equal(after, before));
        camsieve_frame_release(after);
    }
    camsieve_frame_release(before);
    fixture_close(&with);
    camsieve_stream_destroy(NULL);
}

static void a_bad_count_leaves_the_results_untouched(void **state)
{
    static const int counts[] = {0, -1, CAMSIEVE_MAX_TARGETS + 1};
    fixture with = fixture_open("gamma", CAMSIEVE_FORMAT_BGR);
    for (int i = 0; i < LENGTH(counts); i++) {
        camsieve_frame *result = with.input;
        assert_int_not_equal(run(&with, &DEFAULT_TARGET, counts[i], &result), CAMSIEVE_OK);
        assert_contains(camsieve_last_error(), "33");
        assert_ptr_equal(result, with.input);
    }
    fixture_close(&with);
}

static void a_run_that_empties_the_pool_gives_its_frames_back(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.max_frames = 3;
    fixture with = fixture_with(options, "gamma", CAMSIEVE_FORMAT_BGR);
    const camsieve_target targets[] = {DEFAULT_TARGET, target_in(CAMSIEVE_FORMAT_NV12),
                                       sized(CAMSIEVE_FORMAT_YUYV, 9, 9)};
    camsieve_frame *results[LENGTH(targets)];
    assert_int_equal(run(&with, targets, 3, results), CAMSIEVE_ERROR_POOL_EMPTY);
    assert_true(!results[0] && !results[1] && !results[2]);
    assert_ok(run(&with, targets + 1, 2, results));
    release_frames(results, 2);
    fixture_close(&with);
}

/* A program that was built against a later header passes an array of larger structs. */
static void targets_of_a_later_release_are_read_by_their_size(void **state)
{
    fixture with = fixture_open("gamma", CAMSIEVE_FORMAT_BGR);
    const camsieve_target targets[] = {sized(CAMSIEVE_FORMAT_NV12, 10, 10), DEFAULT_TARGET,
                                       sized(CAMSIEVE_FORMAT_UYVY, 50, 9)};
    struct {
        camsieve_target known;
        int64_t added[3];
    } later[LENGTH(targets)] = {0};
    for (int i = 0; i < LENGTH(targets); i++) {
        later[i].known = targets[i];
        later[i].known.size = sizeof *later;
    }
    camsieve_frame *expected[LENGTH(targets)], *results[LENGTH(targets)];
    assert_ok(run(&with, (const camsieve_target *)later, LENGTH(later), results));
    assert_ok(run(&with, targets, LENGTH(targets), expected));
    for (int i = 0; i < LENGTH(targets); i++)
        assert_true(frames_are_equal(results[i], expected[i]));
    release_frames(results, LENGTH(results));
    release_frames(expected, LENGTH(expected));
    fixture_close(&with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_that_is_as_wanted_is_its_own_result),
        cmocka_unit_test(equal_targets_share_a_frame),
        cmocka_unit_test(nothing_is_filtered_for_black),
        IN_SUITE(steady_streams_allocate_nothing, portable),
        IN_SUITE(steady_streams_allocate_nothing, cuda),
        cmocka_unit_test(a_frame_gives_the_same_result_at_any_time_and_after_a_reset),
        cmocka_unit_test(shapes_are_those_of_a_run),
        cmocka_unit_test(a_chain_must_fit_the_upright_picture),
        cmocka_unit_test(the_longest_row_stretches_to_the_longest_column_and_back),
        cmocka_unit_test(bad_targets_are_refused),
        cmocka_unit_test(a_bad_count_leaves_the_results_untouched),
        cmocka_unit_test(a_run_that_empties_the_pool_gives_its_frames_back),
        cmocka_unit_test(targets_of_a_later_release_are_read_by_their_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
