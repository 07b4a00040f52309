/* Prints a digest of what every filter, and each chain given, makes of seeded pictures: a line for
 * each case. Two builds that print the same lines give the same bytes.
 *
 * usage: digests [CHAIN]...
 */
#include "gpu/support/job.h"

#include <inttypes.h>
#include <stdio.h>

enum { CASES = 60 };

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

int main(int argc, char **argv)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    const camsieve_filter *filter;
    for (int f = 0; (filter = camsieve_filter_at(f)); f++) {
        rng random = rng_named(filter->name);
        for (int i = 0; i < CASES; i++) {
            frame_size size = random_size(&random);
            frame_size result = size;
            chain_text chain = {""};
            append_stage(&random, filter, ANYWHERE, &result, &chain);
            print_case(engine, &random, filter->name, i, chain.text, size);
        }
    }
    for (int a = 1; a < argc; a++) {
        rng random = rng_named(argv[a]);
        for (int i = 0; i < CASES; i++)
            print_case(engine, &random, argv[a], i, argv[a], random_size(&random));
    }
    camsieve_engine_destroy(engine);
    return 0;
}
