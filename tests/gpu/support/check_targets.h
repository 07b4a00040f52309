/* Holding the results of targets against the reference. */
#ifndef TESTS_GPU_SUPPORT_CHECK_TARGETS_H
#define TESTS_GPU_SUPPORT_CHECK_TARGETS_H

#include "target_job.h"
#include "variants.h"

/* Fails the test unless each target follows the rules, with the same bytes on every variant.
 *
 * The reference turns the picture, and camsieve_run() makes the stages of that: check_job() is what
 * tests those. The reference then fits and packs each target's stage. The plainest engine's result
 * may differ from that by 1 level for scaling, and by 1 for a conversion; black is exact.
 * Unfiltered YUV must reach YUV without being clipped to what BGR can hold.
 *
 * As in check_job(), the job runs on its own picture and then on noise, and results are spoilt
 * before they return to the pool.
 */
void check_targets(const test_suite *suite, const target_job *job);

/* A chain, and a stream on each engine of a suite, for jobs that follow each other. */
typedef struct test_video {
    camsieve_chain *chain;
    camsieve_stream *streams[MAX_VARIANTS];
} test_video;

test_video video_open(const test_suite *suite, const char *chain);
void video_close(test_video *video);

/* check_targets() for the video's next frames. The job's chain must be the video's. */
void check_video(const test_suite *suite, const test_video *video, const target_job *job);

/* Says how two frames differ, if they do: in format, size, colour or any byte of a row. */
bool frames_are_equal(const camsieve_frame *got, const camsieve_frame *expected);

/* Overwrites a result with the opposite of the right one, so that a pixel which the engine does not
 * write into that memory next time is wrong. */
void spoil_frame(const camsieve_frame *frame, const camsieve_frame *expected);

void release_frames(camsieve_frame *const frames[], int count);

#endif
