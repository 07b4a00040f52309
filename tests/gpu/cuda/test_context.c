/* Giving up CUDA and starting it again, as the driver itself sees it. */
#include "gpu/support/harness.h"

#include <dlfcn.h>
#include <string.h>

static bool has_context(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    assert_non_null(driver);
    int (*get_state)(int device, unsigned *flags, int *is_active);
    *(void **)&get_state = dlsym(driver, "cuDevicePrimaryCtxGetState");
    unsigned flags;
    int is_active = 0;
    assert_int_equal(get_state(0, &flags, &is_active), 0);
    dlclose(driver);
    return is_active;
}

/* The result of inverting a plain frame, after a check of its last pixel. */
static camsieve_frame *invert(camsieve_engine *engine, int level)
{
    enum { SIDE = 200 };
    camsieve_chain *chain = parse_chain("invert,box=5");
    camsieve_frame *input, *result;
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, SIDE, SIDE, &input));
    memset(camsieve_frame_plane(input, 0), level, camsieve_frame_stride(input, 0) * SIDE);
    const camsieve_output last = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_GREY};
    assert_ok(camsieve_run(engine, chain, input, &last, 1, &result));
    size_t corner = camsieve_frame_stride(result, 0) * (SIDE - 1) + SIDE - 1;
    assert_int_equal(camsieve_frame_plane(result, 0)[corner], 255 - level);
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    return result;
}

static void the_context_ends_with_the_last_pinned_frame_and_comes_back(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    for (int round = 1; round <= 3; round++) {
        assert_ok(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CUDA));
        camsieve_frame *pinned = invert(engine, round);
        assert_false(camsieve_engine_stop_cuda(engine, "it sleeps"));
        assert_true(has_context());
        assert_int_equal(*camsieve_frame_plane(pinned, 0), 255 - round);
        camsieve_frame_release(pinned);
        assert_true(camsieve_engine_stop_cuda(engine, "it sleeps"));

        assert_string_equal(camsieve_engine_cuda_problem(engine), "it sleeps");
        camsieve_frame_release(invert(engine, 100));
        assert_false(has_context());
        assert_ok(camsieve_engine_restart_cuda(engine));
        assert_true(has_context());
    }
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_ends_with_the_last_pinned_frame_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
