/* What every loop is given: a band of rows to make, and row buffers to work in. */
#ifndef GPU_CPU_LOOPS_BAND_H
#define GPU_CPU_LOOPS_BAND_H

#include "ops/pass.h"

#include <string.h>

enum { BAND_ROWS = 16, BAND_MARGIN_PIXELS = 256 };

/* The rows of the result that one thread makes, and its private row buffers. */
struct band {
    int top, bottom; /* top <= y < bottom */
    uint8_t *rows;   /* BAND_ROWS buffers in one block; a loop may use several as one */
    size_t row_bytes;
};

/* A row buffer holds a BGR row and its margins, or in each third a channel. A third is an odd
 * number of cache lines, so that a column of many rows does not crowd into a few sets of the cache.
 */
static inline size_t band_row_bytes(int width)
{
    return 3 *
           (round_up((size_t)width + 2 * BAND_MARGIN_PIXELS, ROW_ALIGNMENT) + ROW_ALIGNMENT / 2);
}

static inline void *band_row(const struct band *band, int index)
{
    return band->rows + (size_t)index * band->row_bytes;
}

/* Copy row y into a row buffer, with its outermost pixels repeated `reach` times on each side (up
 * to BAND_MARGIN_PIXELS), so that a loop needs no special case for them. Returns where the row's
 * first pixel lies. */
static inline const uint8_t *padded_row(const struct image *in, int y, int reach, uint8_t *buffer)
{
    ptrdiff_t channels = image_channels(in);
    ptrdiff_t samples = in->width * channels;
    uint8_t *row = buffer + 3 * (ptrdiff_t)BAND_MARGIN_PIXELS;
    memcpy(row, image_row(in, y), (size_t)samples);
    for (ptrdiff_t i = 0; i < reach * channels; i++) {
        row[-1 - i] = row[channels - 1 - i];
        row[samples + i] = row[samples - channels + i];
    }
    return row;
}

/* A row of colour, with a row for each channel. */
struct channels {
    uint8_t *b, *g, *r;
};

/* Between two loops that both work on channels, a BGR picture has a plane for each. */
static inline bool has_channel_planes(const struct image *image)
{
    return image->format == CAMSIEVE_FORMAT_BGR && image->planes[1];
}

/* Whether two rows share their chroma. */
static inline bool has_paired_rows(const struct image *image)
{
    return image->format == CAMSIEVE_FORMAT_NV12 || image->format == CAMSIEVE_FORMAT_YUV420;
}

typedef void (*band_loop)(const struct task *task, const struct band *band);

#endif
