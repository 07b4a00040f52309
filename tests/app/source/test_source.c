/* What source.h promises the pipeline, for each way that a file is read. FFmpeg makes the files. */
#include "base/clock.h"
#include "source/registry/registry.h"
#include "source/source.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cmocka.h>

enum { FRAMES = 22, THREADS = 3, POOL_FRAMES = 18, PATH_BYTES = 4096 };

struct fixture {
    char path[PATH_BYTES];
    struct source_config config;
    struct source *source;
};

static int set_up(void **state)
{
    struct fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_non_null(fixture);
    snprintf(fixture->path, PATH_BYTES, "%s/camsieve-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    assert_int_equal(close(mkstemp(fixture->path)), 0);
    fixture->config = (struct source_config){
        .input = fixture->path, .threads = THREADS, .stop_fd = eventfd(0, 0)};

    assert_true(source_frames_held(THREADS) < POOL_FRAMES);
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    options.max_frames = POOL_FRAMES;
    return camsieve_engine_create(&options, &fixture->config.engine) != CAMSIEVE_OK;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    source_close(fixture->source);
    camsieve_engine_destroy(fixture->config.engine);
    close(fixture->config.stop_fd);
    unlink(fixture->path);
    free(fixture);
    return 0;
}

/* Ten frames a second; frame n is flat, with luma 20 + 10 n. */
static void open_clip(struct fixture *fixture, int frames, const char *ffmpeg_options)
{
    char command[512];
    snprintf(command, sizeof command,
             "ffmpeg -v error -nostdin -y -f lavfi -i 'color=s=32x16:r=10,geq=20+10*N:128:128' "
             "-frames:v %d %s \"$CLIP\"",
             frames, ffmpeg_options);
    assert_int_equal(setenv("CLIP", fixture->path, 1), 0);
    assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c): the text is all our own */
    source_close(fixture->source);
    source_open(&fixture->config, &fixture->source);
    assert_non_null(fixture->source);
}

static const char *const kinds_of_clip[] = {
    "-f yuv4mpegpipe",
    "-f yuv4mpegpipe -pix_fmt yuv422p10le -strict -1",
    "-f matroska -c:v mpeg4 -bf 2 -q:v 1 -output_ts_offset 5",
    "-f avi -c:v mjpeg -pix_fmt yuv420p -strict -1 -q:v 1",
};

enum { KINDS = sizeof kinds_of_clip / sizeof *kinds_of_clip };

/* Run the frame unfiltered, or to black. *luma is the result's first sample, or -1. */
static camsieve_status run(camsieve_engine *engine, camsieve_frame *frame, bool black, int *luma)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = CAMSIEVE_FORMAT_YUV444;
    target.range = camsieve_frame_range(frame);
    target.black = black;
    camsieve_chain *chain;
    camsieve_stream *stream;
    camsieve_frame *result;
    assert_int_equal(camsieve_chain_parse("none", &chain, NULL), CAMSIEVE_OK);
    assert_int_equal(camsieve_stream_create(engine, &stream), CAMSIEVE_OK);
    const camsieve_status status =
        camsieve_stream_run(stream, chain, frame, 0, &target, 1, &result);
    *luma = result ? *camsieve_frame_plane(result, 0) : -1;
    camsieve_frame_release(result);
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    return status;
}

/* Through another engine, since the source's may have no frame to spare. */
static int luma_of(camsieve_frame *frame)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    camsieve_engine *engine;
    int luma;
    assert_int_equal(camsieve_engine_create(&options, &engine), CAMSIEVE_OK);
    run(engine, frame, false, &luma);
    camsieve_engine_destroy(engine);
    return luma;
}

static void check_timed_frame(const struct timed_frame *timed, int number, int time_ms)
{
    assert_in_range(luma_of(timed->frame), 18 + 10 * number, 22 + 10 * number);
    assert_int_equal(timed->time_ns, time_ms * NS_PER_MS);
}

static void expect_frame(struct fixture *fixture, int number, int time_ms)
{
    struct timed_frame timed;
    assert_int_equal(source_read(fixture->source, &timed), SOURCE_FRAME);
    check_timed_frame(&timed, number, time_ms);
    camsieve_frame_release(timed.frame);
}

