/* Holding the engine's results against the reference. */
#ifndef TESTS_GPU_SUPPORT_CHECK_H
#define TESTS_GPU_SUPPORT_CHECK_H

#include "job.h"
#include "variants.h"

/* Fails the test unless the job follows the rules, with the same bytes on every variant of the
 * suite.
 *
 * The plainest engine runs the chain with every stage watched. Each stage is held against the
 * reference's result for the engine's own previous stage, so that tolerances do not add up. Every
 * variant must then give exactly those bytes, although it may fuse the stages that are not watched.
 * Stages that use the people's mask have only that second check.
 *
 * The job runs on its own picture and then on noise, and each result is overwritten with the
 * opposite of the right answer before it returns to the pool. A pixel that the engine does not
 * write, in a result or in its scratch memory, is then wrong.
 */
void check_job(const test_suite *suite, const test_job *job);

/* Checks the default chain at this size, since it has the most code of its own, and some other. */
void check_size(const test_suite *suite, rng *random, int width, int height);

/* A frame around the image's own pixels. */
camsieve_frame *image_frame(const ref_image *image);

/* A copy of a grey or BGR frame. */
ref_image frame_image(const camsieve_frame *frame);

/* The chain's result, unchecked. */
ref_image filter_image(camsieve_engine *engine, const char *text, const ref_image *image);

#endif
