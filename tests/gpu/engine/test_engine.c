/* Engines: their options, their refusals, and changing their settings between runs. */
#include "gpu/support/check.h"

#include <pthread.h>
#include <string.h>

static void version_and_statuses_have_text(void **state)
{
    assert_string_equal(camsieve_version(), CAMSIEVE_VERSION);
    for (camsieve_status status = CAMSIEVE_OK; status <= CAMSIEVE_ERROR_DAMAGED; status++)
        assert_string_not_equal(camsieve_status_text(status), camsieve_status_text(status + 1));
    assert_non_null(camsieve_status_text(-1));
}

static void auto_takes_cuda_or_says_why_not(void **state)
{
    camsieve_engine *engine;
    assert_ok(camsieve_engine_create(NULL, &engine));
    const char *problem = camsieve_engine_cuda_problem(engine);
    assert_int_equal(camsieve_engine_backend(engine),
                     problem ? CAMSIEVE_BACKEND_CPU : CAMSIEVE_BACKEND_CUDA);
    assert_true(!problem || (problem[0] && !strchr(problem, '\n')));
    assert_true(camsieve_engine_threads(engine) >= 1);
    camsieve_engine_destroy(engine);
    camsieve_engine_destroy(NULL);
}

static void cuda_never_falls_back(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.backend = CAMSIEVE_BACKEND_CUDA;
    options.gpu = 999;
    camsieve_engine *engine;
    assert_int_equal(camsieve_engine_create(&options, &engine), CAMSIEVE_ERROR_NO_CUDA);

    engine = cpu_engine(DEFAULT_OPTIONS);
    assert_non_null(camsieve_engine_cuda_problem(engine));
    assert_int_equal(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CUDA),
                     CAMSIEVE_ERROR_NO_CUDA);
    assert_non_null(strstr(camsieve_last_error(), "cpu_only"));
    assert_int_equal(camsieve_engine_backend(engine), CAMSIEVE_BACKEND_CPU);
    assert_ok(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_AUTO));
    assert_int_equal(camsieve_engine_backend(engine), CAMSIEVE_BACKEND_CPU);
    camsieve_engine_destroy(engine);
}

static void bad_options_are_refused(void **state)
{
    static const camsieve_options cases[] = {
        {.size = 0},
        {.size = sizeof(camsieve_options), .backend = 99},
        {.size = sizeof(camsieve_options), .transfer = 99},
        {.size = sizeof(camsieve_options), .threads = -1},
        {.size = sizeof(camsieve_options), .max_frames = -1},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_engine *engine;
        assert_int_equal(camsieve_engine_create(&cases[i], &engine), CAMSIEVE_ERROR_ARGUMENT);
    }
}

static void bad_settings_are_refused(void **state)
{
    static const int blocks[][2] = {{0, 16}, {16, -1}, {33, 32}, {65536, 65536}};
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 3;
    camsieve_engine *engine = cpu_engine(options);
    assert_int_equal(camsieve_engine_threads(engine), 3);
    assert_int_equal(camsieve_engine_set_backend(engine, 99), CAMSIEVE_ERROR_ARGUMENT);
    assert_int_equal(camsieve_engine_set_transfer(engine, 99), CAMSIEVE_ERROR_ARGUMENT);
    assert_int_equal(camsieve_engine_set_isa(engine, 99), CAMSIEVE_ERROR_ARGUMENT);
    for (int i = 0; i < LENGTH(blocks); i++)
        assert_int_not_equal(camsieve_engine_set_kernel(engine, CAMSIEVE_KERNEL_TEXTBOOK,
                                                        blocks[i][0], blocks[i][1]),
                             CAMSIEVE_OK);
    camsieve_engine_destroy(engine);
}

static void an_engine_starts_with_the_best_instruction_set(void **state)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    camsieve_isa first = camsieve_engine_isa(engine);
    bool has_avx2 = camsieve_engine_set_isa(engine, CAMSIEVE_ISA_AVX2) == CAMSIEVE_OK;
    assert_int_equal(first, has_avx2 ? CAMSIEVE_ISA_AVX2 : CAMSIEVE_ISA_PORTABLE);
    assert_ok(camsieve_engine_set_isa(engine, CAMSIEVE_ISA_PORTABLE));
    assert_int_equal(camsieve_engine_isa(engine), CAMSIEVE_ISA_PORTABLE);
    camsieve_engine_destroy(engine);
}

static void bad_outputs_are_refused(void **state)
{
    static const camsieve_output bad[] = {
        {3, CAMSIEVE_FORMAT_AUTO}, {-2, CAMSIEVE_FORMAT_AUTO}, {1, CAMSIEVE_FORMAT_NV12}, {1, 99}};
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    camsieve_chain *chain = parse_chain("grey,sobel");
    camsieve_frame *input;
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_BGR, 4, 4, &input));
    camsieve_output outputs[MAX_OUTPUTS + 1] = {{0}};
    camsieve_frame *results[MAX_OUTPUTS + 1];

    assert_int_equal(camsieve_run(engine, chain, input, outputs, 0, results),
                     CAMSIEVE_ERROR_ARGUMENT);
    assert_int_not_equal(camsieve_run(engine, chain, input, outputs, MAX_OUTPUTS + 1, results),
                         CAMSIEVE_OK);
    for (int i = 0; i < LENGTH(bad); i++) {
        outputs[1] = bad[i];
        results[0] = results[1] = input;
        assert_int_equal(camsieve_run(engine, chain, input, outputs, 2, results),
                         CAMSIEVE_ERROR_ARGUMENT);
        assert_true(!results[0] && !results[1]);
    }
    assert_int_equal(camsieve_frame_set_colour(input, 99, CAMSIEVE_RANGE_FULL),
                     CAMSIEVE_ERROR_ARGUMENT);
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(engine);
}