static void expect_end(struct fixture *fixture)
{
    assert_int_equal(source_read(fixture->source, &(struct timed_frame){0}), SOURCE_END);
}

static void an_empty_pool_delays_frames_but_loses_none(void **state)
{
    struct fixture *fixture = *state;
    for (int kind = 0; kind < KINDS; kind++) {
        open_clip(fixture, FRAMES, kinds_of_clip[kind]);
        camsieve_frame *held[POOL_FRAMES] = {0};
        int held_count = 0, waits = 0;
        for (int number = 0; number < FRAMES;) {
            struct timed_frame timed;
            const enum source_event event = source_read(fixture->source, &timed);
            if (event == SOURCE_FRAME) {
                check_timed_frame(&timed, number, 100 * number);
                held[held_count++] = timed.frame;
                number++;
            } else {
                assert_int_equal(event, SOURCE_AGAIN);
                assert_true(2 * held_count >= POOL_FRAMES - source_frames_held(THREADS));
                if (held_count > 0)
                    camsieve_frame_release(held[--held_count]);
                waits++;
            }
        }
        assert_true(waits > 0);
        expect_end(fixture);
        while (held_count)
            camsieve_frame_release(held[--held_count]);
    }
}

static void a_loop_keeps_time_going_until_it_is_stopped(void **state)
{
    struct fixture *fixture = *state;
    fixture->config.loop = true;
    for (int kind = 0; kind < KINDS; kind++) {
        open_clip(fixture, 4, kinds_of_clip[kind]);
        assert_int_equal(fixture->source->duration_ns, 0);
        for (int number = 0; number < 10; number++)
            expect_frame(fixture, number % 4, 100 * number);
        assert_int_equal(eventfd_write(fixture->config.stop_fd, 1), 0);
        expect_end(fixture);
        assert_int_equal(eventfd_read(fixture->config.stop_fd, &(eventfd_t){0}), 0);
    }
}

static void a_variable_rate_keeps_its_times(void **state)
{
    struct fixture *fixture = *state;
    open_clip(fixture, 5, "-vf 'setpts=N*N' -fps_mode passthrough -f matroska -c:v ffv1");
    for (int number = 0; number < 5; number++)
        expect_frame(fixture, number, 100 * number * number);
    expect_end(fixture);
}

static void stuck_times_step_on_at_the_nominal_rate(void **state)
{
    struct fixture *fixture = *state;
    open_clip(fixture, 5, "-f matroska -c:v ffv1 -bsf:v setts=ts=0");
    const struct rate rate = fixture->source->rate;
    for (int number = 0; number < 5; number++)
        expect_frame(fixture, number, 1000 * number * rate.seconds / rate.frames);
}

static void rate_and_length_are_known_at_open(void **state)
{
    struct fixture *fixture = *state;
    open_clip(fixture, FRAMES, "-f yuv4mpegpipe");
    assert_int_equal(fixture->source->duration_ns, 2200 * NS_PER_MS);
    open_clip(fixture, FRAMES, "-f mp4 -c:v mpeg4");
    assert_int_equal(fixture->source->duration_ns, 2200 * NS_PER_MS);
    assert_int_equal(fixture->source->rate.frames, 10 * fixture->source->rate.seconds);
}

static void only_a_single_picture_is_still(void **state)
{
    struct fixture *fixture = *state;
    static const char *const formats[] = {"-f gif", "-f mjpeg", "-f apng"};
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        open_clip(fixture, 1, formats[i]);
        assert_int_equal(fixture->source->kind, SOURCE_STILL);
        open_clip(fixture, 2, formats[i]);
        assert_int_equal(fixture->source->kind, SOURCE_TIMED);
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(an_empty_pool_delays_frames_but_loses_none),
        TEST(a_loop_keeps_time_going_until_it_is_stopped),
        TEST(a_variable_rate_keeps_its_times),
        TEST(stuck_times_step_on_at_the_nominal_rate),
        TEST(rate_and_length_are_known_at_open),
        TEST(only_a_single_picture_is_still),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
