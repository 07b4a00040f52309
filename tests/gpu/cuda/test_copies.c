/* Zero-copy means no copies: every function of the cudaMemcpy family is wrapped at link time
 * (see gpu.mk), and its calls are counted. */
#include "camsieve_jpeg.h"
#include "gpu/support/target_job.h"

#include <stdlib.h>
#include <string.h>

static int copies;

/* The family takes only integers and pointers, at most nine. So one signature forwards them all,
 * on x86-64 and AArch64, under either toolkit and without its headers. A function that this build
 * lacks is never called, and its weak name stays null. */
#define PARAMETERS                                                                                 \
    size_t a, size_t b, size_t c, size_t d, size_t e, size_t f, size_t g, size_t h, size_t i
#define COUNT_CALLS(function)                                                                      \
    int __real_##function(PARAMETERS) __attribute__((weak));                                       \
    int __wrap_##function(PARAMETERS);                                                             \
    __attribute__((no_sanitize_address)) int __wrap_##function(PARAMETERS)                         \
    {                                                                                              \
        copies++;                                                                                  \
        return __real_##function(a, b, c, d, e, f, g, h, i);                                       \
    }

/* Each has a twin for per-thread default streams. */
#define COUNT_BLOCKING(function) COUNT_CALLS(function) COUNT_CALLS(function##_ptds)
#define COUNT_QUEUED(function) COUNT_CALLS(function) COUNT_CALLS(function##_ptsz)

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
COUNT_BLOCKING(cudaMemcpy)
COUNT_BLOCKING(cudaMemcpy2D)
COUNT_BLOCKING(cudaMemcpy2DArrayToArray)
COUNT_BLOCKING(cudaMemcpy2DFromArray)
COUNT_BLOCKING(cudaMemcpy2DToArray)
COUNT_BLOCKING(cudaMemcpy3D)
COUNT_BLOCKING(cudaMemcpy3DPeer)
COUNT_BLOCKING(cudaMemcpyArrayToArray)
COUNT_BLOCKING(cudaMemcpyFromArray)
COUNT_BLOCKING(cudaMemcpyFromSymbol)
COUNT_BLOCKING(cudaMemcpyPeer)
COUNT_BLOCKING(cudaMemcpyToArray)
COUNT_BLOCKING(cudaMemcpyToSymbol)
COUNT_QUEUED(cudaMemcpy2DAsync)
COUNT_QUEUED(cudaMemcpy2DFromArrayAsync)
COUNT_QUEUED(cudaMemcpy2DToArrayAsync)
COUNT_QUEUED(cudaMemcpy3DAsync)
COUNT_QUEUED(cudaMemcpy3DBatchAsync)
COUNT_QUEUED(cudaMemcpy3DPeerAsync)
COUNT_QUEUED(cudaMemcpyAsync)
COUNT_QUEUED(cudaMemcpyBatchAsync)
COUNT_QUEUED(cudaMemcpyFromArrayAsync)
COUNT_QUEUED(cudaMemcpyFromSymbolAsync)
COUNT_QUEUED(cudaMemcpyPeerAsync)
COUNT_QUEUED(cudaMemcpyToArrayAsync)
COUNT_QUEUED(cudaMemcpyToSymbolAsync)
/* NOLINTEND(bugprone-reserved-identifier) */

static int copies_in_run(camsieve_engine *engine, camsieve_chain *chain, const test_job *job)
{
    int before = copies;
    test_picture picture = picture_draw(&job->picture);
    camsieve_frame *input = picture_place(&picture, engine, job->placement);
    camsieve_frame *results[MAX_OUTPUTS];
    assert_ok(camsieve_run(engine, chain, input, job->outputs, job->output_count, results));
    for (int i = 0; i < job->output_count; i++)
        camsieve_frame_release(results[i]);
    camsieve_frame_release(input);
    picture_free(&picture);
    return copies - before;
}

/* An overlay is two pictures, and the model is its layers and its weights. */
static int most_assets(const camsieve_chain *chain)
{
    int count = chain_finds_people(chain) ? 2 : 0;
    for (int stage = 1; stage <= camsieve_chain_length(chain); stage++) {
        const char *name = camsieve_chain_stage_filter(chain, stage)->name;
        count +=
            !strcmp(name, "chromakey") + !strcmp(name, "backdrop") + 2 * !strcmp(name, "overlay");
    }
    return count;
}

/* The copies for each frame. The first run also copies the plan's tables, and its assets. */
static int copies_made_by(camsieve_engine *engine, const test_job *job)
{
    camsieve_chain *chain = parse_chain(job->chain.text);
    int at_first = copies_in_run(engine, chain, job);
    int later = copies_in_run(engine, chain, job);
    assert_in_range(at_first, later, later + 1 + most_assets(chain));
    camsieve_chain_release(chain);
    return later;
}

