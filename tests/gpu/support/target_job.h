/* A job for camsieve_stream_run(): a chain, a picture that may be stored turned, and targets. */
#ifndef TESTS_GPU_SUPPORT_TARGET_JOB_H
#define TESTS_GPU_SUPPORT_TARGET_JOB_H

#include "job.h"
#include "jpegs.h"

#define DEFAULT_TARGET ((camsieve_target)CAMSIEVE_TARGET_INIT)
#define ALL_TURNS (CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP)

typedef struct target_job {
    test_job base; /* its outputs are not used */
    unsigned turn;
    jpeg_recipe jpeg; /* if it has a size, the input is such a JPEG, of the picture's seed */
    bool decodes_ahead;
    camsieve_target targets[CAMSIEVE_MAX_TARGETS];
    int count;
} target_job;

/* Any picture of this upright size, in any kind of memory, and a few targets of any kind. */
target_job random_target_job(rng *random, const char *chain, frame_size upright, unsigned turn);

/* For the longest chain: as many targets as there can be, which share no work. */
void use_most_targets(rng *random, target_job *job, bool on_every_stage);

/* Makes the job's input a JPEG of any kind. Its size stays. */
void use_random_jpeg(rng *random, target_job *job);

/* Any target for that stage. Its size is often close to that of the job's input. */
camsieve_target random_target(rng *random, const target_job *job, int stage);

/* The last stage in this format, at its own size. */
camsieve_target target_in(camsieve_format format);

/* For a failure's message. */
void print_target_job(const target_job *job);

#endif
