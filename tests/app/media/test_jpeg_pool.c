/* The pool of JPEG threads: a file loses nothing and keeps its order, and a camera counts every
 * picture that gives way to a newer one.
 */
#include "media/jpeg_encoder.h"
#include "media/jpeg_pool.h"

#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { SIDE = 256, PICTURES = 120, BROKEN_PICTURE = 7, POOL_FRAMES = 14 };

static camsieve_engine *engine;
static camsieve_stream *stream;
static camsieve_chain *chain;

/* Picture N is grey of value N. */
static struct file {
    uint8_t *data;
    size_t size;
} files[PICTURES];

static void encode(struct file *file, int value)
{
    uint8_t row[SIDE];
    memset(row, value, sizeof row);
    const struct bitmap flat = {row, .stride = 0, SIDE, SIDE, 1};
    file->data =
        encode_jpeg(&flat, (struct jpeg_settings){100, .pixel_ratio = {1, 1}}, &file->size);
}

static int set_up(void **state)
{
    for (int i = 0; i < PICTURES; i++)
        encode(&files[i], i);
    files[BROKEN_PICTURE].size /= 2;
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    options.max_frames = POOL_FRAMES;
    return camsieve_engine_create(&options, &engine) || camsieve_stream_create(engine, &stream) ||
           camsieve_chain_parse("none", &chain, NULL);
}

static int tear_down(void **state)
{
    for (int i = 0; i < PICTURES; i++)
        free(files[i].data);
    camsieve_chain_release(chain);
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    return 0;
}

static bool submit(struct jpeg_pool *pool, int index)
{
    return jpeg_pool_submit(pool, files[index].data, files[index].size,
                            (struct jpeg_times){.timestamp = index}, false);
}

/* The first pixel of an unfiltered frame, or -1 if it is damaged. After a black run the engine
 * wants no frame decoded ahead, as when a GPU decodes them. */
static int run(camsieve_frame *input, bool black)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.black = black;
    camsieve_frame *result;
    const camsieve_status status =
        camsieve_stream_run(stream, chain, input, 0, &target, 1, &result);
    assert_true(status == CAMSIEVE_OK || status == CAMSIEVE_ERROR_DAMAGED);
    const int pixel = result ? *camsieve_frame_plane(result, 0) : -1;
    camsieve_frame_release(result);
    return pixel;
}

static void ask_for_decoding(bool is_wanted)
{
    camsieve_frame *frame;
    assert_int_equal(camsieve_frame_from_jpeg(engine, files[0].data, files[0].size, &frame),
                     CAMSIEVE_OK);
    run(frame, !is_wanted);
    camsieve_frame_release(frame);
}

/* Check that the result is the picture that its time names, and return which that is. */
static int consume(struct jpeg_result result)
{
    const int index = (int)result.times.timestamp;
    assert_int_equal(result.fill, index == BROKEN_PICTURE ? FILL_BROKEN : FILL_DONE);
    if (index == BROKEN_PICTURE)
        assert_null(result.frame);
    else
        assert_int_equal(run(result.frame, false), index);
    camsieve_frame_release(result.frame);
    return index;
}

static void acquire_all(camsieve_frame *frames[POOL_FRAMES])
{
    for (int i = 0; i < POOL_FRAMES; i++)
        assert_int_equal(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, 1, 1, &frames[i]),
                         CAMSIEVE_OK);
}

static void release_all(camsieve_frame *frames[POOL_FRAMES])
{
    for (int i = 0; i < POOL_FRAMES; i++)
        camsieve_frame_release(frames[i]);
}

static void a_video_gives_every_frame_in_order(void **state)
{
    for (int threads = 1; threads <= 4; threads++) {
        struct jpeg_pool *pool = jpeg_pool_create(JPEG_VIDEO, threads, engine);
        struct jpeg_result result;
        for (int next = 0, expected = 0; expected < PICTURES; expected++) {
            while (next < PICTURES && jpeg_pool_wants_more(pool))
                assert_true(submit(pool, next++));
            assert_true(jpeg_pool_take(pool, &result));
            assert_int_equal(consume(result), expected);
        }
        assert_false(jpeg_pool_take(pool, &result));
        jpeg_pool_destroy(pool);
    }
}

static void without_a_free_frame_a_video_refuses_its_jpeg_and_a_camera_drops_it(void **state)
{
    struct jpeg_pool *video = jpeg_pool_create(JPEG_VIDEO, 2, engine);
    struct jpeg_pool *live = jpeg_pool_create(JPEG_LIVE, 2, engine);
    camsieve_frame *frames[POOL_FRAMES];
    struct jpeg_result result;
    acquire_all(frames);
    assert_false(submit(video, 30));
    assert_false(jpeg_pool_take(video, &result));
    submit(live, 40);
    assert_true(jpeg_pool_take(live, &result));
    assert_int_equal(result.fill, FILL_POOL_EMPTY);

    /* There is one for the bytes, but none for the pixels. */
    camsieve_frame_release(frames[0]);
    frames[0] = NULL;
    assert_true(submit(video, 30));
    assert_true(jpeg_pool_take(video, &result));
    release_all(frames);
    assert_int_equal(consume(result), 30);
    assert_false(jpeg_pool_take(live, &result));
    jpeg_pool_destroy(video);
    jpeg_pool_destroy(live);
}

