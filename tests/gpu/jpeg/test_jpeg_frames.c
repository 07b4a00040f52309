/* JPEG frames in the pool, and how much of them is decoded when. */
#include "camsieve_jpeg.h"
#include "gpu/support/jpegs.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 125, HEIGHT = 37, MAX_BYTES = 40000 };

/* A JPEG, its pixels twice, and a result. */
enum { POOL_FRAMES = 4 };

static camsieve_engine *engine;

static int start_engine(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    options.max_frames = POOL_FRAMES;
    engine = cpu_engine(options);
    return 0;
}

static int take_frames(camsieve_frame *frames[POOL_FRAMES])
{
    int count = 0;
    while (count < POOL_FRAMES &&
           !camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, 1, 1, &frames[count]))
        count++;
    return count;
}

static int free_frames(void)
{
    camsieve_frame *frames[POOL_FRAMES];
    const int count = take_frames(frames);
    for (int i = 0; i < count; i++)
        camsieve_frame_release(frames[i]);
    return count;
}

static int stop_engine(void **state)
{
    assert_int_equal(free_frames(), POOL_FRAMES);
    camsieve_engine_destroy(engine);
    return 0;
}

struct file {
    uint8_t data[MAX_BYTES];
    size_t size;
};

/* A webcam's noise, which differs with the name. */
static struct file encode(const char *name)
{
    rng random = rng_named(name);
    const test_jpeg jpeg =
        make_jpeg(&random, &(jpeg_recipe){WIDTH, HEIGHT, 50, SAMPLING_422, .scene = SCENE_NOISE});
    struct file file = {.size = jpeg.size};
    assert_true(jpeg.size <= sizeof file.data);
    memcpy(file.data, jpeg.data, jpeg.size);
    free(jpeg.data);
    return file;
}

static camsieve_frame *frame_of(const struct file *file)
{
    camsieve_frame *frame;
    assert_ok(camsieve_frame_from_jpeg(engine, file->data, file->size, &frame));
    return frame;
}

static void run_once(const struct file *file, camsieve_format format)
{
    camsieve_frame *input = frame_of(file), *result;
    assert_ok(run_unfiltered(engine, input, format, false, &result));
    camsieve_frame_release(result);
    camsieve_frame_release(input);
}

/* The frame must give the samples that the file has as a still. */
static void check_samples(camsieve_frame *input, const struct file *file, camsieve_format format)
{
    camsieve_frame *result, *still;
    assert_ok(run_unfiltered(engine, input, format, false, &result));
    assert_ok(camsieve_jpeg_salvage(engine, file->data, file->size, false, &still));
    assert_int_equal(camsieve_frame_format(result), format);
    for (int plane = 0; plane < camsieve_format_planes(format); plane++) {
        const size_t stride = camsieve_frame_stride(still, plane);
        for (int y = 0; y < HEIGHT; y++)
            assert_memory_equal(camsieve_frame_plane(result, plane) + y * stride,
                                camsieve_frame_plane(still, plane) + y * stride,
                                camsieve_format_row_bytes(format, plane, WIDTH));
    }
    camsieve_frame_release(still);
    camsieve_frame_release(result);
}

static void only_from_jpeg_makes_such_a_frame(void **state)
{
    uint8_t bytes[64];
    camsieve_frame *frame;
    assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_JPEG, 8, 8, &frame),
                     CAMSIEVE_ERROR_ARGUMENT);
    assert_int_equal(camsieve_frame_wrap(CAMSIEVE_FORMAT_JPEG, 8, 8, (uint8_t *[]){bytes},
                                         (size_t[]){sizeof bytes}, NULL, NULL, &frame),
                     CAMSIEVE_ERROR_ARGUMENT);
    assert_int_equal(camsieve_frame_from_jpeg(engine, NULL, 9, &frame), CAMSIEVE_ERROR_ARGUMENT);
}

