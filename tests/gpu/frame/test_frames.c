/* Frames and their pool. Tests of the pool run on ordinary memory and again on pinned memory. */
#include "gpu/support/picture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

typedef struct pool_kind {
    camsieve_engine *(*create)(camsieve_options options);
} pool_kind;

static pool_kind ordinary = {cpu_engine};
static pool_kind pinned = {gpu_engine};

#define IN_POOL(test, kind) ((struct CMUnitTest){#test " (" #kind ")", test, NULL, NULL, &(kind)})
#define IN_BOTH_POOLS(test) IN_POOL(test, ordinary), IN_POOL(test, pinned)

static camsieve_engine *engine_with_pool(void **state, int max_frames)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.max_frames = max_frames;
    options.threads = 2;
    return ((pool_kind *)*state)->create(options);
}

static camsieve_frame *acquire_grey(camsieve_engine *engine, int width, int height)
{
    camsieve_frame *frame;
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, width, height, &frame));
    memset(camsieve_frame_plane(frame, 0), 7, camsieve_frame_stride(frame, 0) * height);
    return frame;
}

static void assert_layout(const camsieve_frame *frame, camsieve_format format, int width,
                          int height)
{
    assert_int_equal(camsieve_frame_format(frame), format);
    assert_int_equal(camsieve_frame_width(frame), width);
    assert_int_equal(camsieve_frame_height(frame), height);
    for (int p = 0; p <= REF_MAX_PLANES; p++) {
        size_t row_bytes = ref_row_bytes(reference_format(format), p, width);
        assert_int_equal(p<camsieve_format_planes(format), row_bytes> 0);
        assert_int_equal(camsieve_frame_plane(frame, p) != NULL, row_bytes > 0);
        assert_int_equal((uintptr_t)camsieve_frame_plane(frame, p) % 4096, 0);
        assert_int_equal(camsieve_frame_stride(frame, p) % 128, 0);
        assert_in_range(camsieve_frame_stride(frame, p), row_bytes, row_bytes ? SIZE_MAX : 0);
        if (row_bytes == 0)
            continue;
        assert_int_equal(camsieve_format_row_bytes(format, p, width), row_bytes);
        assert_int_equal(camsieve_format_rows(format, p, height),
                         ref_rows(reference_format(format), p, height));
    }
    assert_null(camsieve_frame_plane(frame, -1));
}

static void frames_are_laid_out_as_promised(void **state)
{
    static const int sizes[][2] = {{1, 1}, {129, 33}, {640, 480}};
    camsieve_engine *engine = engine_with_pool(state, 0);
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        for (int i = 0; i < LENGTH(sizes); i++) {
            camsieve_frame *frame;
            assert_ok(camsieve_frame_acquire(engine, format, sizes[i][0], sizes[i][1], &frame));
            assert_layout(frame, format, sizes[i][0], sizes[i][1]);
            camsieve_frame_release(frame);
        }
    }
    camsieve_engine_destroy(engine);
}

static void recycled_frames_forget_their_colour(void **state)
{
    camsieve_engine *engine = engine_with_pool(state, 1);
    for (int i = 0; i < 4; i++) {
        bool grey = i >= 2;
        camsieve_range range = grey ? CAMSIEVE_RANGE_FULL : CAMSIEVE_RANGE_LIMITED;
        camsieve_frame *frame;
        assert_ok(camsieve_frame_acquire(engine, grey ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_NV12,
                                         8, 8, &frame));
        assert_int_equal(camsieve_frame_matrix(frame), CAMSIEVE_MATRIX_BT601);
        assert_int_equal(camsieve_frame_range(frame), range);
        assert_ok(camsieve_frame_set_colour(frame, CAMSIEVE_MATRIX_BT709, !range));
        assert_int_equal(camsieve_frame_matrix(frame), CAMSIEVE_MATRIX_BT709);
        assert_int_equal(camsieve_frame_range(frame), !range);
        camsieve_frame_release(frame);
    }
    camsieve_engine_destroy(engine);
}

