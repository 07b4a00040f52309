/* A job is everything that camsieve_run() is given. Tests draw one at random, change what they
 * care about, and have it checked on every variant. */
#ifndef TESTS_GPU_SUPPORT_JOB_H
#define TESTS_GPU_SUPPORT_JOB_H

#include "stages.h"

#define MAX_OUTPUTS (CAMSIEVE_MAX_STAGES + 1)

typedef struct test_job {
    chain_text chain;
    picture_spec picture;
    placement placement;
    camsieve_output outputs[MAX_OUTPUTS];
    int output_count;
    int block_width, block_height; /* of the textbook kernels */
    bool until_tuned;              /* repeat it for as long as the engine tries launch shapes */
} test_job;

/* Small, and often next to a multiple of some vector's size. */
frame_size random_size(rng *random);

/* A small picture of any kind, in any kind of memory, with any of the stages watched. */
test_job random_job(rng *random, const char *chain);

/* The same at a given size. */
test_job random_sized_job(rng *random, const char *chain, int width, int height);

/* The same with random_short_chain(), and with random_chain(). */
test_job random_short_job(rng *random, frame_size size);
test_job random_chain_job(rng *random, int length);

/* One stage on grey or colour at full range, so that the pattern reaches it as it was drawn. */
test_job plain_job(rng *random, const char *chain, frame_size size, bool colour, pattern drawn);

/* Watch the stages whose bits are set, stage 0 being the lowest. */
void watch_stages(test_job *job, uint64_t stages, camsieve_format format);

/* For a failure's message. */
void print_job(const test_job *job);

#endif
