#include "check.h"

#include <stdlib.h>
#include <string.h>

/* Far more launch shapes than are worth trying: an engine that gets here never settles. */
#define MAX_TUNING_RUNS 2000

/* A picture, and what each of a job's outputs must be for it. */
typedef struct test_trial {
    test_picture picture;
    ref_image expected[MAX_OUTPUTS];
} test_trial;

static uint8_t *frame_row(const camsieve_frame *frame, int y)
{
    return camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
}

/* Says how a frame differs from an image, if by more than `tolerance` and any `slack`. */
static bool frame_matches(const camsieve_frame *frame, const ref_image *image, int tolerance,
                          const uint8_t *slack)
{
    camsieve_format format = image->channels == 1 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR;
    if (camsieve_frame_format(frame) != format || camsieve_frame_width(frame) != image->width ||
        camsieve_frame_height(frame) != image->height) {
        print_error("got %dx%d in format %d, expected %dx%d in format %d\n",
                    camsieve_frame_width(frame), camsieve_frame_height(frame),
                    camsieve_frame_format(frame), image->width, image->height, format);
        return false;
    }
    if (format == CAMSIEVE_FORMAT_GREY && camsieve_frame_range(frame) != CAMSIEVE_RANGE_FULL) {
        print_error("got limited range\n");
        return false;
    }
    int row_bytes = image->width * image->channels;
    size_t wrong = 0;
    for (int y = 0; y < image->height; y++) {
        const uint8_t *got = frame_row(frame, y);
        const uint8_t *expected = ref_pixel(image, 0, y);
        if (memcmp(got, expected, row_bytes) == 0)
            continue;
        for (int i = 0; i < row_bytes; i++)
            if (abs(got[i] - expected[i]) > tolerance + (slack ? slack[y * row_bytes + i] : 0) &&
                wrong++ < 4)
                print_error("x %d, y %d, channel %d: got %d, expected %d\n", i / image->channels, y,
                            i % image->channels, got[i], expected[i]);
    }
    if (wrong)
        print_error("%zu of %zu bytes are wrong\n", wrong, ref_image_bytes(image));
    return wrong == 0;
}

static void poison(const camsieve_frame *frame, const ref_image *image)
{
    int row_bytes = image->width * image->channels;
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = frame_row(frame, y);
        const uint8_t *right = ref_pixel(image, 0, y);
        for (int i = 0; i < row_bytes; i++)
            row[i] = (uint8_t)~right[i];
    }
}

ref_image frame_image(const camsieve_frame *frame)
{
    int channels = camsieve_frame_format(frame) == CAMSIEVE_FORMAT_GREY ? 1 : 3;
    ref_image image =
        ref_image_new(camsieve_frame_width(frame), camsieve_frame_height(frame), channels);
    for (int y = 0; y < image.height; y++)
        memcpy(ref_pixel(&image, 0, y), frame_row(frame, y), (size_t)image.width * channels);
    return image;
}

camsieve_frame *image_frame(const ref_image *image)
{
    camsieve_frame *frame;
    const size_t stride = (size_t)image->width * image->channels;
    assert_ok(camsieve_frame_wrap(image->channels == 1 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR,
                                  image->width, image->height, &image->pixels, &stride, NULL, NULL,
                                  &frame));
    return frame;
}

ref_image filter_image(camsieve_engine *engine, const char *text, const ref_image *image)
{
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    camsieve_chain *chain = parse_chain(text);
    camsieve_frame *input = image_frame(image);
    camsieve_frame *frame;
    assert_ok(camsieve_run(engine, chain, input, &output, 1, &frame));
    ref_image result = frame_image(frame);
    camsieve_frame_release(frame);
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    return result;
}

/* A look has no reference, but must give in a chain what it gives alone. */
static bool stage_is_right(const test_suite *suite, const char *text, const ref_image *input,
                           const camsieve_frame *result)
{
    ref_stage stage;
    bool has_rule = ref_stage_parse(text, &stage);
    ref_image expected =
        has_rule ? ref_stage_run(&stage, input) : filter_image(suite->plainest, text, input);
    ref_image slack = has_rule ? ref_stage_slack(&stage, input) : (ref_image){0};
    bool right =
        frame_matches(result, &expected, has_rule ? stage.filter->tolerance : 0, slack.pixels);
    ref_image_free(&expected);
    ref_image_free(&slack);
    return right;
}

/* The mask comes from the chain's input, so such a stage cannot be judged by the one before it. */
static bool uses_mask(const camsieve_chain *chain, int stage)
{
    const camsieve_filter *filter = camsieve_chain_stage_filter(chain, stage);
    return filter_finds_people(filter) ||
           (strcmp(filter->name, "autolight") == 0 && chain_finds_people(chain));
}

/* Stage 0 is the picture as grey or BGR. */
static bool input_is_right(const ref_source *source, const camsieve_frame *result)
{
    ref_image expected = ref_source_image(source);
    bool right = frame_matches(result, &expected, source->format->model == REF_YUV ? 1 : 0, NULL);
    ref_image_free(&expected);
    return right;
}

static bool starts_from_luma(const camsieve_chain *chain, const ref_source *source)
{
    const ref_filter *first = ref_filter_named(camsieve_chain_stage_filter(chain, 1)->name);
    return source->format->model == REF_YUV && first && first->reads_luma;
}

/* Every stage as the plainest engine makes it, once it has been checked. Returns the last's number.
 */
