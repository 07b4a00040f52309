/* Every back end gives a JPEG the same status and the same bytes, and on CUDA kernels decode it. */
#include "camsieve_jpeg.h"
#include "gpu/support/jpegs.h"
#include "gpu/support/variants.h"
#include "plan/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 21 }; /* a mutated header may ask for any size */

/* ---- Tight buffers ----
 * CUDA's working memory has room to spare, where compute-sanitizer would not see an overrun. So
 * here each buffer has exactly the size that was asked for. */

static bool keeps_spare_room;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(scratch_reserve) __real_scratch_reserve, __wrap_scratch_reserve,
    __real_scratch_reserve_ample, __wrap_scratch_reserve_ample;

static camsieve_status reserve_exactly(struct scratch *scratch, struct allocator *allocator,
                                       size_t bytes)
{
    if (scratch->bytes != bytes) {
        scratch_free(scratch, 1, allocator);
        *scratch = (struct scratch){allocator->allocate(bytes), bytes};
        assert_non_null(scratch->memory);
    }
    return CAMSIEVE_OK;
}

camsieve_status __wrap_scratch_reserve(struct scratch *scratch, struct allocator *allocator,
                                       size_t bytes)
{
    const bool is_for_cpu = allocator->release == free;
    return (keeps_spare_room || is_for_cpu ? __real_scratch_reserve
                                           : reserve_exactly)(scratch, allocator, bytes);
}

camsieve_status __wrap_scratch_reserve_ample(struct scratch *scratch, struct allocator *allocator,
                                             size_t bytes)
{
    return (keeps_spare_room ? __real_scratch_reserve_ample : reserve_exactly)(scratch, allocator,
                                                                               bytes);
}
/* NOLINTEND(bugprone-reserved-identifier) */

/* ---- Both back ends ---- */

struct outcome {
    camsieve_status status;
    char error[256];
    camsieve_frame *result;
};

/* With no chain the result is the JPEG's own planes. */
static struct outcome run_frame(camsieve_engine *engine, const char *chain_text,
                                camsieve_frame *input, camsieve_format planes)
{
    struct outcome outcome = {0};
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    if (!chain_text) {
        target.format = planes;
        target.range = CAMSIEVE_RANGE_FULL;
    }
    camsieve_chain *chain = parse_chain(chain_text ? chain_text : "none");
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(engine, &stream));
    outcome.status = camsieve_stream_run(stream, chain, input, 0, &target, 1, &outcome.result);
    if (outcome.status != CAMSIEVE_OK)
        strncpy(outcome.error, camsieve_last_error(), sizeof outcome.error - 1);
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    return outcome;
}

static struct outcome run(camsieve_engine *engine, const char *chain, const test_jpeg *jpeg)
{
    camsieve_jpeg_header header;
    camsieve_jpeg_peek(jpeg->data, jpeg->size, &header);
    camsieve_frame *input;
    struct outcome outcome = {.status =
                                  camsieve_frame_from_jpeg(engine, jpeg->data, jpeg->size, &input)};
    if (outcome.status == CAMSIEVE_OK)
        outcome = run_frame(engine, chain, input, header.format);
    camsieve_frame_release(input);
    return outcome;
}

static bool have_same_pixels(const camsieve_frame *a, const camsieve_frame *b)
{
    const camsieve_format format = camsieve_frame_format(a);
    const int width = camsieve_frame_width(a), height = camsieve_frame_height(a);
    bool is_same = format == camsieve_frame_format(b) && width == camsieve_frame_width(b) &&
                   height == camsieve_frame_height(b);
    for (int plane = 0; plane < camsieve_format_planes(format); plane++)
        for (int y = 0; is_same && y < camsieve_format_rows(format, plane, height); y++)
            is_same = !memcmp(camsieve_frame_plane(a, plane) + y * camsieve_frame_stride(a, plane),
                              camsieve_frame_plane(b, plane) + y * camsieve_frame_stride(b, plane),
                              camsieve_format_row_bytes(format, plane, width));
    return is_same;
}

