#include "job.h"

#include <inttypes.h>
#include <stdio.h>

/* Tiny, next to a multiple of some vector's or tile's size, or anything. */
static int random_side(rng *random, int most)
{
    int unit = 8 << rng_between(random, 0, 3);
    switch (rng_between(random, 0, 3)) {
    case 0:
        return rng_between(random, 1, 8);
    case 1:
        return unit * rng_between(random, 1, most / unit);
    case 2:
        return unit * rng_between(random, 1, most / unit) + rng_between(random, -2, 2);
    default:
        return rng_between(random, 1, most);
    }
}

static int chain_length(const test_job *job)
{
    camsieve_chain *chain = parse_chain(job->chain.text);
    int length = camsieve_chain_length(chain);
    camsieve_chain_release(chain);
    return length;
}

void watch_stages(test_job *job, uint64_t stages, camsieve_format format)
{
    job->output_count = 0;
    for (int stage = 0, length = chain_length(job); stage <= length; stage++)
        if (stages >> stage & 1)
            job->outputs[job->output_count++] = (camsieve_output){stage, format};
}

/* The result alone, every stage, or any stages in any order and format, repeats included. */
static void watch_at_random(rng *random, test_job *job)
{
    static const camsieve_format formats[] = {CAMSIEVE_FORMAT_AUTO, CAMSIEVE_FORMAT_GREY,
                                              CAMSIEVE_FORMAT_BGR};
    int length = chain_length(job);
    switch (rng_between(random, 0, 3)) {
    case 0:
        watch_stages(job, UINT64_C(1) << length, CAMSIEVE_FORMAT_AUTO);
        break;
    case 1:
        watch_stages(job, UINT64_MAX, CAMSIEVE_FORMAT_AUTO);
        break;
    default:
        job->output_count = rng_between(random, 1, 5);
        for (int i = 0; i < job->output_count; i++) {
            job->outputs[i].stage = rng_between(random, CAMSIEVE_STAGE_LAST, length);
            job->outputs[i].format = rng_pick(random, formats);
        }
    }
}

static void choose_block(rng *random, test_job *job)
{
    static const int shapes[][2] = {{16, 16},  {32, 8},   {8, 32},  {32, 32}, {1, 1},
                                    {1024, 1}, {1, 1024}, {128, 1}, {7, 5},   {33, 31}};
    int shape = rng_between(random, 0, LENGTH(shapes) + 3);
    if (shape < LENGTH(shapes)) {
        job->block_width = shapes[shape][0];
        job->block_height = shapes[shape][1];
    } else {
        job->block_width = rng_between(random, 1, 96);
        job->block_height = rng_between(random, 1, CAMSIEVE_MAX_BLOCK_THREADS / job->block_width);
    }
}

test_job random_sized_job(rng *random, const char *chain, int width, int height)
{
    test_job job = {.picture = {.width = width, .height = height}};
    snprintf(job.chain.text, sizeof job.chain.text, "%s", chain);
    job.picture.format = rng_between(random, FIRST_FORMAT, LAST_FORMAT);
    job.picture.matrix = rng_between(random, 0, LAST_MATRIX);
    job.picture.range = rng_one_in(random, 2) ? CAMSIEVE_RANGE_FULL : CAMSIEVE_RANGE_LIMITED;
    job.picture.pattern = rng_between(random, PATTERN_NOISE, PATTERN_COMB);
    job.picture.seed = rng_next(random);
    job.placement =
        rng_one_in(random, 4) ? PLACE_POOL : rng_between(random, 0, PLACEMENT_COUNT - 1);
    watch_at_random(random, &job);
    choose_block(random, &job);
    return job;
}

frame_size random_size(rng *random)
{
    int width = random_side(random, 260);
    return (frame_size){width, random_side(random, 64)};
}

test_job random_job(rng *random, const char *chain)
{
    frame_size size = random_size(random);
    return random_sized_job(random, chain, size.width, size.height);
}

test_job random_short_job(rng *random, frame_size size)
{
    return random_sized_job(random, random_short_chain(random, size).text, size.width, size.height);
}

test_job random_chain_job(rng *random, int length)
{
    frame_size size = random_size(random);
    return random_sized_job(random, random_chain(random, length, size).text, size.width,
                            size.height);
}

test_job plain_job(rng *random, const char *chain, frame_size size, bool colour, pattern drawn)
{
    test_job job = random_sized_job(random, chain, size.width, size.height);
    job.picture.format = colour ? CAMSIEVE_FORMAT_BGR : CAMSIEVE_FORMAT_GREY;
    job.picture.range = CAMSIEVE_RANGE_FULL;
    job.picture.pattern = drawn;
    watch_stages(&job, 1 << 1, CAMSIEVE_FORMAT_AUTO);
    return job;
}

void print_job(const test_job *job)
{
    static const char *const formats[] = {"auto", "grey", "bgr"};
    const picture_spec *picture = &job->picture;
    fprintf(stderr, "job: %s\n", job->chain.text); /* cmocka would cut a long one short */
    print_error("     on %dx%d %s (matrix %d, %s range) in %s\n", picture->width, picture->height,
                reference_format(picture->format)->name, picture->matrix,
                picture->range == CAMSIEVE_RANGE_FULL ? "full" : "limited",
                placement_name(job->placement));
    print_error("     pattern %d, seed %" PRIu64 ", blocks of %dx%d, outputs", picture->pattern,
                picture->seed, job->block_width, job->block_height);
    for (int i = 0; i < job->output_count; i++)
        print_error(" %d:%s", job->outputs[i].stage, formats[job->outputs[i].format]);
    print_error("\n");
}