static void each_live_jpeg_comes_back_in_order_or_is_counted_as_lost(void **state)
{
    for (int threads = 1; threads <= 4; threads++) {
        struct jpeg_pool *pool = jpeg_pool_create(JPEG_LIVE, threads, engine);
        int next = 0, accounted = 0, newest = -1;
        while (accounted < PICTURES) {
            /* Bursts come faster than they can be decoded. */
            for (int i = 0; i < 10 && next < PICTURES; i++)
                accounted += !submit(pool, next++);
            struct pollfd ready = {jpeg_pool_ready_fd(pool), POLLIN, 0};
            assert_int_equal(poll(&ready, 1, 60000), 1);
            for (struct jpeg_result result; jpeg_pool_take(pool, &result); accounted++) {
                const int index = consume(result);
                assert_true(index > newest);
                newest = index;
            }
        }
        assert_int_equal(next, PICTURES);
        assert_int_equal(accounted, PICTURES);
        jpeg_pool_destroy(pool);
    }
}

static void a_frame_that_needs_no_thread_can_be_taken_at_once(void **state)
{
    for (enum jpeg_use use = JPEG_LIVE; use <= JPEG_VIDEO; use++) {
        struct jpeg_pool *pool = jpeg_pool_create(use, 2, engine);
        struct jpeg_result result;
        ask_for_decoding(false);
        assert_true(submit(pool, BROKEN_PICTURE));
        assert_false(jpeg_pool_wants_more(pool));
        assert_true(jpeg_pool_take(pool, &result));
        assert_int_equal(result.fill, FILL_DONE);
        assert_int_equal(run(result.frame, false), -1);
        camsieve_frame_release(result.frame);
        jpeg_pool_destroy(pool);
    }
}

static void proof_is_given_even_where_the_engine_would_decode(void **state)
{
    struct jpeg_pool *pool = jpeg_pool_create(JPEG_LIVE, 2, engine);
    struct jpeg_result result;
    ask_for_decoding(false);
    jpeg_pool_submit(pool, files[BROKEN_PICTURE].data, files[BROKEN_PICTURE].size,
                     (struct jpeg_times){0}, true);
    assert_int_equal(poll(&(struct pollfd){jpeg_pool_ready_fd(pool), POLLIN, 0}, 1, 60000), 1);
    assert_true(jpeg_pool_take(pool, &result));
    assert_int_equal(result.fill, FILL_BROKEN);
    jpeg_pool_destroy(pool);
    ask_for_decoding(true);
}

/* As when the back end is switched while frames are on their way. */
static void frames_keep_their_order_whichever_way_each_goes(void **state)
{
    for (int threads = 1; threads <= 4; threads++) {
        struct jpeg_pool *pool = jpeg_pool_create(JPEG_VIDEO, threads, engine);
        struct jpeg_result result;
        for (int next = BROKEN_PICTURE + 1, expected = next; expected < PICTURES; expected++) {
            while (next < PICTURES && jpeg_pool_wants_more(pool)) {
                ask_for_decoding(next % 7 < 3);
                assert_true(submit(pool, next++));
            }
            assert_true(jpeg_pool_take(pool, &result));
            assert_int_equal(consume(result), expected);
        }
        jpeg_pool_destroy(pool);
    }
}

static void frames_that_were_never_taken_go_back_to_the_engine(void **state)
{
    struct jpeg_pool *pool = jpeg_pool_create(JPEG_VIDEO, 4, engine);
    for (int i = 0; jpeg_pool_wants_more(pool); i++)
        submit(pool, i);
    assert_int_equal(poll(&(struct pollfd){jpeg_pool_ready_fd(pool), POLLIN, 0}, 1, 60000), 1);
    jpeg_pool_destroy(pool);
    camsieve_frame *frames[POOL_FRAMES];
    acquire_all(frames);
    release_all(frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_video_gives_every_frame_in_order),
        cmocka_unit_test(without_a_free_frame_a_video_refuses_its_jpeg_and_a_camera_drops_it),
        cmocka_unit_test(each_live_jpeg_comes_back_in_order_or_is_counted_as_lost),
        cmocka_unit_test(a_frame_that_needs_no_thread_can_be_taken_at_once),
        cmocka_unit_test(proof_is_given_even_where_the_engine_would_decode),
        cmocka_unit_test(frames_keep_their_order_whichever_way_each_goes),
        cmocka_unit_test(frames_that_were_never_taken_go_back_to_the_engine),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