enum route { DAMAGED, BY_LIBJPEG, BY_KERNELS, ROUTES };

/* Hold one of the suite's variants against the plainest engine. */
static enum route compare(const test_suite *suite, int variant, const char *chain,
                          const test_jpeg *jpeg, const jpeg_recipe *recipe)
{
    camsieve_engine *engine = suite->engines[variant];
    const size_t count = camsieve_jpeg_gpu_count(engine);
    const struct outcome right = run(suite->plainest, chain, jpeg), got = run(engine, chain, jpeg);
    if (got.status != right.status || strcmp(got.error, right.error) != 0)
        fail_test("%s on %s: '%s', not '%s'", jpeg_recipe_text(recipe),
                  suite->variants[variant].name, got.error, right.error);
    if (right.result && !have_same_pixels(got.result, right.result))
        fail_test("%s on %s: other pixels", jpeg_recipe_text(recipe),
                  suite->variants[variant].name);
    camsieve_frame_release(right.result);
    camsieve_frame_release(got.result);
    if (got.status != CAMSIEVE_OK)
        return DAMAGED;
    return camsieve_jpeg_gpu_count(engine) > count ? BY_KERNELS : BY_LIBJPEG;
}

static void check_whole(const test_suite *suite, int variant, const char *chain, rng *random,
                        const jpeg_recipe *recipe)
{
    const test_jpeg jpeg = make_jpeg(random, recipe);
    const bool is_for_gpu =
        suite->variants[variant].backend == CAMSIEVE_BACKEND_CUDA && !recipe->is_progressive;
    const enum route route = compare(suite, variant, chain, &jpeg, recipe);
    free(jpeg.data);
    if (route != (is_for_gpu ? BY_KERNELS : BY_LIBJPEG))
        fail_test("%s on %s: took route %d", jpeg_recipe_text(recipe),
                  suite->variants[variant].name, route);
}

static void smallest_sizes(void **state)
{
    const test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    static const int sides[] = {1, 2, 7, 8, 9, 16, 17};
    for (int i = 0; i < LENGTH(sides) * LENGTH(sides) * SAMPLING_COUNT; i++)
        if (i < SAMPLING_COUNT || rng_within_scale(&random))
            check_whole(suite, 0, NULL, &random,
                        &(jpeg_recipe){.sampling = i % SAMPLING_COUNT,
                                       .width = sides[i / SAMPLING_COUNT % LENGTH(sides)],
                                       .height = sides[i / SAMPLING_COUNT / LENGTH(sides)],
                                       .quality = 90});
}

/* The second chain needs no chroma, and the third needs it again. */
static void every_kind_through_chains(void **state)
{
    const test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    static const char *const chains[] = {NULL, "grey,box=3,sobel", "saturation=1.3,mirror"};
    for (int i = 0; i < scaled(600); i++) {
        jpeg_recipe recipe = random_jpeg_recipe(&random, i % 10 ? 100 : 400);
        if (!recipe.has_stray_bytes && recipe.tables != TABLES_MISSING)
            recipe.is_progressive = recipe.ending == ENDING_MARKER && rng_one_in(&random, 3);
        check_whole(suite, i % suite->count, chains[i % LENGTH(chains)], &random, &recipe);
    }
}

/* Many groups of slices; and, in black with optimised tables, groups that need repair. */
static void whole_frames(void **state)
{
    const test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    static const jpeg_recipe recipes[] = {
        {1920, 1080, 85, SAMPLING_422, SCENE_BLACK, .tables = TABLES_OPTIMISED},
        {1920, 1080, 85, SAMPLING_422, SCENE_ROOM, .tables = TABLES_MISSING},
        {1280, 720, 85, SAMPLING_420, SCENE_LETTERBOX, .restart_mcus = 80},
        {1280, 720, 100, SAMPLING_422, SCENE_BLOWN_OUT, .ending = ENDING_ZEROS},
        /* More groups than a block has threads: */
        {2048, 1900, 50, SAMPLING_GREY, SCENE_LETTERBOX, .restart_mcus = 1},
    };
    for (int i = 0; i < LENGTH(recipes); i++)
        check_whole(suite, 0, NULL, &random, &recipes[i]);
}

