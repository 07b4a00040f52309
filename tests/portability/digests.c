/* Prints a digest of what every filter, and each chain given, makes of seeded pictures and
 * videos: a line for each case. Two builds that print the same lines give the same bytes.
 *
 * usage: digests [CHAIN]...
 */
#include "gpu/support/sequence.h"

#include <inttypes.h>
#include <stdio.h>

/* Finding people is slow, and more so in an emulator. */
enum { CASES = 60, CASES_WITH_PEOPLE = 3, VIDEO_FRAMES = 6 };

/* FNV-1a. */
static uint64_t digest_of(const camsieve_frame *frame)
{
    size_t row_bytes =
        camsieve_format_row_bytes(camsieve_frame_format(frame), 0, camsieve_frame_width(frame));
    uint64_t digest = 0xcbf29ce484222325;
    for (int y = 0; y < camsieve_frame_height(frame); y++) {
        const uint8_t *row = camsieve_frame_plane(frame, 0) + y * camsieve_frame_stride(frame, 0);
        for (size_t i = 0; i < row_bytes; i++)
            digest = (digest ^ row[i]) * 0x100000001b3;
    }
    return digest;
}

/* Every other picture is noise, which reaches most entries of a filter's tables. */
static void print_case(camsieve_engine *engine, rng *random, const char *name, int number,
                       const char *text, frame_size size)
{
    test_job job = random_sized_job(random, text, size.width, size.height);
    if (number % 2 == 0)
        job.picture.pattern = PATTERN_NOISE;
    test_picture picture = picture_draw(&job.picture);
    camsieve_frame *input = picture_place(&picture, engine, job.placement);
    camsieve_chain *chain = parse_chain(text);
    const camsieve_output last = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    camsieve_frame *result;
    assert_ok(camsieve_run(engine, chain, input, &last, 1, &result));
    printf("%s %d %016" PRIx64 "\n", name, number, digest_of(result));
    camsieve_frame_release(result);
    camsieve_chain_release(chain);
    camsieve_frame_release(input);
    picture_free(&picture);
}

/* What a filter remembers shows only in a video. */
static void print_video(camsieve_engine *engine, rng *random, const char *name, const char *text,
                        frame_size size)
{
    test_sequence video =
        sequence_draw(random, &(sequence_spec){text, NULL, size, .length = VIDEO_FRAMES});
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(engine, &stream));
    for (int i = 0; i < video.length; i++) {
        test_step *step = &video.steps[i];
        step->job.count = 1;
        step->job.targets[0] = DEFAULT_TARGET;
        camsieve_frame *results[CAMSIEVE_MAX_TARGETS];
        assert_ok(step_run(step, engine, stream, results));
        printf("%s frame %d %016" PRIx64 "\n", name, i, digest_of(results[0]));
        camsieve_frame_release(results[0]);
    }
    camsieve_stream_destroy(stream);
    sequence_free(&video);
}

static const frame_size VIDEO_SIZE = {161, 91};

static void print_filter(camsieve_engine *engine, const camsieve_filter *filter)
{
    rng random = rng_named(filter->name);
    const int cases = filter_finds_people(filter) ? CASES_WITH_PEOPLE : CASES;
    for (int i = 0; i <= cases; i++) {
        frame_size size = i < cases ? random_size(&random) : VIDEO_SIZE;
        frame_size result = size;
        chain_text chain = {""};
        append_stage(&random, filter, ANYWHERE, &result, &chain);
        if (i < cases)
            print_case(engine, &random, filter->name, i, chain.text, size);
        else
            print_video(engine, &random, filter->name, chain.text, size);
    }
}

static void print_chain(camsieve_engine *engine, const char *text)
{
    rng random = rng_named(text);
    camsieve_chain *chain = parse_chain(text);
    const int cases = chain_finds_people(chain) ? CASES_WITH_PEOPLE : CASES;
    camsieve_chain_release(chain);
    for (int i = 0; i < cases; i++)
        print_case(engine, &random, text, i, text, random_size(&random));
    print_video(engine, &random, text, text, VIDEO_SIZE);
}

int main(int argc, char **argv)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++)
        print_filter(engine, filter);
    for (int a = 1; a < argc; a++)
        print_chain(engine, argv[a]);
    camsieve_engine_destroy(engine);
    return 0;
}
