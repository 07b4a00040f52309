/* What the parts that time whole programs on a clip have in common. */
#ifndef TESTS_BENCH_SUITE_CONVERSION_H
#define TESTS_BENCH_SUITE_CONVERSION_H

#include "child.h"
#include "clips.h"

/* 600 frames of 1080p at 30 fps. */
struct clip clip_named(const struct suite *suite, const char *path);

/* As child_run(). It is a fault unless the program filters `frames` frames. */
struct outcome convert(struct suite *suite, int frames, const char *output,
                       const char *const words[]);

/* Keep the least time a frame of several runs. Start from a figure of zeros. */
void keep_best(struct figure *best_ms, const struct outcome *outcome, double seconds, int frames);

/* Add both times to the results, and make the check. */
void record_pair(struct suite *suite, struct check check);

/* One clip for both programs, each on one thread. */
struct ffmpeg_contest {
    const char *chain, *output; /* camsieve's; "-" is standard output, which is discarded */
    const char *graph, *muxer;  /* FFmpeg's, which writes to the same output */
};

/* Fill in both CPU times, and record the pair. */
void compare_with_ffmpeg(struct suite *suite, const struct clip *clip,
                         struct ffmpeg_contest contest, struct check check);

#endif
