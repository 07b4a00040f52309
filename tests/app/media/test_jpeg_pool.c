/* The pool of JPEG threads: a file loses nothing and keeps its order, and a camera counts every
 * picture that gives way to a newer one.
 */
#include "app/support/outputs.h"
#include "media/jpeg_pool.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

enum { SIDE = 256, PICTURES = 120, BROKEN_PICTURE = 7, POOL_FRAMES = 8 };

static camsieve_engine *engine;

/* Picture N is grey of value N. */
static struct file {
    uint8_t data[4096];
    unsigned long size;
} files[PICTURES];

static void encode(struct file *file, int value)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *data = file->data, row[SIDE];
    file->size = sizeof file->data;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &file->size);
    jpeg.image_width = jpeg.image_height = SIDE;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg.input_components = 1;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    memset(row, value, sizeof row);
    while (jpeg.next_scanline < SIDE)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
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
    return camsieve_engine_create(&options, &engine) != CAMSIEVE_OK;
}

static int tear_down(void **state)
{
    camsieve_engine_destroy(engine);
    return 0;
}

static bool submit(struct jpeg_pool *pool, int index)
{
    return jpeg_pool_submit(pool, files[index].data, files[index].size,
                            (struct jpeg_times){.timestamp = index});
}

/* Check that the result is the picture that its time names, and return which that is. */
static int consume(struct jpeg_result result)
{
    const int index = (int)result.times.timestamp;
    assert_int_equal(result.fill, index == BROKEN_PICTURE ? FILL_BROKEN : FILL_DONE);
    if (index == BROKEN_PICTURE)
        assert_null(result.frame);
    else
        assert_int_equal(*camsieve_frame_plane(result.frame, 0), index);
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
        struct jpeg_pool *pool = jpeg_pool_create(JPEG_VIDEO, threads, engine, false);
        struct jpeg_result result;
        for (int next = 0, expected = 0; expected < PICTURES; expected++) {
            while (next < PICTURES && !jpeg_pool_is_full(pool))
                assert_true(submit(pool, next++));
            assert_true(jpeg_pool_take(pool, &result));
            assert_int_equal(consume(result), expected);
        }
        assert_false(jpeg_pool_take(pool, &result));
        jpeg_pool_destroy(pool);
    }
}

static void without_a_free_frame_a_video_keeps_its_jpeg_and_a_camera_drops_it(void **state)
{
    struct jpeg_pool *video = jpeg_pool_create(JPEG_VIDEO, 2, engine, false);
    struct jpeg_pool *live = jpeg_pool_create(JPEG_LIVE, 2, engine, false);
    camsieve_frame *frames[POOL_FRAMES];
    struct jpeg_result result;
    acquire_all(frames);
    submit(video, 30);
    submit(live, 40);
    assert_true(jpeg_pool_take(video, &result));
    assert_int_equal(result.fill, FILL_POOL_EMPTY);
    AWAIT(jpeg_pool_take(live, &result));
    assert_int_equal(result.fill, FILL_POOL_EMPTY);
    release_all(frames);

    assert_true(jpeg_pool_take(video, &result));
    assert_int_equal(consume(result), 30);
    assert_false(jpeg_pool_take(live, &result));
    jpeg_pool_destroy(video);
    jpeg_pool_destroy(live);
}

static void each_live_jpeg_comes_back_in_order_or_is_counted_as_lost(void **state)
{
    for (int threads = 1; threads <= 4; threads++) {
        struct jpeg_pool *pool = jpeg_pool_create(JPEG_LIVE, threads, engine, false);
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

static void a_still_picture_is_salvaged(void **state)
{
    struct jpeg_pool *pool = jpeg_pool_create(JPEG_STILL, 1, engine, false);
    struct jpeg_result result;
    submit(pool, BROKEN_PICTURE);
    assert_true(jpeg_pool_take(pool, &result));
    assert_int_equal(result.fill, FILL_BROKEN);
    assert_int_equal(*camsieve_frame_plane(result.frame, 0), BROKEN_PICTURE);
    camsieve_frame_release(result.frame);
    jpeg_pool_destroy(pool);
}

static void frames_that_were_never_taken_go_back_to_the_engine(void **state)
{
    struct jpeg_pool *pool = jpeg_pool_create(JPEG_VIDEO, 4, engine, false);
    for (int i = 0; !jpeg_pool_is_full(pool); i++)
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
        cmocka_unit_test(without_a_free_frame_a_video_keeps_its_jpeg_and_a_camera_drops_it),
        cmocka_unit_test(each_live_jpeg_comes_back_in_order_or_is_counted_as_lost),
        cmocka_unit_test(a_still_picture_is_salvaged),
        cmocka_unit_test(frames_that_were_never_taken_go_back_to_the_engine),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
