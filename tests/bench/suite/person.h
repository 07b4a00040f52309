/* Frames of the drawn person, for the filters whose work depends on what they see. */
#ifndef TESTS_BENCH_SUITE_PERSON_H
#define TESTS_BENCH_SUITE_PERSON_H

#include "media/bitmap.h"
#include "suite.h"

/* Frame `index` of `count`, which make one wave of the hand and so can be looped. It has a sensor's
 * noise. The mask, of the same size and without padding, may be NULL. */
void person_draw(int index, int count, struct bitmap bgr, uint8_t *mask);

/* The same as call frames: at 1080p they have about 314 KiB. Free them with coded_frames_free(). */
void person_jpegs_make(struct coded_frame frames[], int count, int width, int height);

/* Replace the inputs of a BGR or JPEG workload, before its chain is set. */
void workload_show_person(struct workload *workload);

#endif
