/* The same frames with the same times give the same bytes, however the engine runs them. */
#include "camsieve_jpeg.h"
#include "gpu/support/check_targets.h"
#include "gpu/support/sequence.h"

#include <stdlib.h>
#include <string.h>

#define WITHOUT_PEOPLE "denoise,autolight,overlay=bgr-64x48-clear"
#define WITH_PEOPLE "denoise,autolight,follow,portrait,overlay=bgr-64x48-clear"

enum { MAX_STEPS = 12 };

/* A sequence, and what the plainest engine makes of it. */
typedef struct trial {
    test_sequence sequence;
    camsieve_frame *expected[MAX_STEPS][CAMSIEVE_MAX_TARGETS];
} trial;

static camsieve_stream *new_stream(camsieve_engine *engine)
{
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(engine, &stream));
    return stream;
}

/* The stream starts afresh at step `restart`. */
static trial trial_of(test_sequence sequence, int restart)
{
    assert_in_range(sequence.length, 1, MAX_STEPS);
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    camsieve_engine *engine = cpu_engine(options);
    assert_ok(camsieve_engine_set_isa(engine, CAMSIEVE_ISA_PORTABLE));
    camsieve_stream *stream = new_stream(engine);
    trial made = {.sequence = sequence};
    for (int i = 0; i < sequence.length; i++) {
        if (i == restart)
            camsieve_stream_reset(stream);
        assert_ok(step_run(&sequence.steps[i], engine, stream, made.expected[i]));
    }
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    return made;
}

static void trial_free(trial *with)
{
    for (int i = 0; i < with->sequence.length; i++)
        release_frames(with->expected[i], with->sequence.steps[i].job.count);
    sequence_free(&with->sequence);
}

static void check_step(const trial *with, int index, camsieve_engine *engine,
                       camsieve_stream *stream, const char *how)
{
    const test_step *step = &with->sequence.steps[index];
    camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
    assert_ok(step_run(step, engine, stream, results));
    for (int i = 0; i < step->job.count; i++) {
        if (!frames_are_equal(results[i], with->expected[index][i])) {
            print_target_job(&step->job);
            fail_test("target %d of frame %d is wrong with '%s'", i, index, how);
        }
    }
    for (int i = 0; i < step->job.count; i++)
        spoil_frame(results[i], with->expected[index][i]);
    release_frames(results, step->job.count);
}

static camsieve_engine *variant_engine(const test_suite *suite, int index, const trial *with)
{
    const test_job *job = &with->sequence.steps[0].job.base;
    if (suite->variants[index].backend == CAMSIEVE_BACKEND_CUDA)
        assert_ok(camsieve_engine_set_kernel(suite->engines[index], suite->variants[index].kernel,
                                             job->block_width, job->block_height));
    return suite->engines[index];
}

/* The network is slow on a CPU, so there the variants take turns at sequences that need it. */
static void check_sequence(const test_suite *suite, test_sequence sequence)
{
    static int turn;
    trial with = trial_of(sequence, 0);
    bool takes_turns = !suite->needs_gpu && chain_finds_people(with.sequence.steps[0].chain);
    turn = (turn + 1) % suite->count;
    for (int v = 0; v < suite->count; v++) {
        if (takes_turns && v != turn)
            continue;
        camsieve_engine *engine = variant_engine(suite, v, &with);
        camsieve_stream *stream = new_stream(engine);
        for (int i = 0; i < sequence.length; i++)
            check_step(&with, i, engine, stream, suite->variants[v].name);
        camsieve_stream_destroy(stream);
    }
    trial_free(&with);
}

/* The first is run at any scale. */
static void check_sequences(const test_suite *suite, const sequence_spec specs[], int count)
{
    for (int i = 0; i < count; i++) {
        rng random = rng_named(specs[i].chain);
        random.state += (uint64_t)i;
        if (rng_within_scale(&random) || i == 0)
            check_sequence(suite, sequence_draw(&random, &specs[i]));
    }
}