static void *fail_to_parse(void *text)
{
    camsieve_chain *chain;
    camsieve_chain_parse(text, &chain, NULL);
    return NULL;
}

static void each_thread_has_its_own_last_error(void **state)
{
    char mine[] = "mine";
    char theirs[] = "theirs";
    fail_to_parse(mine);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_to_parse, theirs), 0);
    pthread_join(thread, NULL);
    assert_contains(camsieve_last_error(), "mine");
}

/* An engine may keep its plan from run to run, but only while nothing that shaped it changes. */
static void one_change_at_a_time(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    test_job job = random_job(&random, "grey,box=3,sobel");
    for (int i = 0; i < scaled(200); i++) {
        test_job other = random_job(&random, i / 7 % 2 ? "mirror,box=5,grey" : "grey,box=3,sobel");
        switch (i % 7) {
        case 0:
            job.picture.matrix = other.picture.matrix;
            break;
        case 1:
            job.picture.range = !job.picture.range;
            break;
        case 2:
            job.picture.format = other.picture.format;
            break;
        case 3:
            job.picture.width = other.picture.width;
            break;
        case 4:
            job.picture.height = other.picture.height;
            break;
        case 5:
            job.placement = other.placement;
            break;
        default:
            job.chain = other.chain;
            check_job(suite, &job);
            memcpy(job.outputs, other.outputs, sizeof job.outputs);
            job.output_count = other.output_count;
        }
        check_job(suite, &job);
    }
}

/* What the c, z and k keys do. */
static void one_engine_switches_between_all_variants(void **state)
{
    const test_suite *all = suite_open(state);
    rng random = rng_named(__func__);
    camsieve_engine *engine = all->engines[0];
    test_job job = random_job(&random, "grey,box=3,sobel");
    for (int i = 0; i < scaled(100); i++) {
        test_suite one = *all;
        one.variants = &all->variants[rng_between(&random, 0, all->count - 1)];
        one.count = 1;
        assert_ok(camsieve_engine_set_backend(engine, one.variants->backend));
        assert_ok(camsieve_engine_set_transfer(engine, one.variants->transfer));
        camsieve_engine_set_pageable(engine, one.variants->pageable);
        assert_int_equal(camsieve_engine_backend(engine), one.variants->backend);
        if (i % 8 == 7)
            job = random_job(&random, "grey,box=3,sobel");
        check_job(&one, &job);
    }
}

static void the_bus_limit_kernel_takes_any_job_on_pool_frames(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    assert_ok(camsieve_engine_set_kernel(engine, CAMSIEVE_KERNEL_BUS_LIMIT, 16, 16));
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(100); i++) {
        test_job job = random_short_job(&random, random_size(&random));
        camsieve_chain *chain = parse_chain(job.chain.text);
        test_picture picture = picture_draw(&job.picture);
        camsieve_frame *input = picture_place(&picture, engine, PLACE_POOL);
        camsieve_frame *results[MAX_OUTPUTS];
        assert_ok(camsieve_run(engine, chain, input, job.outputs, job.output_count, results));
        for (int k = 0; k < job.output_count; k++)
            camsieve_frame_release(results[k]);
        camsieve_frame_release(input);
        picture_free(&picture);
        camsieve_chain_release(chain);
    }
    camsieve_engine_destroy(engine);
}

static void a_gpu_describes_itself(void **state)
{
    camsieve_engine_destroy(gpu_engine(DEFAULT_OPTIONS));
    camsieve_gpu gpu = {.size = sizeof gpu};
    assert_ok(camsieve_gpu_describe(0, &gpu));
    assert_true(gpu.name[0] && gpu.can_map_host_memory);
    assert_true(gpu.compute_major >= 5 && gpu.clock_khz > 100000 && gpu.multiprocessors > 0);
    assert_int_equal(gpu.max_threads_per_block, CAMSIEVE_MAX_BLOCK_THREADS);
    assert_true(gpu.global_bytes > gpu.constant_bytes && gpu.shared_bytes_per_block > 0);
}

static void the_list_of_gpus_ends(void **state)
{
    camsieve_gpu gpu = {.size = sizeof gpu};
    assert_int_equal(camsieve_gpu_describe(999, &gpu), CAMSIEVE_ERROR_NO_CUDA);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_and_statuses_have_text),
        cmocka_unit_test(auto_takes_cuda_or_says_why_not),
        cmocka_unit_test(cuda_never_falls_back),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(an_engine_starts_with_the_best_instruction_set),
        cmocka_unit_test(bad_outputs_are_refused),
        cmocka_unit_test(each_thread_has_its_own_last_error),
        IN_EVERY_SUITE(one_change_at_a_time),
        IN_SUITE(one_engine_switches_between_all_variants, cuda),
        cmocka_unit_test(the_bus_limit_kernel_takes_any_job_on_pool_frames),
        cmocka_unit_test(a_gpu_describes_itself),
        cmocka_unit_test(the_list_of_gpus_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
