#include "check_targets.h"

#include "camsieve_jpeg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A picture, and the plainest engine's checked result for each target. */
typedef struct target_trial {
    test_jpeg jpeg; /* if the job has one; the picture then holds what libjpeg makes of it */
    test_picture picture;
    camsieve_frame *expected[CAMSIEVE_MAX_TARGETS];
} target_trial;

void release_frames(camsieve_frame *const frames[], int count)
{
    for (int i = 0; i < count; i++)
        camsieve_frame_release(frames[i]);
}

/* ---- Against the reference ---- */

static bool is_yuv(camsieve_format format)
{
    return format != CAMSIEVE_FORMAT_AUTO && reference_format(format)->model == REF_YUV;
}

static bool is_described_as(const camsieve_frame *frame, camsieve_format format, int width,
                            int height, camsieve_matrix matrix, camsieve_range range)
{
    bool has_range = is_yuv(format) || format == CAMSIEVE_FORMAT_GREY;
    if (camsieve_frame_format(frame) == format && camsieve_frame_width(frame) == width &&
        camsieve_frame_height(frame) == height &&
        (!is_yuv(format) || camsieve_frame_matrix(frame) == matrix) &&
        (!has_range || camsieve_frame_range(frame) == range))
        return true;
    print_error("got %dx%d in format %d, matrix %d, range %d; expected %dx%d in %d, %d, %d\n",
                camsieve_frame_width(frame), camsieve_frame_height(frame),
                camsieve_frame_format(frame), camsieve_frame_matrix(frame),
                camsieve_frame_range(frame), width, height, format, matrix, range);
    return false;
}

/* The target's stage as grey or BGR; whichever the stage makes, if the target is AUTO or YUV. */
static ref_image stage_image(const test_suite *suite, camsieve_chain *chain,
                             const test_picture *upright, const camsieve_target *target)
{
    camsieve_output output = {target->stage, target->format};
    if (is_yuv(target->format))
        output.format = CAMSIEVE_FORMAT_AUTO;
    else if (target->format == CAMSIEVE_FORMAT_RGB)
        output.format = CAMSIEVE_FORMAT_BGR;
    camsieve_frame *input = picture_place(upright, suite->plainest, PLACE_POOL);
    camsieve_frame *result;
    assert_ok(camsieve_run(suite->plainest, chain, input, &output, 1, &result));
    ref_source source = frame_source(result);
    ref_image image = ref_source_samples(&source);
    camsieve_frame_release(result);
    camsieve_frame_release(input);
    return image;
}

static bool samples_match(const ref_source *result, const ref_content *content, double tolerance)
{
    int wrong = 0;
    for (int c = 0; c < (result->format->model == REF_GREY ? 1 : 3); c++) {
        const ref_component *component = &result->format->components[c];
        for (int y = 0; y < result->height; y += component->down) {
            for (int x = 0; x < result->width; x += component->across) {
                bool is_black;
                double exact = ref_packed(result, content, c, x, y, &is_black);
                int got = ref_sample(result, c, x, y);
                if (fabs(got - exact) > (is_black ? 0 : tolerance) && wrong++ < 4)
                    print_error("x %d, y %d, component %d: got %d, expected %.2f\n", x, y, c, got,
                                exact);
            }
        }
    }
    if (wrong)
        print_error("%d samples are wrong\n", wrong);
    return wrong == 0;
}

