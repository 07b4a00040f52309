/* The CPU back end runs consecutive passes strip by strip. check_job() holds that against the same
 * chain with every stage watched, where each stage makes its whole picture, and does so for several
 * numbers of threads, whose bands begin on different rows.
 */
#include "gpu/support/check.h"

#include <string.h>

static void check_last_stage(const test_suite *suite, rng *random, const char *chain, int width,
                             int height)
{
    test_job job = random_sized_job(random, chain, width, height);
    job.outputs[0] = (camsieve_output){CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    job.output_count = 1;
    check_job(suite, &job);
}

/* Tall enough that the rows which two bands share do not end a group. */
static void windows_of_every_kind(void **state)
{
    static const char *const chains[] = {
        "gamma=1.15,saturation=1.1,temperature=8,smooth=24",
        "sharpen,hue=40,median,erode=5,invert",        /* windows that add up */
        "sepia,gauss=7,vignette",                      /* a picture that grows, and skipped rows */
        "invert,scale=50:301,sharpen,scale=71:1500",   /* windows that jump, and that stand still */
        "emboss,crop=40:900:9:77,mirror,colormap",     /* rows that nothing reads */
        "temperature,pixelate=5,zoom=1.3,threshold",   /* runs that start below the top */
        "mirror,flip,sharpen,invert,box=5,gamma,grey", /* passes that cannot work in strips */
        "gamma,sharpen,mirror,median,mirror,gauss=1,dilate,invert,sharpen", /* several groups */
    };
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < 1 + scaled(LENGTH(chains) - 1); i++) {
        int width = rng_between(&random, 65, 70);
        check_last_stage(suite, &random, chains[i % LENGTH(chains)], width,
                         rng_between(&random, 1000, 1100));
    }
}

/* From lower than a window to several strips, with every remainder. */
static void every_height(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int height = 1; height <= 34; height++)
        if (height == 19 || rng_within_scale(&random))
            check_last_stage(suite, &random, "saturation=2,smooth=40:2,sharpen,zoom=1.5", 35,
                             height);
}

static void any_chain(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(30); i++) {
        frame_size size = {rng_between(&random, 1, 70), 0};
        size.height = rng_between(&random, 40, 120);
        chain_text chain = random_chain(&random, rng_between(&random, 2, 6), size);
        check_last_stage(suite, &random, chain.text, size.width, size.height);
    }
}

static size_t allocations_for(const char *chain)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    camsieve_engine *engine = cpu_engine(options);
    ref_image image = ref_image_new(64, 64, 3);
    memset(image.pixels, 0, ref_image_bytes(&image));
    ref_image result = filter_image(engine, chain, &image);
    size_t allocations = camsieve_engine_allocations(engine);
    ref_image_free(&result);
    ref_image_free(&image);
    camsieve_engine_destroy(engine);
    return allocations;
}

static void pictures_within_a_group_are_never_whole(void **state)
{
    (void)state;
    assert_int_equal(allocations_for("gamma,smooth,sharpen,scale=32"), allocations_for("gamma"));
    assert_int_equal(allocations_for("gamma,flip"), allocations_for("gamma") + 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SUITE(windows_of_every_kind, portable),
        IN_SUITE(windows_of_every_kind, avx2),
        IN_SUITE(every_height, portable),
        IN_SUITE(every_height, avx2),
        IN_SUITE(any_chain, portable),
        IN_SUITE(any_chain, avx2),
        cmocka_unit_test(pictures_within_a_group_are_never_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
