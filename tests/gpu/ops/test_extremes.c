/* The pictures and arguments that strain a filter's arithmetic most, on every variant. */
#include "gpu/support/check.h"

#include <stdio.h>

/* A wide Gaussian is only approximated, and these patterns show an approximation's faults best. */
static void gauss_on_lines_steps_and_combs(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(240); i++) {
        double sigma = rng_between(&random, 100, i % 4 ? 12000 : 32000) / 1000.0;
        char chain[32];
        snprintf(chain, sizeof chain, "gauss=%g", sigma);
        frame_size size = {rng_between(&random, 1, 8 + (int)(6 * sigma)),
                           rng_between(&random, 1, 8 + (int)(4 * sigma))};
        test_job job = plain_job(&random, chain, size, false, PATTERN_BORDER + i % 3);
        check_job(suite, &job);
    }
}

/* Vector code keeps smooth's differences and weights in bytes, and rounds in its own way. Flat
 * pictures give the largest weights, extremes the largest differences, and small limits many
 * halves. */
static void smooth_at_every_radius(void **state)
{
    static const pattern patterns[] = {PATTERN_NEARLY_FLAT, PATTERN_EXTREMES, PATTERN_GENTLE,
                                       PATTERN_STEP};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(12 * 2 * LENGTH(patterns)); i++) {
        char chain[32];
        int limit = i / 12 % 2 ? rng_between(&random, 1, 20) : 72;
        snprintf(chain, sizeof chain, "smooth=%d:%d", limit, 1 + i % 12);
        test_job job = plain_job(&random, chain, (frame_size){67, 26}, rng_one_in(&random, 2),
                                 patterns[i / 24 % LENGTH(patterns)]);
        check_job(suite, &job);
    }
}

/* Vector code reaches runs of up to four taps only if they start close together. */
static void scaling_by_ratios_up_to_five(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(41); i++) {
        int eighths = 1 + (i + 31) % 41;
        test_job job = plain_job(&random, "scale=40:8", (frame_size){5 * eighths, eighths}, i % 3,
                                 i % 2 ? PATTERN_WHITE : PATTERN_EXTREMES);
        check_job(suite, &job);
    }
}

/* Vector code takes long runs eight taps at a time along rows, and in pairs down columns. */
static void scaling_by_ratios_up_to_twenty(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(2 * 33); i++) {
        int halves = 8 + i / 2;
        test_job job = plain_job(&random, "scale=19:10", (frame_size){19 * halves / 2, 5 * halves},
                                 i % 2, i % 3 ? PATTERN_EXTREMES : PATTERN_WHITE);
        check_job(suite, &job);
    }
}

/* Halving has loops of its own, which runs of two taps must not take unless they all halve. */
static void halving_and_nearly_so(void **state)
{
    static const char *const chains[] = {"scale=67:12", "scale=67:31", "scale=100:12",
                                         "scale=68:13", "pixelate=2",  "mosaic=12"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < 4 * LENGTH(chains); i++) {
        int odd = i / 2 % 2;
        test_job job = plain_job(&random, chains[i / 4], (frame_size){134 - odd, 24 - odd}, i % 2,
                                 PATTERN_EXTREMES);
        check_job(suite, &job);
    }
}

/* Weights are coarsest, and sums largest, where one pixel stands for thousands. */
static void geometry_at_the_limits(void **state)
{
    static const struct {
        const char *chain;
        frame_size size;
    } cases[] = {
        {"scale=1:1", {CAMSIEVE_MAX_SIDE, 2}},
        {"scale=1:1", {2, CAMSIEVE_MAX_SIDE}},
        {"scale=16384:2", {3, 1}},
        {"scale=2:16384", {1, 3}},
        {"scale=7:3", {5003, 2}},
        {"scale=3:7", {2, 5003}},
        {"scale=1", {700, 300}},
        {"scale=2999:1", {3000, 2}},
        {"scale=3001:1", {3000, 2}},
        {"zoom=1.001:100:0", {4001, 2}},
        {"zoom=15.999:33:67", {2, 4001}},
        {"crop=1:1:16383:0", {CAMSIEVE_MAX_SIDE, 1}},
        {"crop=1:16384", {2, CAMSIEVE_MAX_SIDE}},
        {"rotate=270", {CAMSIEVE_MAX_SIDE, 2}},
        {"vignette=100", {CAMSIEVE_MAX_SIDE, 2}},
        {"vignette=100", {2, CAMSIEVE_MAX_SIDE}},
        {"pixelate=256", {259, 257}},
        {"pixelate=251", {259, 257}},
    };
    static const pattern patterns[] = {PATTERN_STEP, PATTERN_WHITE, PATTERN_COMB};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < LENGTH(cases); i++) {
        for (int k = 0; k < scaled(LENGTH(patterns)); k++) {
            test_job job = plain_job(&random, cases[i].chain, cases[i].size, k == 2,
                                     patterns[k % LENGTH(patterns)]);
            check_job(suite, &job);
        }
    }
}

static void chromakey_with_anything_behind(void **state)
{
    static const char *const chains[] = {
        "chromakey=green:80:10:100:bgr-64x48",  "chromakey=green:0:95:0:white",
        "chromakey=blue:99:0:0:grey-200x10",    "chromakey=00b140:50:100:50:bgr-3x500",
        "chromakey=red:0:0:100:white",          "chromakey=magenta:60:1:100:123456",
        "chromakey=6a8c6a:70:20:100:bgr-96x64",
    };
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    offer_pictures();
    for (int i = 0; i < LENGTH(chains); i++) {
        test_job job = plain_job(&random, chains[i], (frame_size){96, 64}, true, PATTERN_EXTREMES);
        check_job(suite, &job);
    }
}

static void chromakey_with_a_huge_picture_behind(void **state)
{
    static const char *const chains[] = {"chromakey=green:99:0:0:bgr-16384x24",
                                         "chromakey=green:99:0:0:grey-3x16384",
                                         "chromakey=green:99:0:0:grey-2000x1500"};
    test_suite one = *suite_open(state);
    one.count = 1;
    rng random = rng_named(__func__);
    offer_pictures();
    for (int i = 0; i < scaled(LENGTH(chains)); i++) {
        test_job job = plain_job(&random, chains[i % LENGTH(chains)], (frame_size){31, 7}, true,
                                 PATTERN_EXTREMES);
        check_job(&one, &job);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(gauss_on_lines_steps_and_combs),
        IN_EVERY_SUITE(smooth_at_every_radius),
        IN_EVERY_SUITE(scaling_by_ratios_up_to_five),
        IN_EVERY_SUITE(scaling_by_ratios_up_to_twenty),
        IN_EVERY_SUITE(halving_and_nearly_so),
        IN_EVERY_SUITE(geometry_at_the_limits),
        IN_EVERY_SUITE(chromakey_with_anything_behind),
        IN_SUITE(chromakey_with_a_huge_picture_behind, portable),
        IN_SUITE(chromakey_with_a_huge_picture_behind, cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
