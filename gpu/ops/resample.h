/* Changing a picture's size along one axis: each result is a weighted sum of a run of the source.
 */
#ifndef GPU_OPS_RESAMPLE_H
#define GPU_OPS_RESAMPLE_H

#include "ops/image.h"

enum { RESAMPLE_SHIFT = 22, RESAMPLE_ONE = 1 << RESAMPLE_SHIFT };

struct resample {
    bool vertical;
    bool halves;   /* the runs say that result i is the mean of pixels 2 i and 2 i + 1 */
    int first_row; /* when horizontal: the source row that becomes the result's first */
    int taps;      /* the length of every run */
    size_t runs; /* in the constants, int32_t: for each result its run's start, then its weights */
    bool moves;  /* the runs change from frame to frame, and lie in aux 0 instead */
};

OP const int32_t *resample_run(const struct resample *resample, const uint8_t *constants, int at)
{
    return (const int32_t *)(constants + resample->runs) + (ptrdiff_t)at * (1 + resample->taps);
}

OP uint8_t resample_round(int sum)
{
    return (uint8_t)((sum + RESAMPLE_ONE / 2) >> RESAMPLE_SHIFT);
}

/* One pixel, from the run of pixels that lie `step` bytes apart, counting from `origin`. */
OP void resample_pixel(const int32_t *run, int taps, const uint8_t *origin, ptrdiff_t step,
                       int channels, uint8_t *out)
{
    const uint8_t *from = origin + run[0] * step;
    int sums[3] = {0, 0, 0};
    for (int i = 0; i < taps; i++)
        for (int c = 0; c < channels; c++)
            sums[c] += run[1 + i] * from[i * step + c];
    for (int c = 0; c < channels; c++)
        out[c] = resample_round(sums[c]);
}

#endif
