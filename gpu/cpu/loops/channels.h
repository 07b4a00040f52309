/* Arithmetic that mixes channels vectorises only if each channel has a row of its own. A loop gets
 * such rows here, whether the picture is interleaved or planar: see has_channel_planes().
 */
#ifndef GPU_CPU_LOOPS_CHANNELS_H
#define GPU_CPU_LOOPS_CHANNELS_H

#include "cpu/loops/band.h"

static void split_pixels(const uint8_t *row, uint8_t *restrict b, uint8_t *restrict g,
                         uint8_t *restrict r, ptrdiff_t first, ptrdiff_t width)
{
    for (ptrdiff_t x = first; x < width; x++)
        b[x] = row[3 * x], g[x] = row[3 * x + 1], r[x] = row[3 * x + 2];
}

static void split_row(const uint8_t *row, struct channels to, int width)
{
    ptrdiff_t done = 0;
#ifdef HAS_VECTOR_CHANNELS
    done = split_vectors(row, to, width);
#endif
    split_pixels(row, to.b, to.g, to.r, done, width);
}

static void join_row(struct channels from, uint8_t *restrict row, int width)
{
    ptrdiff_t x = 0;
#ifdef HAS_VECTOR_CHANNELS
    x = join_vectors(from, row, width);
#endif
    for (; x < width; x++)
        store_bgr(row, x, make_bgr(from.b[x], from.g[x], from.r[x]));
}

/* BGR to RGB, or back. */
static void swap_red_and_blue(const uint8_t *in, uint8_t *restrict out, int width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        store_bgr(out, x, make_bgr(in[3 * x + 2], in[3 * x + 1], in[3 * x]));
}

/* Three of the band's row buffers. */
static struct channels band_channels(const struct band *band, int first)
{
    return (struct channels){band_row(band, first), band_row(band, first + 1),
                             band_row(band, first + 2)};
}

/* Where to work on row y of a BGR picture: in its own planes if it has them, else in `spare`. */
static struct channels channels_at(const struct image *image, int y, struct channels spare)
{
    if (!has_channel_planes(image))
        return spare;
    return (struct channels){plane_row(image, 0, y), plane_row(image, 1, y),
                             plane_row(image, 2, y)};
}

/* The channels of row y, split into `spare` if need be. Grey is three times the same row. */
static struct channels read_channels(const struct image *in, int y, struct channels spare)
{
    uint8_t *row = image_row(in, y);
    if (image_channels(in) == 1)
        return (struct channels){row, row, row};
    if (!has_channel_planes(in))
        split_row(row, spare, in->width);
    return channels_at(in, y, spare);
}

static void copy_channel(uint8_t *to, const uint8_t *from, int width)
{
    if (to != from)
        memcpy(to, from, (size_t)width);
}

static void copy_channels(struct channels to, struct channels from, int width)
{
    copy_channel(to.b, from.b, width);
    copy_channel(to.g, from.g, width);
    copy_channel(to.r, from.r, width);
}

/* Make these the channels of row y. It costs nothing if they lie there already. */
static void write_channels(const struct image *out, int y, struct channels from)
{
    if (has_channel_planes(out))
        copy_channels(channels_at(out, y, from), from, out->width);
    else
        join_row(from, image_row(out, y), out->width);
}

#endif
