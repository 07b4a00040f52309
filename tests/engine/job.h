/* A job is everything that camsieve_run() is given. Tests draw one at random, change what they
 * care about, and have it checked on every variant. */
#ifndef JOB_H
#define JOB_H

#include "picture.h"

#define MAX_OUTPUTS (CAMSIEVE_MAX_STAGES + 1)

typedef struct chain_text {
    char text[1024];
} chain_text;

typedef struct test_job {
    chain_text chain; /* canonical, for the reference to read */
    picture_spec picture;
    placement placement;
    camsieve_output outputs[MAX_OUTPUTS];
    int output_count;
    int block_width, block_height; /* of the textbook kernels */
    bool until_tuned;              /* repeat it for as long as the engine tries launch shapes */
} test_job;

/* Any stages, with any arguments. */
chain_text random_chain(rng *random, int length);

/* As often as not, some form of the grey, box, Sobel chain, which the back ends fuse. */
chain_text random_short_chain(rng *random);

/* A small picture of any kind, in any kind of memory, with any of the stages watched. */
test_job random_job(rng *random, const char *chain);

/* The same at a given size. */
test_job random_sized_job(rng *random, const char *chain, int width, int height);

/* Watch the stages whose bits are set, stage 0 being the lowest. */
void watch_stages(test_job *job, uint64_t stages, camsieve_format format);

/* For a failure's message. */
void print_job(const test_job *job);

#endif
