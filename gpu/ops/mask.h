/* Formulas around the network: lighting its input, finding what has moved, and choosing between
 * its answers for two ways up. All work on thumbnails of the network's size.
 */
#ifndef GPU_OPS_MASK_H
#define GPU_OPS_MASK_H

#include "ops/net.h"
#include "ops/pass.h"

/* Where nothing moves, the mask is a mean over about this long. */
#define MASK_MEMORY_S 0.5F

/* A change of up to STILL_CHANGE levels is noise. From MOVED_CHANGE on, the past counts nothing. */
enum { STILL_CHANGE = 6, MOVED_CHANGE = 14 };

/* The network can lose a person in the dark, and in glare too. One element: the gain that prevents
 * both. Each level counts by its own size, so that black bars or an unlit room around a bright face
 * count for little, and only up to a limit, so that a lamp does not count for everything. */
OP void exposure_at(const struct task *task, int x, int y)
{
    enum { SPACING = 12, MOST_COUNTED = 160, WANTED_LEVEL = 124, MOST_GAIN = 4 };
    int sum = 1, squares = 1;
    UNROLLED
    for (int row = SPACING / 2; row < NET_HEIGHT; row += SPACING) {
        UNROLLED
        for (int column = SPACING / 2; column < NET_WIDTH; column += SPACING) {
            struct bgr pixel = load_bgr(image_row(&task->in, row), column);
            int level = min_int(grey_from_colour(pixel.b, pixel.g, pixel.r), MOST_COUNTED);
            sum += level, squares += level * level;
        }
    }
    field_row(&task->out[0], y)[x] =
        clamp_float((float)(WANTED_LEVEL * sum) / (float)squares, 1, MOST_GAIN);
}

/* An element is a byte. aux: the gain. */
OP void expose_at(const struct task *task, int x, int y)
{
    int gain = (int)(*field_row(&task->aux[0], 0) * 256);
    image_row(&task->out[0], y)[x] = clamp_byte((image_row(&task->in, y)[x] * gain + 128) >> 8);
}

/* An element is a byte. A narrow picture goes in the middle, between grey bars. */
OP void pad_at(const struct task *task, int x, int y)
{
    int from = x - 3 * ((NET_WIDTH - task->in.width) / 2);
    image_row(&task->out[0], y)[x] =
        is_within(from, 0, 3 * task->in.width) ? image_row(&task->in, y)[from] : 128;
}

/* The level that lies `keep` / 256 of the way from `now` to `past`. It rounds towards `now`, so a
 * remainder of the past can never stay for good. */
OP uint8_t mix_with_past(uint8_t now, uint8_t past, uint8_t keep)
{
    uint8_t low = min_byte(now, past);
    return (uint8_t)(now + ((uint16_t)((past - low) * keep) >> 8) -
                     ((uint16_t)((now - low) * keep) >> 8));
}

/* An element is a pixel. aux: the past of out[0], which is a mean over time like the mask. Against
 * that a slow drift adds up until it is seen, whereas from frame to frame it would pass for noise.
 * A change counts for less under the gain in aux 1, which has raised the noise too.
 * out[1] is how much of the past to keep, in 1/256. */
OP void motion_at(const struct task *task, int x, int y)
{
    enum { SPAN = MOVED_CHANGE - STILL_CHANGE };
    const int most_kept = (int)(decay(task->elapsed_s, MASK_MEMORY_S) * 255);
    const int weight = (int)(512 / (1 + *field_row(&task->aux[1], 0)));
    struct bgr now = load_bgr(image_row(&task->in, y), x);
    struct bgr past = load_bgr(image_row(&task->aux[0], y), x);
    int change = max_byte(max_byte(distance_byte(now.b, past.b), distance_byte(now.g, past.g)),
                          distance_byte(now.r, past.r)) *
                     weight >>
                 8;
    uint8_t keep = (uint8_t)(most_kept * clamp_int(MOVED_CHANGE - change, 0, SPAN) / SPAN);
    store_bgr(image_row(&task->out[0], y), x,
              make_bgr(mix_with_past(now.b, past.b, keep), mix_with_past(now.g, past.g, keep),
                       mix_with_past(now.r, past.r, keep)));
    image_row(&task->out[1], y)[x] = keep;
}

/* An element is a row: how much surer of its people the first answer is than the second, in aux.
 * A sure pixel counts for an answer, and a doubtful one against it. */
OP void certainty_at(const struct task *task, int x, int y)
{
    const uint8_t *first = image_row(&task->in, y);
    const uint8_t *second = image_row(&task->aux[0], y);
    int sum = 0;
    for (int i = 0; i < task->in.width; i++)
        sum += first[i] * (4 * first[i] - 3 * 255) - second[i] * (4 * second[i] - 3 * 255);
    field_row(&task->out[0], y)[x] = (float)sum;
}

/* An element is a row, which comes from the surer answer. aux: the second, and the certainties. */
OP void surer_row_at(const struct task *task, int x, int y)
{
    float lead = 0;
    for (int row = 0; row < task->in.height; row++)
        lead += *field_row(&task->aux[1], row);
    const uint8_t *from = lead >= 0 ? image_row(&task->in, y) : image_row(&task->aux[0], y);
    for (; x < task->in.width; x++)
        image_row(&task->out[0], y)[x] = from[x];
}

#endif
