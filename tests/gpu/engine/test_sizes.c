/* Sizes at which loops, vectors, tiles and bands begin and end, on every variant. */
#include "gpu/support/check.h"

static void every_tiny_size(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int height = 1; height <= 9; height++)
        for (int width = 1; width <= 9; width++)
            for (int i = 0; i < scaled(6); i++)
                check_size(suite, &random, width, height);
}

static void every_width_up_to_a_few_vectors(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int width = 10; width <= 200; width++)
        for (int i = 0; i < scaled(2); i++)
            check_size(suite, &random, width, rng_between(&random, 3, 9));
}

static void every_height_up_to_a_few_bands(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int height = 10; height <= 140; height++)
        if (height == 10 || rng_within_scale(&random))
            check_size(suite, &random, rng_between(&random, 3, 70), height);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(every_tiny_size),
        IN_EVERY_SUITE(every_width_up_to_a_few_vectors),
        IN_EVERY_SUITE(every_height_up_to_a_few_bands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
