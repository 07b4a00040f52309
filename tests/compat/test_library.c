/* The libraries that get installed, on each back end. They hide their own copy of the CUDA runtime,
 * so the engine's tests do not show that kernels start from them. compat.mk links this file once
 * against each.
 */
#include "gpu/support/harness.h"

#include <string.h>

enum { WIDTH = 642, HEIGHT = 361, YUYV_ROW_BYTES = 2 * WIDTH, BGR_ROW_BYTES = 3 * WIDTH };

/* The fused kernel, then the general ones. */
static const char *const chains[] = {
    "grey,box=3,sobel", "box=31", "mirror,sepia", "gauss,median", "cartoon",
};

/* The same noise for every engine, from that engine's own pool. */
static camsieve_frame *noise(camsieve_engine *engine)
{
    rng random = rng_named("library");
    camsieve_frame *frame;
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_YUYV, WIDTH, HEIGHT, &frame));
    for (size_t y = 0; y < HEIGHT; y++) {
        uint8_t *row = camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
        for (int x = 0; x < YUYV_ROW_BYTES; x++)
            row[x] = (uint8_t)rng_next(&random);
    }
    return frame;
}

static camsieve_frame *filtered_noise(camsieve_engine *engine, const char *text)
{
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_BGR};
    camsieve_chain *chain = parse_chain(text);
    camsieve_frame *input = noise(engine), *result;
    assert_ok(camsieve_run(engine, chain, input, &output, 1, &result));
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    return result;
}

static void assert_matches_one_thread(camsieve_engine *engine)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    camsieve_engine *plain = cpu_engine(options);
    for (int i = 0; i < LENGTH(chains); i++) {
        camsieve_frame *want = filtered_noise(plain, chains[i]);
        camsieve_frame *got = filtered_noise(engine, chains[i]);
        for (size_t y = 0; y < HEIGHT; y++)
            if (memcmp(camsieve_frame_plane(got, 0) + y * camsieve_frame_stride(got, 0),
                       camsieve_frame_plane(want, 0) + y * camsieve_frame_stride(want, 0),
                       BGR_ROW_BYTES) != 0)
                fail_test("'%s' differs in row %zu", chains[i], y);
        camsieve_frame_release(got);
        camsieve_frame_release(want);
    }
    camsieve_engine_destroy(plain);
}

static void threads_give_the_same_bytes(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 3;
    camsieve_engine *engine = cpu_engine(options);
    assert_matches_one_thread(engine);
    camsieve_engine_destroy(engine);
}

static void cuda_gives_the_same_bytes_by_either_transfer(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.backend = CAMSIEVE_BACKEND_CUDA;
    camsieve_engine *engine = gpu_engine(options);
    assert_matches_one_thread(engine);
    assert_ok(camsieve_engine_set_transfer(engine, CAMSIEVE_TRANSFER_COPY));
    assert_matches_one_thread(engine);
    assert_int_equal(camsieve_engine_backend(engine), CAMSIEVE_BACKEND_CUDA);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_give_the_same_bytes),
        cmocka_unit_test(cuda_gives_the_same_bytes_by_either_transfer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
