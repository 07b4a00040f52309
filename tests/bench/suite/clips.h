/* Clips of the demo scene, which repeat its first second. */
#ifndef TESTS_BENCH_SUITE_CLIPS_H
#define TESTS_BENCH_SUITE_CLIPS_H

struct clip {
    const char *path;
    int width, height, frames;
};

void clip_write_mjpeg(const struct clip *clip); /* 4:2:2 in AVI, as webcams send it */
void clip_write_grey_y4m(const struct clip *clip);

#endif
