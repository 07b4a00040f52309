/* Wide, tall and camera-sized frames, on every variant. */
#include "gpu/support/check.h"

static void wide_frames(void **state)
{
    static const int units[] = {2048, 4096, 256, 512, 1024, 8192};
    static const int beyond[] = {1, -1, 0, 2, 16, 17};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(units) * LENGTH(beyond)); i++) {
        int width = units[i % LENGTH(units)] + beyond[i / LENGTH(units) % LENGTH(beyond)];
        check_size(suite, &random, width, rng_between(&random, 3, 11));
    }
    for (int i = 0; i < scaled(4); i++)
        check_size(suite, &random, CAMSIEVE_MAX_SIDE - i % 2, 3);
}

static void tall_frames(void **state)
{
    static const int sizes[][2] = {
        {3, CAMSIEVE_MAX_SIDE}, {1, 4099}, {16, 4097}, {35, 2049}, {4, CAMSIEVE_MAX_SIDE - 1}};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(sizes)); i++)
        check_size(suite, &random, sizes[i % LENGTH(sizes)][0], sizes[i % LENGTH(sizes)][1]);
}

/* Large enough for every thread to get a band of its own. ThreadSanitizer runs at a small scale,
 * and must still see a few. */
static void frames_shared_between_threads(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < 2 + scaled(6); i++) {
        int width = rng_between(&random, 300, 700);
        check_size(suite, &random, width, rng_between(&random, 200, 400));
    }
}

/* 1080 is no multiple of 16: a grid that is rounded down misses the last rows. */
static void camera_frames(void **state)
{
    static const picture_spec cameras[] = {
        {.format = CAMSIEVE_FORMAT_YUYV, .width = 640, .height = 360},
        {.format = CAMSIEVE_FORMAT_GREY,
         .width = 1920,
         .height = 1080,
         .range = CAMSIEVE_RANGE_FULL},
        {.format = CAMSIEVE_FORMAT_NV12, .width = 1280, .height = 720},
        {.format = CAMSIEVE_FORMAT_BGR, .width = 1366, .height = 768},
    };
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(cameras)); i++) {
        test_job job = random_job(&random, "grey,box=3,sobel");
        job.picture = cameras[i % LENGTH(cameras)];
        job.picture.pattern = PATTERN_GENTLE;
        job.picture.seed = rng_next(&random);
        job.placement = PLACE_POOL;
        job.block_width = job.block_height = 16;
        watch_stages(&job, i % 2 ? 1 << 3 : UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(wide_frames),
        IN_EVERY_SUITE(tall_frames),
        IN_EVERY_SUITE(frames_shared_between_threads),
        IN_EVERY_SUITE(camera_frames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
