/* denoise: a mean over time, wherever a block has changed by no more than noise would change it.
 *
 * The noise is measured on every frame. So a clean picture is left alone, and in a noisy one a
 * ghost can only be fainter than the noise that hides it. In each formula that reads the frame,
 * the first aux is the last result.
 */
#ifndef GPU_OPS_DENOISE_H
#define GPU_OPS_DENOISE_H

#include "ops/pass.h"

enum { NOISE_PROBES_ACROSS = 16, NOISE_PROBES_DOWN = 9, NOISE_BLOCK_SIDE = 8 };

/* Noise and change are mean absolute differences, in 1/NOISE_ONE of a level. */
enum { NOISE_ONE = 16, NO_NOISE_READING = INT16_MAX };

OP int16_t *short_row(const struct image *image, int y)
{
    return (int16_t *)image_row(image, y);
}

/* The middle channel of the nearest pixel. */
OP int green_at(const struct image *image, int x, int y)
{
    int channels = image_channels(image);
    return image_row(
        image,
        min_int(y, image->height - 1))[min_int(x, image->width - 1) * channels + channels / 2];
}

/* What is measured of a whole frame, each as a median of probes. */
enum { USUAL_NOISE, USUAL_CHANGE, USUAL_COUNT };

/* An element is a probe of 4 by 4 places, with a plane for each measure. Noise shows both from
 * frame to frame and from pixel to pixel, whereas movement shows only in the first way and fine
 * detail only in the second. Further aux: the blocks' changes. */
OP void noise_probe_at(const struct task *task, int x, int y)
{
    enum { SIDE = 4, APART = 3 }; /* a JPEG's noise is alike in neighbouring pixels */
    const struct image *in = &task->in;
    const int left = (2 * x + 1) * in->width / (2 * NOISE_PROBES_ACROSS);
    const int top = (2 * y + 1) * in->height / (2 * NOISE_PROBES_DOWN);
    int in_time = 0, in_space = 0, levels = 0;
    UNROLLED
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = left + i % SIDE * APART;
        int row = top + i / SIDE * APART;
        int level = green_at(in, column, row);
        levels += level;
        in_time += abs_int(level - green_at(&task->aux[0], column, row));
        in_space +=
            abs_int(level - green_at(in, column + APART, row) - green_at(in, column, row + APART) +
                    green_at(in, column + APART, row + APART));
    }
    bool is_clipped = levels <= SIDE * SIDE || levels >= 253 * SIDE * SIDE;
    int noise = min_int(in_time, in_space) * NOISE_ONE / (SIDE * SIDE);
    int change = short_row(&task->aux[1], top / NOISE_BLOCK_SIDE)[left / NOISE_BLOCK_SIDE];
    int16_t *out = short_row(&task->out[0], y) + x;
    out[(ptrdiff_t)USUAL_NOISE * NOISE_PROBES_ACROSS] =
        (int16_t)(is_clipped ? NO_NOISE_READING : noise);
    out[(ptrdiff_t)USUAL_CHANGE * NOISE_PROBES_ACROSS] =
        (int16_t)(is_clipped ? NO_NOISE_READING : change);
}

OP int probes_below(const struct image *probes, int plane, int limit)
{
    int count = 0;
    UNROLLED
    for (int y = 0; y < NOISE_PROBES_DOWN; y++) {
        UNROLLED
        for (int x = 0; x < NOISE_PROBES_ACROSS; x++)
            count += short_row(probes, y)[plane * NOISE_PROBES_ACROSS + x] < limit;
    }
    return count;
}

/* An element is a measure: the median of its probes, by bisection, up to 32 levels. */
OP void noise_level_at(const struct task *task, int x, int y)
{
    int readings = probes_below(&task->in, x, NO_NOISE_READING);
    int median = 0;
    for (int step = 16 * NOISE_ONE; step > 0; step /= 2)
        if (2 * probes_below(&task->in, x, median + step) < readings)
            median += step;
    short_row(&task->out[0], y)[x] = (int16_t)median;
}

/* An element is a column of bytes, as high as a block. Its change goes into two planes: summed
 * without the signs, and with them. */
OP void column_change_at(const struct task *task, int x, int y)
{
    small_int unsigned_sum = 0, signed_sum = 0;
    UNROLLED
    for (int i = 0; i < NOISE_BLOCK_SIDE; i++) {
        int row = min_int(y * NOISE_BLOCK_SIDE + i, task->in.height - 1);
        uint8_t now = image_row(&task->in, row)[x];
        uint8_t past = image_row(&task->aux[0], row)[x];
        unsigned_sum = (small_int)(unsigned_sum + distance_byte(now, past));
        signed_sum = (small_int)(signed_sum + now - past);
    }
    int16_t *out = short_row(&task->out[0], y) + x;
    out[0] = (int16_t)unsigned_sum;
    out[task->with.formula.across] = (int16_t)signed_sum;
}

/* Noise cancels in a channel's sum with signs, so that shows a faint, even change which the sum
 * without them would miss. */