static void low_light(void **state)
{
    static const char *const chains[] = {
        WITHOUT_PEOPLE,           "denoise=100",
        "denoise=1,autolight=1",  "autolight=100,denoise",
        "grey,denoise,autolight", "rotate=90,denoise,zoom=1.3,autolight,flip",
        "denoise,denoise,sobel",  "scale=77:41,autolight,autolight,denoise",
    };
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(3 * LENGTH(chains)); i++) {
        sequence_spec spec = {chains[i % LENGTH(chains)], rng_pick(&random, chains), .length = 10};
        spec.size = i % 11 ? random_size(&random) : (frame_size){323, 251};
        check_sequence(suite, sequence_draw(&random, &spec));
    }
}

static void people(void **state)
{
    static const sequence_spec specs[] = {
        {WITH_PEOPLE, "rotate=90,backdrop=bgr-7x90,follow", {323, 251}, .length = 6},
        {"call", "denoise=90,autolight=20,portrait=100", {320, 180}, 6, .is_jpeg = true},
        {"follow=4", "follow=1.2,matte", {161, 91}, .length = 8},
        {"grey,portrait=1,follow", "sobel,matte", {96, 128}, .length = 4},
        {"flip,crop=120:70:9:3,backdrop=blue,zoom=1.4,portrait", NULL, {160, 90}, .length = 3},
        {"mirror,zoom=1.2,follow,rotate=270,follow,scale=99:33,autolight,matte,flip",
         "call,crop=50:50",
         {200, 113},
         .length = 5},
    };
    need_model();
    check_sequences(suite_open(state), specs, LENGTH(specs));
}

static void extreme_sizes(void **state)
{
    static const sequence_spec specs[] = {
        {WITH_PEOPLE, NULL, {1, 9}, .length = 2},
        {WITH_PEOPLE, NULL, {1, 1}, .length = 2},
        {WITH_PEOPLE, NULL, {2, 2}, .length = 2},
        {WITH_PEOPLE, NULL, {CAMSIEVE_MAX_SIDE, 1}, .length = 2},
        {"rotate=90,backdrop,call,follow", NULL, {3, 4099}, .length = 2},
    };
    need_model();
    check_sequences(suite_open(state), specs, LENGTH(specs));
}

/* The largest plans, and the most histories. */
static void the_longest_chains(void **state)
{
    static const char *const parts[] = {
        "rotate=90,follow,call,backdrop=bgr-7x90,overlay=bgr-9x9-clear,neon", "portrait", "follow",
        "denoise", "autolight"};
    need_model();
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(LENGTH(parts)) && i < LENGTH(parts); i++) {
        chain_text chain = {""};
        for (int k = 0; k < (i ? CAMSIEVE_MAX_STAGES : CAMSIEVE_MAX_STAGES / 8); k++)
            append_text(&chain, "%s%s", k ? "," : "", parts[i]);
        test_sequence sequence =
            sequence_draw(&random, &(sequence_spec){chain.text, NULL, {33, 19}, .length = 2});
        use_most_targets(&random, &sequence.steps[1].job, i % 2);
        check_sequence(suite, sequence);
    }
}

/* ---- Changes of the engine in mid-stream ---- */

static test_sequence usual_sequence(const char *name, int length, bool is_jpeg)
{
    rng random = rng_named(name);
    const char *chain = has_model() ? WITH_PEOPLE : WITHOUT_PEOPLE;
    return sequence_draw(&random, &(sequence_spec){chain, NULL, {160, 90}, length, is_jpeg});
}

static void the_back_end_may_change_at_any_frame(void **state)
{
    static const bool on_gpu[] = {true, false, false, true, true, false, true, true};
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    trial with = trial_of(usual_sequence(__func__, LENGTH(on_gpu), false), 0);
    camsieve_stream *stream = new_stream(engine);
    for (int i = 0; i < 2 * LENGTH(on_gpu); i++) { /* and each frame again, on the other */
        bool uses_gpu = on_gpu[i / 2] != i % 2;
        assert_ok(camsieve_engine_set_backend(engine, uses_gpu ? CAMSIEVE_BACKEND_CUDA
                                                               : CAMSIEVE_BACKEND_CPU));
        assert_ok(camsieve_engine_set_transfer(engine, i % 3 ? CAMSIEVE_TRANSFER_ZERO_COPY
                                                             : CAMSIEVE_TRANSFER_COPY));
        check_step(&with, i / 2, engine, stream, uses_gpu ? "CUDA, after a change" : "the CPU");
    }
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    trial_free(&with);
}

