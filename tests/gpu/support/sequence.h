/* Seeded videos of the drawn people, for the filters that remember. Light, noise, times, formats
 * and turns are drawn at random, and the chain and the targets change on the way. */
#ifndef TESTS_GPU_SUPPORT_SEQUENCE_H
#define TESTS_GPU_SUPPORT_SEQUENCE_H

#include "target_job.h"

typedef struct test_step {
    int64_t time_ns; /* now and then that of the step before */
    camsieve_chain *chain;
    target_job job; /* its first target is the chain's whole result */
    test_picture picture;
    test_jpeg jpeg; /* if it has data, it is the input instead of the picture */
} test_step;

typedef struct test_sequence {
    test_step *steps;
    int length;
} test_sequence;

typedef struct sequence_spec {
    const char *chain;
    const char *other_chain; /* for a while in the middle; may be NULL */
    frame_size size;         /* upright */
    int length;
    bool is_jpeg; /* else it is so only by chance */
} sequence_spec;

test_sequence sequence_draw(rng *random, const sequence_spec *spec);
void sequence_free(test_sequence *sequence);

/* The stream is one of the engine's. */
camsieve_status step_run(const test_step *step, camsieve_engine *engine, camsieve_stream *stream,
                         camsieve_frame *results[CAMSIEVE_MAX_TARGETS]);

#endif