static void an_empty_pool_is_no_fault(void **state)
{
    const struct file file = encode(__func__);
    camsieve_frame *input = frame_of(&file), *result, *held[POOL_FRAMES];
    const int count = take_frames(held);
    assert_int_equal(camsieve_frame_from_jpeg(engine, file.data, file.size, &result),
                     CAMSIEVE_ERROR_POOL_EMPTY);
    assert_int_equal(camsieve_jpeg_decode_ahead(engine, input), CAMSIEVE_ERROR_POOL_EMPTY);
    assert_int_equal(run_unfiltered(engine, input, CAMSIEVE_FORMAT_BGR, false, &result),
                     CAMSIEVE_ERROR_POOL_EMPTY);
    for (int i = 0; i < count; i++)
        camsieve_frame_release(held[i]);
    check_samples(input, &file, CAMSIEVE_FORMAT_YUV422);
    camsieve_frame_release(input);
}

/* Bytes after a picture's end are not looked at, so they can make it any size. */
static void a_stream_of_varying_sizes_soon_allocates_nothing(void **state)
{
    const struct file file = encode(__func__);
    rng random = rng_named(__func__);
    camsieve_frame *inputs[2] = {0}, *result;
    size_t settled = 0;
    for (int i = 0; i < 600; i++) {
        if (i == 100)
            settled = camsieve_engine_allocations(engine);
        camsieve_frame_release(inputs[i % 2]);
        assert_ok(camsieve_frame_from_jpeg(
            engine, file.data, rng_between(&random, (int)file.size, MAX_BYTES), &inputs[i % 2]));
        assert_ok(run_unfiltered(engine, inputs[i % 2], CAMSIEVE_FORMAT_GREY, false, &result));
        camsieve_frame_release(result);
    }
    assert_int_equal(camsieve_engine_allocations(engine), settled);
    camsieve_frame_release(inputs[0]);
    camsieve_frame_release(inputs[1]);
}

/* After that, a run succeeds only if the pixels from before are enough for it. */
static void spoil_bytes(camsieve_frame *frame)
{
    memset(camsieve_frame_plane(frame, 0), 0, camsieve_frame_stride(frame, 0));
}

static void decoding_ahead_does_as_much_as_the_last_run_needed(void **state)
{
    const struct file file = encode(__func__);
    for (int needed_chroma = 0; needed_chroma < 2; needed_chroma++) {
        run_once(&file, needed_chroma ? CAMSIEVE_FORMAT_YUV422 : CAMSIEVE_FORMAT_GREY);
        camsieve_frame *input = frame_of(&file), *result;
        assert_true(camsieve_jpeg_needs_cpu(engine, input));
        assert_ok(camsieve_jpeg_decode_ahead(engine, input));
        spoil_bytes(input);
        check_samples(input, &file, CAMSIEVE_FORMAT_GREY);
        assert_int_equal(run_unfiltered(engine, input, CAMSIEVE_FORMAT_BGR, false, &result),
                         needed_chroma ? CAMSIEVE_OK : CAMSIEVE_ERROR_DAMAGED);
        camsieve_frame_release(result);
        camsieve_frame_release(input);
    }
}

static void a_run_that_needs_more_decodes_again(void **state)
{
    const struct file before = encode("another"), file = encode(__func__);
    run_once(&before, CAMSIEVE_FORMAT_GREY);
    camsieve_frame *input = frame_of(&file);
    assert_ok(camsieve_jpeg_decode_ahead(engine, input));
    check_samples(input, &file, CAMSIEVE_FORMAT_YUV422);
    camsieve_frame_release(input);
}

static void nothing_is_decoded_for_black(void **state)
{
    const struct file file = encode(__func__);
    camsieve_frame *input = frame_of(&file), *result;
    spoil_bytes(input);
    assert_ok(run_unfiltered(engine, input, CAMSIEVE_FORMAT_BGR, true, &result));
    assert_false(camsieve_jpeg_needs_cpu(engine, input));
    camsieve_frame_release(result);
    camsieve_frame_release(input);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start_engine, stop_engine)
    const struct CMUnitTest tests[] = {
        TEST(only_from_jpeg_makes_such_a_frame),
        TEST(an_empty_pool_is_no_fault),
        TEST(a_stream_of_varying_sizes_soon_allocates_nothing),
        TEST(decoding_ahead_does_as_much_as_the_last_run_needed),
        TEST(a_run_that_needs_more_decodes_again),
        TEST(nothing_is_decoded_for_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