static void bgr_and_rgb_stay_full_range(void **state)
{
    camsieve_engine *engine = engine_with_pool(state, 1);
    for (int i = 0; i < 2; i++) {
        camsieve_frame *frame;
        assert_ok(camsieve_frame_acquire(engine, i ? CAMSIEVE_FORMAT_RGB : CAMSIEVE_FORMAT_BGR, 8,
                                         8, &frame));
        assert_ok(camsieve_frame_set_colour(frame, CAMSIEVE_MATRIX_BT709, CAMSIEVE_RANGE_LIMITED));
        assert_int_equal(camsieve_frame_range(frame), CAMSIEVE_RANGE_FULL);
        camsieve_frame_release(frame);
    }
    camsieve_engine_destroy(engine);
}

static void the_pool_stops_at_max_frames(void **state)
{
    camsieve_engine *engine = engine_with_pool(state, 2);
    camsieve_frame *first = acquire_grey(engine, 16, 16);
    camsieve_frame *second = acquire_grey(engine, 300, 20);
    camsieve_frame *third;
    assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, 16, 16, &third),
                     CAMSIEVE_ERROR_POOL_EMPTY);

    camsieve_frame_release(camsieve_frame_retain(first));
    assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, 16, 16, &third),
                     CAMSIEVE_ERROR_POOL_EMPTY);

    camsieve_frame_release(first);
    camsieve_frame_release(acquire_grey(engine, 500, 500));
    camsieve_frame_release(second);
    camsieve_engine_destroy(engine);
}

static void a_run_short_of_frames_gives_back_what_it_took(void **state)
{
    static const camsieve_output outputs[] = {{1, 0}, {2, 0}, {3, 0}};
    camsieve_engine *engine = engine_with_pool(state, 3);
    camsieve_chain *chain = parse_chain("mirror,box=3,sobel");
    camsieve_frame *input = acquire_grey(engine, 40, 30);
    camsieve_frame *results[] = {input, input, input};

    assert_int_equal(camsieve_run(engine, chain, input, outputs, 3, results),
                     CAMSIEVE_ERROR_POOL_EMPTY);
    assert_true(!results[0] && !results[1] && !results[2]);
    assert_ok(camsieve_run(engine, chain, input, outputs + 1, 2, results));

    camsieve_frame_release(results[0]);
    camsieve_frame_release(results[1]);
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(engine);
}

/* As the app does: a frame comes in, four go out, and the last four are still on screen. */
static void filter_frames(camsieve_engine *engine, camsieve_chain *chain, int count)
{
    static const camsieve_output outputs[] = {{0, 0}, {1, 0}, {2, 0}, {3, 0}};
    static const picture_spec spec = {.format = CAMSIEVE_FORMAT_YUYV, .width = 160, .height = 90};
    test_picture picture = picture_draw(&spec);
    camsieve_frame *shown[4] = {NULL};
    for (int i = 0; i < count; i++) {
        camsieve_frame *input = picture_place(&picture, engine, i % 2 ? PLACE_POOL : PLACE_HEAP);
        camsieve_frame *results[4];
        assert_ok(camsieve_run(engine, chain, input, outputs, 4, results));
        camsieve_frame_release(input);
        for (int k = 0; k < 4; k++) {
            camsieve_frame_release(shown[k]);
            shown[k] = results[k];
        }
    }
    for (int k = 0; k < 4; k++)
        camsieve_frame_release(shown[k]);
    picture_free(&picture);
}