static void mutations(void **state)
{
    const test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    int routes[ROUTES] = {0};
    /* On the CPU both sides are libjpeg, so few will do. */
    const int pictures = 10 + scaled(suite->needs_gpu ? 2000 : 40);
    for (int i = 0; i < pictures; i++) {
        const jpeg_recipe recipe = random_jpeg_recipe(&random, i % 20 ? 64 : 300);
        const test_jpeg whole = make_jpeg(&random, &recipe);
        for (int k = 0; k < 15; k++) {
            const test_jpeg jpeg = mutate_jpeg(&random, &whole);
            camsieve_jpeg_header header;
            camsieve_jpeg_peek(jpeg.data, jpeg.size, &header);
            if ((int64_t)header.width * header.height <= MAX_PIXELS)
                routes[compare(suite, i % 2, k % 4 ? NULL : "grey", &jpeg, &recipe)]++;
            free(jpeg.data);
        }
        free(whole.data);
    }
    assert_true(routes[DAMAGED] > pictures);
    assert_true(routes[suite->needs_gpu ? BY_KERNELS : BY_LIBJPEG] > pictures);
}

/* ---- Who decodes ---- */

static const jpeg_recipe small = {48, 32, 100, SAMPLING_422, .scene = SCENE_NOISE};

static camsieve_frame *frame_of(camsieve_engine *engine, test_jpeg jpeg)
{
    camsieve_frame *frame;
    assert_ok(camsieve_frame_from_jpeg(engine, jpeg.data, jpeg.size, &frame));
    free(jpeg.data);
    return frame;
}

static test_jpeg absurd_jpeg(rng *random)
{
    const test_jpeg jpeg = make_jpeg(random, &small);
    make_absurd(&jpeg);
    return jpeg;
}

static void run_whole(camsieve_engine *engine, camsieve_frame *frame)
{
    const struct outcome outcome = run_frame(engine, NULL, frame, CAMSIEVE_FORMAT_YUV422);
    assert_int_equal(outcome.status, CAMSIEVE_OK);
    camsieve_frame_release(outcome.result);
}

static void only_what_the_gpu_cannot_decode_needs_the_cpu(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    jpeg_recipe recipe = small;
    camsieve_frame *baseline = frame_of(engine, make_jpeg(&random, &recipe));
    recipe.is_progressive = true;
    camsieve_frame *progressive = frame_of(engine, make_jpeg(&random, &recipe));
    camsieve_frame *absurd = frame_of(engine, absurd_jpeg(&random));
    assert_false(camsieve_jpeg_needs_cpu(engine, baseline));
    assert_true(camsieve_jpeg_needs_cpu(engine, progressive));
    assert_ok(camsieve_jpeg_decode_only(engine, baseline));
    assert_int_equal(camsieve_jpeg_decode_only(engine, progressive), CAMSIEVE_ERROR_ARGUMENT);
    assert_int_equal(camsieve_jpeg_decode_only(engine, absurd), CAMSIEVE_ERROR_ARGUMENT);

    assert_ok(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CPU));
    assert_true(camsieve_jpeg_needs_cpu(engine, baseline));
    camsieve_frame_release(baseline);
    camsieve_frame_release(progressive);
    camsieve_frame_release(absurd);
    camsieve_engine_destroy(engine);
}

static void a_stream_that_keeps_missing_is_decoded_ahead_for_a_while(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    camsieve_frame *absurd = frame_of(engine, absurd_jpeg(&random));
    run_whole(engine, absurd);
    assert_false(camsieve_jpeg_needs_cpu(engine, absurd));
    run_whole(engine, absurd);
    assert_true(camsieve_jpeg_needs_cpu(engine, absurd));
    camsieve_frame_release(absurd);

    int runs = 0;
    for (; runs < 1000 && !camsieve_jpeg_gpu_count(engine); runs++) {
        camsieve_frame *frame = frame_of(engine, make_jpeg(&random, &small));
        if (camsieve_jpeg_needs_cpu(engine, frame))
            assert_ok(camsieve_jpeg_decode_ahead(engine, frame));
        run_whole(engine, frame);
        camsieve_frame_release(frame);
    }
    assert_in_range(runs, 10, 200);
    camsieve_engine_destroy(engine);
}

