/* Clips of the demo scene or of the drawn person, which repeat their first 30 frames. */
#ifndef TESTS_BENCH_SUITE_CLIPS_H
#define TESTS_BENCH_SUITE_CLIPS_H

#include "bench/demo_jpegs.h"

struct clip {
    const char *path;
    int width, height, frames, fps;
};

void clip_write_mjpeg(const struct clip *clip, struct jpeg_style style); /* in AVI */
void clip_write_person_mjpeg(const struct clip *clip);
void clip_write_grey_y4m(const struct clip *clip);

#endif