static void nothing_is_allocated_in_steady_state(void **state)
{
    static const char *const chains[] = {"grey,box=3,sobel", "mirror,box=21,sobel"};
    camsieve_engine *engine = engine_with_pool(state, 0);
    for (int i = 0; i < 2 * LENGTH(chains); i++) {
        camsieve_chain *chain = parse_chain(chains[i / 2]);
        assert_ok(camsieve_engine_set_transfer(engine, i % 2));
        filter_frames(engine, chain, 6);
        size_t allocations = camsieve_engine_allocations(engine);
        assert_true(allocations > 0);
        filter_frames(engine, chain, 60);
        assert_int_equal(camsieve_engine_allocations(engine), allocations);
        camsieve_chain_release(chain);
    }
    camsieve_engine_destroy(engine);
}

static void frames_outlive_their_engine(void **state)
{
    static const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    camsieve_engine *engine = engine_with_pool(state, 0);
    camsieve_chain *chain = parse_chain("box=3");
    camsieve_frame *frame = acquire_grey(engine, 33, 5);
    for (int i = 0; i < 2; i++) {
        camsieve_frame *result;
        assert_ok(camsieve_run(engine, chain, frame, &output, 1, &result));
        camsieve_engine_destroy(engine);
        camsieve_frame_release(frame);
        assert_int_equal(camsieve_frame_plane(result, 0)[32], 7);
        frame = result;
        engine = engine_with_pool(state, 0);
    }
    camsieve_frame_release(frame);
    camsieve_engine_destroy(engine);
    camsieve_chain_release(chain);
}

typedef struct exchange {
    camsieve_engine *engine;
    int rounds;
    _Atomic(camsieve_frame *) slot; /* a frame on its way from one thread to another */
    atomic_int faults;
} exchange;

/* Each frame is filled with one value, so two owners of one buffer would show. */
static void *trade_frames(void *user)
{
    exchange *shared = user;
    for (int i = 0; i < shared->rounds; i++) {
        camsieve_frame *frame;
        int width = 64 << i % 3;
        if (camsieve_frame_acquire(shared->engine, CAMSIEVE_FORMAT_GREY, width, 1, &frame)) {
            shared->faults++;
            continue;
        }
        uint8_t *row = camsieve_frame_plane(frame, 0);
        memset(row, i, width);
        camsieve_frame_release(atomic_exchange(&shared->slot, camsieve_frame_retain(frame)));
        shared->faults += row[0] != (uint8_t)i || row[width - 1] != (uint8_t)i;
        camsieve_frame_release(frame);
    }
    return NULL;
}

static void other_threads_acquire_and_release_during_runs(void **state)
{
    exchange shared = {.engine = engine_with_pool(state, 0), .rounds = scaled(20000)};
    camsieve_chain *chain = parse_chain("grey,box=3,sobel");
    pthread_t threads[3];
    for (int i = 0; i < LENGTH(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, trade_frames, &shared), 0);
    filter_frames(shared.engine, chain, 50);
    for (int i = 0; i < LENGTH(threads); i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(shared.faults, 0);
    camsieve_frame_release(shared.slot);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(shared.engine);
}

static void *release_frame(void *frame)
{
    camsieve_frame_release(frame);
    return NULL;
}

/* The sanitizers are the judges here: the pool must go exactly once, with its last user. */
static void the_last_release_may_race_the_engines_end(void **state)
{
    for (int i = 0; i < scaled(20); i++) {
        camsieve_engine *engine = engine_with_pool(state, 0);
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, release_frame, acquire_grey(engine, 9, 9)),
                         0);
        camsieve_engine_destroy(engine);
        assert_int_equal(pthread_join(thread, NULL), 0);
    }
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

static void wrapped_memory_is_handed_back_once(void **state)
{
    uint8_t pixels[14];
    uint8_t *planes[] = {pixels + 1};
    size_t strides[] = {7};
    int calls = 0;
    camsieve_frame *frame;
    assert_ok(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 2, 2, planes, strides, count_call, &calls,
                                  &frame));
    assert_ptr_equal(camsieve_frame_plane(frame, 0), pixels + 1);
    assert_int_equal(camsieve_frame_stride(frame, 0), 7);
    camsieve_frame_release(camsieve_frame_retain(frame));
    assert_int_equal(calls, 0);
    camsieve_frame_release(frame);
    assert_int_equal(calls, 1);
    assert_null(camsieve_frame_retain(NULL));
}