OP int change_of_block(const int16_t *unsigned_sums, const int16_t *signed_sums, int width,
                       int channels)
{
    enum { SHIFT_WEIGHT = 2 };
    int sum = 0, b = 0, g = 0, r = 0;
    for (int i = 0; i < width * channels; i++)
        sum += unsigned_sums[i];
    for (int i = 0; i < width * channels; i += channels)
        b += signed_sums[i], g += signed_sums[i + channels / 2], r += signed_sums[i + channels - 1];
    int shift = channels * max_int(max_int(abs_int(b), abs_int(g)), abs_int(r));
    return (sum + SHIFT_WEIGHT * shift) * (NOISE_ONE / NOISE_BLOCK_SIDE) / (width * channels);
}

/* An element is a block. aux: the last result, for its size. */
OP void block_change_at(const struct task *task, int x, int y)
{
    const int channels = image_channels(&task->aux[0]);
    const int16_t *sums = short_row(&task->in, y) + x * NOISE_BLOCK_SIDE * channels;
    const int16_t *signed_sums = sums + task->aux[0].width * channels;
    int width = min_int(task->aux[0].width - x * NOISE_BLOCK_SIDE, NOISE_BLOCK_SIDE);
    bool is_usual = width == NOISE_BLOCK_SIDE && channels == 3; /* worth code of its own */
    short_row(&task->out[0], y)[x] =
        (int16_t)(is_usual ? change_of_block(sums, signed_sums, NOISE_BLOCK_SIDE, 3)
                           : change_of_block(sums, signed_sums, width, channels));
}

/* An element is a block. out[0] is the time that its mean reaches back, which starts short after a
 * movement and then grows: the plain mean of the frames since is the cleanest there is. out[1] is
 * how much of the past to keep, in 1/256, repeated for each byte of the block's width.
 * aux: the usual measures, and the past of out[0]. */
OP void stillness_at(const struct task *task, int x, int y)
{
    const struct image *changes = &task->in;
    const int across = task->with.formula.across;
    const float strength = task->with.formula.with.strength;
    const int16_t *row = short_row(changes, y);
    int around = row[max_int(x - 1, 0)] + row[min_int(x + 1, across - 1)] +
                 short_row(changes, max_int(y - 1, 0))[x] +
                 short_row(changes, min_int(y + 1, changes->height - 1))[x];

    /* Movement changes neighbours too. A lone block may only have been rounded by a JPEG. */
    float change = max_float((float)(2 * row[x] + around) / 6, 0.6F * (float)row[x]);

    /* Most blocks are still, unless the camera moves. Then the noise limits what counts as usual,
     * and where fine detail passes for noise, the strength does. */
    const int16_t *measures = short_row(&task->aux[0], 0);
    int usual = clamp_int(min_int(measures[USUAL_CHANGE], 3 * measures[USUAL_NOISE]), 1,
                          (int)((8 + 24 * strength) * NOISE_ONE));
    float moved = 1.55F + 0.5F * strength, fading = 0.45F; /* in usual changes */
    float stillness = task->elapsed_s == NO_PAST
                          ? 0
                          : clamp_float((moved - change / (float)usual) / fading, 0, 1);

    float longest_s = 0.01F + 0.6F * strength;
    float span_s =
        stillness * min_float(field_row(&task->aux[1], y)[x] + task->elapsed_s, longest_s);
    field_row(&task->out[0], y)[x] = span_s;
    uint8_t keep = (uint8_t)(int)(255 * stillness * span_s / (span_s + task->elapsed_s));

    const int block_bytes = task->out[1].width / across;
    uint8_t *out = image_row(&task->out[1], y) + x * block_bytes;
    for (int channel = 0; channel < block_bytes; channel += NOISE_BLOCK_SIDE)
        for (int i = 0; i < NOISE_BLOCK_SIDE; i++)
            out[channel + i] = keep;
}

/* An element is a byte. Something too small to change its block's mean must leave no ghost either,
 * so beyond a limit the past fades out here too. Further aux: the stillness, and the usual
 * measures. */
OP void denoise_at(const struct task *task, int x, int y)
{
    const uint8_t limit = (uint8_t)(4 * short_row(&task->aux[2], 0)[USUAL_NOISE] / NOISE_ONE);
    uint8_t now = image_row(&task->in, y)[x];
    uint8_t past = image_row(&task->aux[0], y)[x];
    uint8_t apart = distance_byte(now, past);
    uint8_t twice = (uint8_t)(2 * limit);
    uint8_t believed = min_byte(apart, (uint8_t)(twice - min_byte(apart, twice)));
    uint8_t keep = image_row(&task->aux[1], y / NOISE_BLOCK_SIDE)[x];
    uint8_t step = (uint8_t)((uint16_t)(believed * keep + 128) >> 8);
    image_row(&task->out[0], y)[x] = (uint8_t)(past > now ? now + step : now - step);
}

#endif