static void zero_copy_copies_nothing(void **state)
{
    static const placement pinned[] = {PLACE_POOL, PLACE_PINNED_ALIGNED, PLACE_PINNED_RAGGED};
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(300); i++) {
        test_job job = i % 8 ? random_short_job(&random, random_size(&random))
                             : random_chain_job(&random, rng_between(&random, 5, 12));
        job.placement = rng_pick(&random, pinned);
        camsieve_kernel kernel = i % 4 == 3 ? CAMSIEVE_KERNEL_TEXTBOOK : CAMSIEVE_KERNEL_FAST;
        assert_ok(camsieve_engine_set_kernel(engine, kernel, job.block_width, job.block_height));
        int made = copies_made_by(engine, &job);
        if (made) {
            print_job(&job);
            fail_test("%d copies with kernel %d", made, kernel);
        }
    }
    camsieve_engine_destroy(engine);
}

static void copy_mode_copies_in_and_out(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        test_job job = random_sized_job(&random, "grey,box=3,sobel", 640, 480);
        job.picture.format = format;
        job.placement = PLACE_POOL;
        watch_stages(&job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        assert_ok(camsieve_engine_set_transfer(engine, CAMSIEVE_TRANSFER_COPY));
        assert_true(copies_made_by(engine, &job) >= 2);
        assert_ok(camsieve_engine_set_transfer(engine, CAMSIEVE_TRANSFER_ZERO_COPY));
        assert_int_equal(copies_made_by(engine, &job), 0);
    }
    camsieve_engine_destroy(engine);
}

static void a_jpeg_reaches_any_target_without_a_copy(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    const test_jpeg jpeg = make_jpeg(&random, &(jpeg_recipe){96, 64, 85, .sampling = SAMPLING_422});
    camsieve_chain *chain = parse_chain("mirror");
    camsieve_stream *stream;
    camsieve_frame *input, *result;
    assert_ok(camsieve_stream_create(engine, &stream));
    assert_ok(camsieve_frame_from_jpeg(engine, jpeg.data, jpeg.size, &input));
    for (camsieve_format format = FIRST_FORMAT; format <= LAST_FORMAT; format++) {
        const camsieve_target target = target_in(format);
        const int before = copies;
        const size_t decoded = camsieve_jpeg_gpu_count(engine);
        assert_ok(camsieve_stream_run(stream, chain, input, 0, &target, 1, &result));
        assert_int_equal(copies, before);
        assert_int_equal(camsieve_jpeg_gpu_count(engine), decoded + 1);
        camsieve_frame_release(result);
    }
    camsieve_frame_release(input);
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(engine);
    free(jpeg.data);
}

/* ---- Pictures that chains name ---- */

/* Each is one pixel of its own grey, whose level is its name. */
static camsieve_status read_level(void *engine, const char *name, camsieve_frame **frame,
                                  char *problem, size_t problem_size)
{
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, 1, 1, frame));
    *camsieve_frame_plane(*frame, 0) = (uint8_t)strtol(name + strlen("level"), NULL, 10);
    return CAMSIEVE_OK;
}

static camsieve_chain *keyed_to_level(camsieve_engine *engine, int level)
{
    chain_options = (camsieve_chain_options){sizeof chain_options, read_level, .user = engine};
    chain_text text = {""};
    append_text(&text, "chromakey=green:80:10:100:level%d", level);
    camsieve_chain *chain = parse_chain(text.text);
    chain_options = (camsieve_chain_options)CAMSIEVE_CHAIN_OPTIONS_INIT;
    return chain;
}

static void expect_level(camsieve_engine *engine, camsieve_chain *chain, int level)
{
    camsieve_frame *input, *result;
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_BGR, 1, 1, &input));
    memcpy(camsieve_frame_plane(input, 0), (uint8_t[]){0, 255, 0}, 3);
    const camsieve_output last = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_BGR};
    assert_ok(camsieve_run(engine, chain, input, &last, 1, &result));
    assert_int_equal(*camsieve_frame_plane(result, 0), level);
    camsieve_frame_release(result);
    camsieve_frame_release(input);
}

static void pictures_that_take_turns_cross_the_bus_once(void **state)
{
    enum { CHAINS = 3, RUNS = 60 };
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    camsieve_chain *chains[CHAINS];
    for (int i = 0; i < CHAINS; i++)
        chains[i] = keyed_to_level(engine, i);
    const int before = copies;
    for (int i = 0; i < RUNS; i++)
        expect_level(engine, chains[i % CHAINS], i % CHAINS);
    assert_int_equal(copies - before, CHAINS);
    for (int i = 0; i < CHAINS; i++)
        camsieve_chain_release(chains[i]);
    camsieve_engine_destroy(engine);
}

static void new_pictures_take_the_memory_of_old_ones(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    size_t allocations = 0;
    for (int level = 0; level < 60; level++) {
        if (level == 20)
            allocations = camsieve_engine_allocations(engine);
        camsieve_chain *chain = keyed_to_level(engine, level);
        expect_level(engine, chain, level);
        camsieve_chain_release(chain);
    }
    assert_int_equal(camsieve_engine_allocations(engine), allocations);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_copy_copies_nothing),
        cmocka_unit_test(copy_mode_copies_in_and_out),
        cmocka_unit_test(a_jpeg_reaches_any_target_without_a_copy),
        cmocka_unit_test(pictures_that_take_turns_cross_the_bus_once),
        cmocka_unit_test(new_pictures_take_the_memory_of_old_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