static void filters_start_afresh_when_cuda_stops_and_go_on_when_it_restarts(void **state)
{
    enum { STOP = 2, RESTART = 4, STEPS = 6 };
    camsieve_engine *engine = gpu_engine(DEFAULT_OPTIONS);
    trial with = trial_of(usual_sequence(__func__, STEPS, false), STOP);
    camsieve_stream *stream = new_stream(engine);
    for (int i = 0; i < STEPS; i++) {
        if (i == STOP)
            assert_true(camsieve_engine_stop_cuda(engine, "it sleeps"));
        if (i == RESTART) {
            assert_ok(camsieve_engine_restart_cuda(engine));
            assert_ok(camsieve_engine_set_backend(engine, CAMSIEVE_BACKEND_CUDA));
        }
        check_step(&with, i, engine, stream, "a stop and a restart");
    }
    assert_true(camsieve_engine_stop_cuda(engine, "it sleeps")); /* the stream outlives CUDA */
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    trial_free(&with);
}

/* ---- JPEGs that go wrong ---- */

/* The GPU has run the chain on such a frame before it is known to be bad. */
static void run_cut_copy(const test_step *whole, int64_t time_ns, camsieve_engine *engine,
                         camsieve_stream *stream)
{
    test_step cut = *whole;
    const uint8_t *scan = memmem(cut.jpeg.data, cut.jpeg.size, "\xff\xda", 2);
    assert_non_null(scan);
    cut.jpeg.size = (size_t)(scan - cut.jpeg.data) + 100;
    cut.time_ns = time_ns;
    camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
    assert_int_equal(step_run(&cut, engine, stream, results), CAMSIEVE_ERROR_DAMAGED);
}

static void a_damaged_jpeg_leaves_no_trace_and_a_doubted_one_counts_once(void **state)
{
    enum { DOUBTED = 2, STEPS = 5 };
    test_suite *suite = suite_open(state);
    test_sequence sequence = usual_sequence(__func__, STEPS, true);
    make_absurd(&sequence.steps[DOUBTED].jpeg);
    trial with = trial_of(sequence, 0);
    for (int v = 0; v < (suite->needs_gpu ? suite->count : 1); v++) {
        camsieve_engine *engine = variant_engine(suite, v, &with);
        camsieve_stream *stream = new_stream(engine);
        for (int i = 0; i < STEPS; i++) {
            const test_step *step = &sequence.steps[i];
            run_cut_copy(step, step->time_ns + i % 2 * INT64_C(5000000000), engine, stream);
            size_t decoded = camsieve_jpeg_gpu_count(engine);
            check_step(&with, i, engine, stream, suite->variants[v].name);
            bool by_gpu = suite->variants[v].backend == CAMSIEVE_BACKEND_CUDA && i != DOUBTED;
            assert_int_equal(camsieve_jpeg_gpu_count(engine), decoded + by_gpu);
        }
        camsieve_stream_destroy(stream);
    }
    trial_free(&with);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(low_light),
        IN_EVERY_SUITE(people),
        IN_EVERY_SUITE(extreme_sizes),
        IN_EVERY_SUITE(the_longest_chains),
        cmocka_unit_test(the_back_end_may_change_at_any_frame),
        cmocka_unit_test(filters_start_afresh_when_cuda_stops_and_go_on_when_it_restarts),
        IN_SUITE(a_damaged_jpeg_leaves_no_trace_and_a_doubted_one_counts_once, portable),
        IN_SUITE(a_damaged_jpeg_leaves_no_trace_and_a_doubted_one_counts_once, cuda),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
