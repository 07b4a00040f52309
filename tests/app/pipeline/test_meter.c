/* Percentiles and rates. */
#include "base/clock.h"
#include "pipeline/meter.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void percentiles_are_right_to_two_percent(void **state)
{
    struct histogram histogram = {0};
    assert_float_equal(histogram_percentile_ms(&histogram, 50), 0, 0);
    for (int ms = 1000; ms >= 1; ms--)
        histogram_add(&histogram, ms * NS_PER_MS);
    assert_float_equal(histogram_percentile_ms(&histogram, 50), 500, 10);
    assert_float_equal(histogram_percentile_ms(&histogram, 99), 990, 20);
}

static void durations_beyond_the_buckets_land_in_the_outermost(void **state)
{
    struct histogram histogram = {0};
    histogram_add(&histogram, -5);
    histogram_add(&histogram, INT64_MAX);
    assert_float_equal(histogram_percentile_ms(&histogram, 50), 0.001, 0.0001);
    assert_true(histogram_percentile_ms(&histogram, 99) > 3600e3);
}

static void rates_follow_the_last_second(void **state)
{
    struct recent recent = {0};
    int64_t now_ns = 0;
    assert_float_equal(recent_rate(&recent, now_ns), 0, 0);
    for (int i = 0; i < 500; i++)
        recent_add(&recent, now_ns += 4 * NS_PER_MS, NS_PER_MS);
    assert_float_equal(recent_rate(&recent, now_ns), 250, 0.01);
    for (int i = 0; i < 12; i++)
        recent_add(&recent, now_ns += 100 * NS_PER_MS, 3 * NS_PER_MS);
    assert_float_equal(recent_rate(&recent, now_ns), 10, 0.01);
    assert_float_equal(recent_mean_ms(&recent), 3, 0.001);
    assert_float_equal(recent_rate(&recent, now_ns + 5 * NS_PER_S), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(percentiles_are_right_to_two_percent),
        cmocka_unit_test(durations_beyond_the_buckets_land_in_the_outermost),
        cmocka_unit_test(rates_follow_the_last_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