static bool target_is_right(const test_suite *suite, camsieve_chain *chain,
                            const test_picture *upright, const camsieve_target *target,
                            const camsieve_frame *frame)
{
    static const ref_fit fits[] = {[CAMSIEVE_FIT_BARS] = REF_BARS,
                                   [CAMSIEVE_FIT_INSIDE] = REF_INSIDE,
                                   [CAMSIEVE_FIT_COVER] = REF_COVER,
                                   [CAMSIEVE_FIT_STRETCH] = REF_STRETCH};
    ref_image stage = stage_image(suite, chain, upright, target);
    ref_layout layout = ref_lay_out(stage.width, stage.height, target->width, target->height,
                                    fits[target->fit], target->even);
    camsieve_format own = stage.channels == 1 ? CAMSIEVE_FORMAT_GREY : CAMSIEVE_FORMAT_BGR;
    camsieve_format format = target->format == CAMSIEVE_FORMAT_AUTO ? own : target->format;
    bool is_scaled =
        layout.taken.width != layout.placed.width || layout.taken.height != layout.placed.height;
    const picture_spec *input = &upright->spec;
    bool is_unfiltered = target->stage == 0 || camsieve_chain_length(chain) == 0;
    bool stays_yuv = is_unfiltered && is_yuv(input->format) && is_yuv(format);
    if (stays_yuv) {
        ref_image_free(&stage);
        stage = ref_source_samples(&upright->source);
    }
    bool is_converted = stays_yuv ? target->matrix != input->matrix || target->range != input->range
                                  : is_yuv(format);
    /* Half a level lets a mean be rounded, and nothing else change. */
    double tolerance = (is_converted ? 1 : 0.5) + is_scaled + 1e-6;

    ref_content content = {ref_fitted(&stage, &layout), stays_yuv ? &upright->source : NULL,
                           target->black ? (ref_area){0} : layout.placed};
    ref_source result = frame_source(frame);
    bool right = is_described_as(frame, format, layout.width, layout.height, target->matrix,
                                 is_yuv(format) ? target->range : CAMSIEVE_RANGE_FULL) &&
                 samples_match(&result, &content, tolerance);
    ref_image_free(&content.image);
    ref_image_free(&stage);
    return right;
}

/* ---- Against each other ---- */

bool frames_are_equal(const camsieve_frame *got, const camsieve_frame *expected)
{
    const ref_source a = frame_source(got), b = frame_source(expected);
    if (!is_described_as(got, camsieve_frame_format(expected), b.width, b.height,
                         camsieve_frame_matrix(expected), camsieve_frame_range(expected)))
        return false;
    for (int p = 0; p < REF_MAX_PLANES; p++) {
        size_t row_bytes = ref_row_bytes(b.format, p, b.width);
        for (int y = 0; y < ref_rows(b.format, p, b.height); y++) {
            const uint8_t *row = a.planes[p] + y * a.strides[p];
            const uint8_t *right = b.planes[p] + y * b.strides[p];
            if (memcmp(row, right, row_bytes) == 0)
                continue;
            size_t i = 0;
            while (row[i] == right[i])
                i++;
            print_error("plane %d, row %d, byte %zu: got %d, expected %d\n", p, y, i, row[i],
                        right[i]);
            return false;
        }
    }
    return true;
}

void spoil_frame(const camsieve_frame *frame, const camsieve_frame *expected)
{
    const ref_source right = frame_source(expected);
    for (int p = 0; p < REF_MAX_PLANES; p++) {
        size_t row_bytes = ref_row_bytes(right.format, p, right.width);
        for (int y = 0; y < ref_rows(right.format, p, right.height); y++) {
            uint8_t *row = camsieve_frame_plane(frame, p) + y * camsieve_frame_stride(frame, p);
            for (size_t i = 0; i < row_bytes; i++)
                row[i] = (uint8_t)~right.planes[p][y * right.strides[p] + i];
        }
    }
}

/* ---- Running ---- */

/* Always at one time, so that no frame is the past of another. */
static void run_job(camsieve_engine *engine, camsieve_stream *stream, camsieve_chain *chain,
                    const target_job *job, const target_trial *trial, camsieve_frame *results[])
{
    camsieve_frame *input;
    if (job->jpeg.width)
        assert_ok(camsieve_frame_from_jpeg(engine, trial->jpeg.data, trial->jpeg.size, &input));
    else
        input = picture_place(&trial->picture, engine, job->base.placement);
    camsieve_frame_set_turn(input, job->turn);
    if (job->jpeg.width && job->decodes_ahead)
        assert_ok(camsieve_jpeg_decode_ahead(engine, input));
    if (camsieve_stream_run(stream, chain, input, 0, job->targets, job->count, results)) {
        print_target_job(job);
        fail_test("camsieve_stream_run: %s", camsieve_last_error());
    }
    camsieve_frame_release(input);
}

