/* PASS_REMAP */
#ifndef GPU_CPU_LOOPS_REMAP_H
#define GPU_CPU_LOOPS_REMAP_H

#include "cpu/loops/band.h"

#include <string.h>

/* Row y of the result, from pixel `first` on, a pixel at a time. */
OP void remap_pixels(const struct task *task, int y, ptrdiff_t first, ptrdiff_t channels)
{
    const struct remap *remap = &task->with.remap;
    const uint8_t *from = remap_source(remap, &task->in, 0, y);
    uint8_t *to = image_row(&task->out[0], y);
    ptrdiff_t step = remap->right_dx * channels + remap->right_dy * (ptrdiff_t)task->in.strides[0];
    for (ptrdiff_t x = first, width = task->out[0].width; x < width; x++)
        memcpy(to + x * channels, from + x * step, (size_t)channels);
}

static void reverse_bytes(const uint8_t *last, uint8_t *restrict out, int count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = last[-i];
}

/* Make row y, or a few rows from there that lie above `bottom`. Returns how many. */
static int remap_colour_rows(const struct task *task, int y, int bottom)
{
    ptrdiff_t done = 0;
    int rows = 1;
#ifdef HAS_VECTOR_REMAP
    if (task->with.remap.right_dx < 0) {
        done = mirror_vectors(remap_source(&task->with.remap, &task->in, 0, y),
                              image_row(&task->out[0], y), task->out[0].width, task->in.strides[0]);
    } else if (y + TURN_ROWS <= bottom) {
        done = turn_vectors(task, y);
        rows = TURN_ROWS;
    }
#else
    (void)bottom;
#endif
    for (int i = 0; i < rows; i++)
        remap_pixels(task, y + i, done, 3);
    return rows;
}

enum { TILE_SIDE = 8 };

/* Transpose 8x8 bytes, held as little-endian words: swap the two off-diagonal quarters of the whole
 * tile, then those of each quarter, and so on. */
OP void transpose_tile(uint64_t words[TILE_SIDE])
{
    uint64_t mask = UINT32_MAX;
    UNROLLED
    for (int step = TILE_SIDE / 2; step; step /= 2, mask ^= mask << 8 * step) {
        UNROLLED
        for (int i = 0; i < TILE_SIDE; i++) {
            if (i & step)
                continue;
            uint64_t difference = (words[i] >> 8 * step ^ words[i + step]) & mask;
            words[i] ^= difference << 8 * step;
            words[i + step] ^= difference;
        }
    }
}

/* A quarter turn of grey, for TILE_SIDE rows from y. A pixel at a time, each would cost a cache
 * line of its own. */
static void turn_grey_rows(const struct task *task, int y)
{
    const struct remap remap = task->with.remap;
    int first = remap.down_dx > 0 ? y : y + TILE_SIDE - 1; /* the source's leftmost column */
    const uint8_t *from = remap_source(&remap, &task->in, 0, first);
    uint8_t *to = image_row(&task->out[0], first);
    ptrdiff_t from_step = remap.right_dy * (ptrdiff_t)task->in.strides[0];
    ptrdiff_t to_step = remap.down_dx * (ptrdiff_t)task->out[0].strides[0];
    ptrdiff_t x = 0;
    for (ptrdiff_t width = task->out[0].width; x + TILE_SIDE <= width; x += TILE_SIDE) {
        uint64_t words[TILE_SIDE];
        for (int i = 0; i < TILE_SIDE; i++)
            memcpy(&words[i], from + (x + i) * from_step, sizeof *words);
        transpose_tile(words);
        for (int i = 0; i < TILE_SIDE; i++)
            memcpy(to + i * to_step + x, &words[i], sizeof *words);
    }
    for (int i = 0; i < TILE_SIDE; i++)
        remap_pixels(task, y + i, x, 1);
}

static void remap_band(const struct task *task, const struct band *band)
{
    const struct remap *remap = &task->with.remap;
    const struct image *out = &task->out[0];
    int channels = image_channels(out);
    for (int y = band->top; y < band->bottom; y++) {
        const uint8_t *from = remap_source(remap, &task->in, 0, y);
        if (remap->right_dx > 0) {
            memcpy(image_row(out, y), from, (size_t)out->width * (size_t)channels);
        } else if (channels == 3) {
            y += remap_colour_rows(task, y, band->bottom) - 1;
        } else if (remap->right_dx < 0) {
            reverse_bytes(from, image_row(out, y), out->width);
        } else if (y + TILE_SIDE <= band->bottom) {
            turn_grey_rows(task, y);
            y += TILE_SIDE - 1;
        } else {
            remap_pixels(task, y, 0, 1);
        }
    }
}

#endif
