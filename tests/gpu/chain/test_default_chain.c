/* Box, Sobel and the default chain, which have the most code of their own, on every variant. */
#include "gpu/support/check.h"

#include <stdio.h>

static void check_every_subset_of_stages(test_suite *suite, rng *random, camsieve_format input,
                                         camsieve_format output)
{
    for (uint64_t stages = 1; stages < 16; stages++) {
        if (stages > 1 && !rng_within_scale(random))
            continue;
        test_job job = random_job(random, "grey,box=3,sobel");
        job.picture.format = input;
        watch_stages(&job, stages, output);
        check_job(suite, &job);
    }
}

static void every_subset_of_the_default_chain(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (camsieve_format input = FIRST_FORMAT; input <= LAST_FORMAT; input++) {
        check_every_subset_of_stages(suite, &random, input, CAMSIEVE_FORMAT_AUTO);
        check_every_subset_of_stages(suite, &random, input, CAMSIEVE_FORMAT_GREY);
        check_every_subset_of_stages(suite, &random, input, CAMSIEVE_FORMAT_BGR);
    }
}

static void every_format_in_every_kind_of_memory(void **state)
{
    static const char *const chains[] = {"none", "grey,box=3,sobel", "box=5", "mirror"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        for (placement where = 0; where < PLACEMENT_COUNT; where++) {
            for (int i = 0; i < LENGTH(chains); i++) {
                test_job job = random_job(&random, chains[i]);
                job.picture.format = format;
                job.placement = where;
                watch_stages(&job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
                check_job(suite, &job);
            }
        }
    }
}

/* The frame is a little longer than the window one way, so every divisor at its ends turns up. */
static void boxes_of_every_width_and_height(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int side = 255; side >= 1; side--) {
        if (side < 255 && !rng_within_scale(&random))
            continue;
        int other = rng_between(&random, 1, 7);
        int along = side + rng_between(&random, 0, 40);
        int across = rng_between(&random, 1, 12);
        char chain[64];
        snprintf(chain, sizeof chain, "box=%d:%d", side, other);
        test_job wide = random_sized_job(&random, chain, along, across);
        watch_stages(&wide, 1 << 1, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &wide);

        snprintf(chain, sizeof chain, "grey,box=%d:%d,sobel", other, side);
        test_job tall = random_sized_job(&random, chain, across, along);
        watch_stages(&tall, 1 << 2 | 1 << 3, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &tall);
    }
}

/* Sums outgrow 16 bits at a window of 17 by 17, and reach 255^3. */
static void whole_windows_of_large_boxes(void **state)
{
    static const int sides[] = {255, 17, 15, 19, 31, 63, 127, 181};
    static const pattern patterns[] = {PATTERN_WHITE, PATTERN_NEARLY_FLAT};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(sides) * LENGTH(patterns)); i++) {
        int side = sides[i / LENGTH(patterns) % LENGTH(sides)];
        char chain[64];
        snprintf(chain, sizeof chain, "box=%d", side);
        test_job job = random_sized_job(&random, chain, side + 9, side + 4);
        job.picture.format = side < 100 && i % 4 < 2 ? CAMSIEVE_FORMAT_BGR : CAMSIEVE_FORMAT_GREY;
        job.picture.range = CAMSIEVE_RANGE_FULL;
        job.picture.pattern = patterns[i % LENGTH(patterns)];
        watch_stages(&job, 1 << 1, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &job);
    }
}

/* An inexact square root is wrong for only a few gradients, so this takes millions of them. */
static void sobel_below_saturation(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(24); i++) {
        test_job job = random_sized_job(&random, i % 4 ? "sobel" : "box=3,sobel", 512, 160);
        job.picture.format = CAMSIEVE_FORMAT_GREY;
        job.picture.range = CAMSIEVE_RANGE_FULL;
        job.picture.pattern = PATTERN_GENTLE;
        watch_stages(&job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &job);
    }
}

static void every_launch_shape_tried_while_tuning(void **state)
{
    static const int sizes[][2] = {{640, 480}, {1283, 131}, {1920, 270}, {96, 1081}};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(18); i++) {
        const int *size = sizes[i % LENGTH(sizes)];
        test_job job = random_sized_job(&random, "grey,box=3,sobel", size[0], size[1]);
        job.picture.format = FIRST_FORMAT + i % (LAST_FORMAT - FIRST_FORMAT + 1);
        job.placement = i % 5 == 4 ? PLACE_PINNED_RAGGED : PLACE_POOL;
        job.until_tuned = true;
        watch_stages(&job, i % 2 ? UINT64_MAX : 1 << 3, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(every_subset_of_the_default_chain),
        IN_EVERY_SUITE(every_format_in_every_kind_of_memory),
        IN_EVERY_SUITE(boxes_of_every_width_and_height),
        IN_EVERY_SUITE(whole_windows_of_large_boxes),
        IN_EVERY_SUITE(sobel_below_saturation),
        IN_SUITE(every_launch_shape_tried_while_tuning, cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