static void a_steady_stream_allocates_nothing(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    size_t allocations = 0;
    keeps_spare_room = true;
    for (int i = 0; i < 12; i++) {
        const jpeg_recipe recipe = {320, 240, 70 + i, .sampling = SAMPLING_422};
        camsieve_frame *frame = frame_of(engine, make_jpeg(&random, &recipe));
        run_whole(engine, frame);
        camsieve_frame_release(frame);
        if (i == 0)
            allocations = camsieve_engine_allocations(engine);
    }
    keeps_spare_room = false;
    assert_int_equal(camsieve_engine_allocations(engine), allocations);
    assert_int_equal(camsieve_jpeg_gpu_count(engine), 12);
    camsieve_engine_destroy(engine);
}

/* Only after the kernels have run does it turn out that libjpeg needs a frame too. */
static void a_pool_that_runs_dry_after_the_kernels_gives_its_frames_back(void **state)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.max_frames = 3;
    camsieve_engine *engine = gpu_engine(options);
    rng random = rng_named(__func__);
    camsieve_frame *absurd = frame_of(engine, absurd_jpeg(&random));
    camsieve_frame *usual = frame_of(engine, make_jpeg(&random, &small));
    const struct outcome outcome = run_frame(engine, NULL, absurd, CAMSIEVE_FORMAT_YUV422);
    assert_int_equal(outcome.status, CAMSIEVE_ERROR_POOL_EMPTY);
    assert_null(outcome.result);
    run_whole(engine, usual);
    camsieve_frame_release(usual);
    run_whole(engine, absurd);
    camsieve_frame_release(absurd);
    camsieve_engine_destroy(engine);
}

/* The second JPEG is made while there is no CUDA, so it is not pinned. */
static void jpegs_are_decoded_across_a_stop_and_a_restart(void **state)
{
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    rng random = rng_named(__func__);
    const test_jpeg jpeg = make_jpeg(&random, &small);
    camsieve_frame *frame;
    assert_ok(camsieve_frame_from_jpeg(engine, jpeg.data, jpeg.size, &frame));
    run_whole(engine, frame);
    assert_false(camsieve_engine_stop_cuda(engine, "it sleeps"));
    const struct outcome stopped = run_frame(engine, NULL, frame, CAMSIEVE_FORMAT_YUV422);
    assert_ok(stopped.status);
    camsieve_frame_release(frame);
    assert_true(camsieve_engine_stop_cuda(engine, "it sleeps"));

    frame = frame_of(engine, jpeg);
    assert_ok(camsieve_engine_restart_cuda(engine));
    assert_ok(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CUDA));
    const struct outcome restarted = run_frame(engine, NULL, frame, CAMSIEVE_FORMAT_YUV422);
    assert_ok(restarted.status);
    assert_true(have_same_pixels(restarted.result, stopped.result));
    assert_int_equal(camsieve_jpeg_gpu_count(engine), 2);
    camsieve_frame_release(restarted.result);
    camsieve_frame_release(stopped.result);
    camsieve_frame_release(frame);
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(smallest_sizes),
        IN_EVERY_SUITE(every_kind_through_chains),
        IN_SUITE(whole_frames, cuda),
        IN_EVERY_SUITE(mutations),
        cmocka_unit_test(only_what_the_gpu_cannot_decode_needs_the_cpu),
        cmocka_unit_test(a_stream_that_keeps_missing_is_decoded_ahead_for_a_while),
        cmocka_unit_test(a_steady_stream_allocates_nothing),
        cmocka_unit_test(a_pool_that_runs_dry_after_the_kernels_gives_its_frames_back),
        cmocka_unit_test(jpegs_are_decoded_across_a_stop_and_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
