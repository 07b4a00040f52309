/* Each filter by itself against the reference, on every variant. */
#include "gpu/support/check.h"

static void check_filter(test_suite *suite, rng *random, const camsieve_filter *filter,
                         extent where, frame_size size, bool colour)
{
    chain_text chain = {""};
    frame_size result = size;
    append_stage(random, filter, where, &result, &chain);
    pattern drawn = rng_between(random, PATTERN_NOISE, PATTERN_COMB);
    test_job job = plain_job(random, chain.text, size, colour, drawn);
    check_job(suite, &job);
}

static void every_filter_at_both_ends_of_its_ranges(void **state)
{
    static const frame_size sizes[] = {{67, 35}, {1, 1}, {1, 9}, {9, 1}, {2, 2}};
    test_suite *suite = suite_open(state);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        if (filter_finds_people(filter))
            continue;
        rng random = rng_named(filter->name);
        for (int i = 0; i < 4 * scaled(LENGTH(sizes)); i++)
            check_filter(suite, &random, filter, i % 2 ? AT_HIGHEST : AT_LOWEST,
                         sizes[i / 4 % LENGTH(sizes)], i / 2 % 2);
    }
}

static void every_filter_with_any_arguments(void **state)
{
    test_suite *suite = suite_open(state);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        if (filter_finds_people(filter))
            continue;
        rng random = rng_named(filter->name);
        for (int i = 0; i < scaled(20); i++)
            check_filter(suite, &random, filter, ANYWHERE, random_size(&random), i % 2 == 0);
    }
}

/* Large enough to be cut into bands, whose seams must not show. */
static void every_filter_shared_between_threads(void **state)
{
    test_suite *suite = suite_open(state);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        if (filter_finds_people(filter))
            continue;
        rng random = rng_named(filter->name);
        frame_size size = {rng_between(&random, 260, 300), rng_between(&random, 250, 280)};
        check_filter(suite, &random, filter, ANYWHERE, size, rng_one_in(&random, 2));
    }
}

/* They are slow, so they get few cases here. test_sequences.c shows them people. */
static void every_filter_that_finds_people(void **state)
{
    need_model();
    test_suite *suite = suite_open(state);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        if (!filter_finds_people(filter))
            continue;
        rng random = rng_named(filter->name);
        for (int i = 0; i < scaled(2); i++)
            check_filter(suite, &random, filter, i % 2 ? AT_LOWEST : AT_HIGHEST,
                         random_size(&random), i % 2 == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(every_filter_at_both_ends_of_its_ranges),
        IN_EVERY_SUITE(every_filter_with_any_arguments),
        IN_EVERY_SUITE(every_filter_shared_between_threads),
        IN_EVERY_SUITE(every_filter_that_finds_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