static void bad_wraps_are_refused(void **state)
{
    static const struct {
        camsieve_format format;
        int width, height;
        camsieve_status status;
    } cases[] = {
        {CAMSIEVE_FORMAT_GREY, 8, 1, CAMSIEVE_ERROR_ARGUMENT}, /* rows would overlap */
        {CAMSIEVE_FORMAT_YUYV, 3, 2, CAMSIEVE_ERROR_ARGUMENT}, /* needs two whole pairs */
        {CAMSIEVE_FORMAT_NV12, 2, 2, CAMSIEVE_ERROR_ARGUMENT}, /* no second plane */
        {CAMSIEVE_FORMAT_AUTO, 1, 1, CAMSIEVE_ERROR_ARGUMENT},
        {LAST_FORMAT + 1, 1, 1, CAMSIEVE_ERROR_ARGUMENT},
        {CAMSIEVE_FORMAT_GREY, 0, 1, CAMSIEVE_ERROR_ARGUMENT},
        {CAMSIEVE_FORMAT_GREY, 1, -1, CAMSIEVE_ERROR_ARGUMENT},
        {CAMSIEVE_FORMAT_GREY, 1, CAMSIEVE_MAX_SIDE + 1, CAMSIEVE_ERROR_LIMIT},
    };
    uint8_t pixels[16];
    uint8_t *planes[] = {pixels, NULL, NULL};
    size_t strides[] = {7, 7, 7};
    int calls = 0;
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_frame *frame;
        assert_int_equal(camsieve_frame_wrap(cases[i].format, cases[i].width, cases[i].height,
                                             planes, strides, count_call, &calls, &frame),
                         cases[i].status);
    }
    assert_int_equal(calls, 0);
}

static void limits_are_named_before_memory_is_taken(void **state)
{
    assert_ok(camsieve_check_size(CAMSIEVE_MAX_SIDE, CAMSIEVE_MAX_PIXELS / CAMSIEVE_MAX_SIDE));
    assert_int_equal(camsieve_check_size(INT64_MAX, INT64_MAX), CAMSIEVE_ERROR_LIMIT);
    assert_int_equal(camsieve_check_size((INT64_C(1) << 32) + 1, 1), CAMSIEVE_ERROR_LIMIT);

    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    size_t allocations = camsieve_engine_allocations(engine);
    camsieve_frame *frame;
    assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_BGR, 16385, 1, &frame),
                     CAMSIEVE_ERROR_LIMIT);
    assert_contains(camsieve_last_error(), "384");
    assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_BGR, 16384, 8193, &frame),
                     CAMSIEVE_ERROR_LIMIT);
    assert_true(strstr(camsieve_last_error(), "2^27") || strstr(camsieve_last_error(), "134"));
    assert_int_equal(camsieve_engine_allocations(engine), allocations);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_BOTH_POOLS(frames_are_laid_out_as_promised),
        IN_BOTH_POOLS(recycled_frames_forget_their_colour),
        IN_BOTH_POOLS(bgr_and_rgb_stay_full_range),
        IN_BOTH_POOLS(the_pool_stops_at_max_frames),
        IN_BOTH_POOLS(a_run_short_of_frames_gives_back_what_it_took),
        IN_BOTH_POOLS(nothing_is_allocated_in_steady_state),
        IN_BOTH_POOLS(frames_outlive_their_engine),
        IN_BOTH_POOLS(other_threads_acquire_and_release_during_runs),
        IN_BOTH_POOLS(the_last_release_may_race_the_engines_end),
        cmocka_unit_test(wrapped_memory_is_handed_back_once),
        cmocka_unit_test(bad_wraps_are_refused),
        cmocka_unit_test(limits_are_named_before_memory_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
