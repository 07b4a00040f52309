/* The conversions between colour, YUV and grey, on every variant. */
#include "gpu/support/check.h"

enum { SLICE_SIDE = 512, SLICE_PIXELS = SLICE_SIDE * SLICE_SIDE };

/* One of the pictures that together hold each of the 2^24 triples once. */
static test_job slice_of_all_colours(rng *random, const char *chain, camsieve_format format,
                                     int slice)
{
    test_job job = random_sized_job(random, chain, SLICE_SIDE, SLICE_SIDE);
    job.picture.format = format;
    job.picture.pattern = PATTERN_COUNTING;
    job.picture.seed = (uint64_t)slice * SLICE_PIXELS;
    job.outputs[0] = (camsieve_output){CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    job.output_count = 1;
    return job;
}

static void grey_of_all_colours(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int slice = 0; slice < scaled((1 << 24) / SLICE_PIXELS); slice++) {
        test_job job = slice_of_all_colours(&random, "grey", CAMSIEVE_FORMAT_BGR, slice);
        check_job(suite, &job);
    }
}

static void colour_by_every_matrix_and_range(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < 2 * (LAST_MATRIX + 1); i++) {
        test_job job = slice_of_all_colours(&random, "none", CAMSIEVE_FORMAT_YUV444, i);
        job.picture.height = scaled(SLICE_SIDE);
        job.picture.matrix = i / 2;
        job.picture.range = i % 2;
        check_job(suite, &job);
    }
}

static void every_format_with_every_matrix_and_range(void **state)
{
    static const char *const chains[] = {"grey", "sobel", "mirror,grey", "box=3,sobel"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        for (int i = 0; i < 2 * (LAST_MATRIX + 1); i++) {
            test_job job = random_job(&random, rng_pick(&random, chains));
            job.picture.format = format;
            job.picture.matrix = i / 2;
            job.picture.range = i % 2;
            job.picture.pattern = PATTERN_EDGE_VALUES;
            watch_stages(&job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
            check_job(suite, &job);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(grey_of_all_colours),
        IN_EVERY_SUITE(colour_by_every_matrix_and_range),
        IN_EVERY_SUITE(every_format_with_every_matrix_and_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