static int checked_stages(const test_suite *suite, const test_job *job, const test_picture *picture,
                          ref_image stages[MAX_OUTPUTS])
{
    test_job all = *job;
    watch_stages(&all, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
    camsieve_chain *chain = parse_chain(job->chain.text);
    camsieve_frame *input = picture_place(picture, suite->plainest, PLACE_POOL);
    camsieve_frame *results[MAX_OUTPUTS];
    if (camsieve_run(suite->plainest, chain, input, all.outputs, all.output_count, results)) {
        print_job(job);
        fail_test("camsieve_run: %s", camsieve_last_error());
    }
    const ref_source *source = &picture->source;
    int length = camsieve_chain_length(chain);
    for (int i = 0; i <= length; i++) {
        const char *text = i ? camsieve_chain_stage_text(chain, i) : "the input";
        ref_image luma =
            i == 1 && starts_from_luma(chain, source) ? ref_source_luma(source) : (ref_image){0};
        if (i == 0 ? !input_is_right(source, results[i])
                   : !uses_mask(chain, i) &&
                         !stage_is_right(suite, text, luma.pixels ? &luma : &stages[i - 1],
                                         results[i])) {
            print_job(job);
            fail_test("stage %d, %s, breaks its rule for pattern %d", i, text,
                      picture->spec.pattern);
        }
        ref_image_free(&luma);
        stages[i] = frame_image(results[i]);
        camsieve_frame_release(results[i]);
    }
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    return length;
}

static void prepare_trial(const test_suite *suite, const test_job *job, const picture_spec *spec,
                          test_trial *trial)
{
    trial->picture = picture_draw(spec);
    const ref_source *source = &trial->picture.source;
    ref_image stages[MAX_OUTPUTS];
    int length = checked_stages(suite, job, &trial->picture, stages);

    for (int i = 0; i < job->output_count; i++) {
        camsieve_output output = job->outputs[i];
        int stage = output.stage == CAMSIEVE_STAGE_LAST ? length : output.stage;
        const ref_image *image = &stages[stage];
        if (output.format == CAMSIEVE_FORMAT_AUTO)
            trial->expected[i] = ref_image_convert(image, image->channels);
        else if (output.format == CAMSIEVE_FORMAT_BGR)
            trial->expected[i] = ref_image_convert(image, 3);
        else if (stage == 0 && source->format->model == REF_YUV)
            trial->expected[i] = ref_source_luma(source); /* as the chain "grey" would give */
        else
            trial->expected[i] = ref_image_convert(image, 1);
    }
    for (int i = 0; i <= length; i++)
        ref_image_free(&stages[i]);
}

static void free_trial(const test_job *job, test_trial *trial)
{
    picture_free(&trial->picture);
    for (int i = 0; i < job->output_count; i++)
        ref_image_free(&trial->expected[i]);
}

/* Says what went wrong, if anything did. */
static bool run_trial(camsieve_engine *engine, camsieve_chain *chain, const test_job *job,
                      const test_trial *trial)
{
    camsieve_frame *input = picture_place(&trial->picture, engine, job->placement);
    camsieve_frame *results[MAX_OUTPUTS];
    if (camsieve_run(engine, chain, input, job->outputs, job->output_count, results)) {
        print_error("camsieve_run: %s\n", camsieve_last_error());
        return false;
    }
    for (int i = 0; i < job->output_count; i++) {
        if (!frame_matches(results[i], &trial->expected[i], 0, NULL)) {
            print_error("in output %d, for pattern %d\n", i, trial->picture.spec.pattern);
            return false;
        }
    }
    for (int i = 0; i < job->output_count; i++) {
        poison(results[i], &trial->expected[i]);
        camsieve_frame_release(results[i]);
    }
    camsieve_frame_release(input);
    return true;
}

static void check_variant(camsieve_engine *engine, const test_variant *variant, const test_job *job,
                          const test_trial trials[2])
{
    camsieve_chain *chain = parse_chain(job->chain.text);
    if (variant->backend == CAMSIEVE_BACKEND_CUDA)
        assert_ok(camsieve_engine_set_kernel(engine, variant->kernel, job->block_width,
                                             job->block_height));
    for (int run = 0, runs = 2; run < runs; run++) {
        if (!run_trial(engine, chain, job, &trials[run % 2])) {
            print_job(job);
            fail_test("wrong with '%s', on run %d", variant->name, run + 1);
        }
        if (job->until_tuned && camsieve_engine_is_tuning(engine))
            runs = run + 3;
        assert_in_range(run, 0, MAX_TUNING_RUNS);
    }
    camsieve_chain_release(chain);
}

void check_job(const test_suite *suite, const test_job *job)
{
    picture_spec noise = job->picture;
    noise.pattern = PATTERN_NOISE;
    noise.seed = ~noise.seed;

    test_trial trials[2];
    prepare_trial(suite, job, &job->picture, &trials[0]);
    prepare_trial(suite, job, &noise, &trials[1]);
    for (int i = 0; i < suite->count; i++)
        check_variant(suite->engines[i], &suite->variants[i], job, trials);
    free_trial(job, &trials[0]);
    free_trial(job, &trials[1]);
}

void check_size(const test_suite *suite, rng *random, int width, int height)
{
    test_job fused = random_sized_job(random, "grey,box=3,sobel", width, height);
    watch_stages(&fused, rng_next(random) | 1 << 3, CAMSIEVE_FORMAT_AUTO);
    check_job(suite, &fused);

    test_job other = random_short_job(random, (frame_size){width, height});
    check_job(suite, &other);
}