/* Limited grey may go to YUV directly or through full range, which agree only within the limits. */
static void keep_grey_within_limits(const test_picture *picture)
{
    const picture_spec *spec = &picture->spec;
    if (spec->format != CAMSIEVE_FORMAT_GREY || spec->range != CAMSIEVE_RANGE_LIMITED)
        return;
    uint8_t *levels = picture->planes[0];
    for (int i = 0; i < spec->width * spec->height; i++)
        levels[i] = levels[i] < 16 ? 16 : levels[i] > 235 ? 235 : levels[i];
}

static void draw_input(camsieve_engine *engine, const target_job *job, const picture_spec *spec,
                       target_trial *trial)
{
    if (!job->jpeg.width) {
        *trial = (target_trial){.picture = picture_draw(spec)};
        keep_grey_within_limits(&trial->picture);
        return;
    }
    trial->jpeg = make_jpeg(&(rng){spec->seed}, &job->jpeg);
    camsieve_frame *pixels;
    assert_ok(camsieve_jpeg_salvage(engine, trial->jpeg.data, trial->jpeg.size, false, &pixels));
    trial->picture = picture_of_frame(pixels);
    camsieve_frame_release(pixels);
}

static void prepare_trial(const test_suite *suite, camsieve_chain *chain, const target_job *job,
                          const picture_spec *spec, target_trial *trial)
{
    draw_input(suite->plainest, job, spec, trial);
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(suite->plainest, &stream));
    run_job(suite->plainest, stream, chain, job, trial, trial->expected);
    camsieve_stream_destroy(stream);

    test_picture upright = picture_turned(&trial->picture, job->turn);
    for (int i = 0; i < job->count; i++) {
        if (!target_is_right(suite, chain, &upright, &job->targets[i], trial->expected[i])) {
            print_target_job(job);
            fail_test("target %d breaks its rule for pattern %d", i, spec->pattern);
        }
    }
    picture_free(&upright);
}

static void check_variant(const test_suite *suite, int index, camsieve_stream *stream,
                          camsieve_chain *chain, const target_job *job,
                          const target_trial trials[2])
{
    camsieve_engine *engine = suite->engines[index];
    const test_variant *variant = &suite->variants[index];
    if (variant->backend == CAMSIEVE_BACKEND_CUDA)
        assert_ok(camsieve_engine_set_kernel(engine, variant->kernel, job->base.block_width,
                                             job->base.block_height));
    for (int run = 0; run < 2; run++) {
        camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
        run_job(engine, stream, chain, job, &trials[run], results);
        for (int i = 0; i < job->count; i++) {
            if (!frames_are_equal(results[i], trials[run].expected[i])) {
                print_target_job(job);
                fail_test("target %d is wrong with '%s', on run %d", i, variant->name, run + 1);
            }
        }
        for (int i = 0; i < job->count; i++)
            spoil_frame(results[i], trials[run].expected[i]);
        release_frames(results, job->count);
    }
}

test_video video_open(const test_suite *suite, const char *chain)
{
    test_video video = {.chain = parse_chain(chain)};
    for (int i = 0; i < suite->count; i++)
        assert_ok(camsieve_stream_create(suite->engines[i], &video.streams[i]));
    return video;
}

void video_close(test_video *video)
{
    for (int i = 0; i < MAX_VARIANTS; i++)
        camsieve_stream_destroy(video->streams[i]);
    camsieve_chain_release(video->chain);
}

void check_video(const test_suite *suite, const test_video *video, const target_job *job)
{
    picture_spec noise = job->base.picture;
    noise.pattern = PATTERN_NOISE;
    noise.seed = ~noise.seed;

    target_trial trials[2];
    prepare_trial(suite, video->chain, job, &job->base.picture, &trials[0]);
    prepare_trial(suite, video->chain, job, &noise, &trials[1]);
    for (int i = 0; i < suite->count; i++)
        check_variant(suite, i, video->streams[i], video->chain, job, trials);
    for (int i = 0; i < 2; i++) {
        free(trials[i].jpeg.data);
        picture_free(&trials[i].picture);
        release_frames(trials[i].expected, job->count);
    }
}

void check_targets(const test_suite *suite, const target_job *job)
{
    test_video video = video_open(suite, job->base.chain.text);
    check_video(suite, &video, job);
    video_close(&video);
}
