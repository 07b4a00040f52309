/* Chains of any filters, with any stages watched, on every variant. */
#include "gpu/support/check.h"

static void short_chains(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(500); i++) {
        test_job job = random_short_job(&random, random_size(&random));
        check_job(suite, &job);
    }
}

static void long_chains(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(30); i++) {
        int length = i % 5 == 0 ? CAMSIEVE_MAX_STAGES : rng_between(&random, 5, 12);
        test_job job = random_chain_job(&random, length);
        if (i % 2 == 0)
            watch_stages(&job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        check_job(suite, &job);
    }
}

static const char *const point_filters[] = {
    "grey",  "brightness", "contrast",  "gamma",    "saturation", "hue", "temperature", "invert",
    "sepia", "posterize",  "threshold", "colormap", "vignette",   "lut", "chromakey"};

static chain_text random_point_chain(rng *random, int length, frame_size size)
{
    chain_text chain = {""};
    for (int i = 0; i < length; i++)
        append_stage(random, filter_named(rng_pick(random, point_filters)), ANYWHERE, &size,
                     &chain);
    return chain;
}

/* Only the result is watched, so all that can be folded is. */
static void folded_point_stages(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(200); i++) {
        int length = i % 25 == 0 ? CAMSIEVE_MAX_STAGES : rng_between(&random, 2, 9);
        frame_size size = {rng_between(&random, 1, 150), rng_between(&random, 1, 12)};
        chain_text chain = random_point_chain(&random, length, size);
        test_job job = random_sized_job(&random, chain.text, size.width, size.height);
        watch_stages(&job, UINT64_C(1) << length,
                     rng_between(&random, CAMSIEVE_FORMAT_AUTO, CAMSIEVE_FORMAT_BGR));
        check_job(suite, &job);
    }
}

static void assert_passes(camsieve_engine *engine, const char *chain, int channels, int passes)
{
    ref_image image = ref_image_new(8, 8, channels);
    ref_image result = filter_image(engine, chain, &image);
    if (camsieve_engine_passes(engine) != passes)
        fail_test("%s on %d channels takes %d passes, not %d", chain, channels,
                  camsieve_engine_passes(engine), passes);
    ref_image_free(&result);
    ref_image_free(&image);
}

static void adjacent_point_stages_take_one_pass(void **state)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    for (int i = 0; i < 2 * LENGTH(point_filters) * LENGTH(point_filters); i++) {
        int pair = i / 2;
        frame_size size = {8, 8};
        chain_text chain = {""};
        append_stage(&random, filter_named(point_filters[pair / LENGTH(point_filters)]), ANYWHERE,
                     &size, &chain);
        append_stage(&random, filter_named(point_filters[pair % LENGTH(point_filters)]), ANYWHERE,
                     &size, &chain);
        append_text(&chain, ",invert"); /* so that there is always something to do */
        assert_passes(engine, chain.text, i % 2 ? 1 : 3, 1);
    }

    chain_text curves = {"gamma"};
    for (int i = 1; i < CAMSIEVE_MAX_STAGES; i++)
        append_text(&curves, i % 2 ? ",temperature" : ",contrast");
    assert_passes(engine, curves.text, 3, 1);
    assert_passes(engine, "chromakey,gamma,contrast,saturation,temperature,hue,vignette", 3, 1);
    assert_passes(engine, "gamma,hue,median,sepia,vignette", 3, 3);
    assert_passes(engine, "grey,box=3,sobel", 3, 1);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(short_chains),
        IN_EVERY_SUITE(long_chains),
        IN_EVERY_SUITE(folded_point_stages),
        cmocka_unit_test(adjacent_point_stages_take_one_pass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
