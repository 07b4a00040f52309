/* PASS_COLOUR */
#ifndef GPU_CPU_LOOPS_COLOUR_H
#define GPU_CPU_LOOPS_COLOUR_H

#include "cpu/loops/channels.h"

/* From pixel `first`, which is even. A pair of pixels at a time, since most formats store so. */
OP void yuv_pixels(camsieve_format format, struct yuv_weights weights, struct source_rows rows,
                   uint8_t *restrict b, uint8_t *restrict g, uint8_t *restrict r, ptrdiff_t first,
                   ptrdiff_t width)
{
    for (ptrdiff_t pair = first / 2; pair < width / 2; pair++) {
        for (int odd = 0; odd < 2; odd++) {
            struct bgr pixel = colour_from_yuv(weights, unpack_yuv(format, rows, pair, odd));
            b[2 * pair + odd] = pixel.b, g[2 * pair + odd] = pixel.g, r[2 * pair + odd] = pixel.r;
        }
    }
    struct bgr last = unpack_colour(format, weights, rows, width - 1);
    b[width - 1] = last.b, g[width - 1] = last.g, r[width - 1] = last.r;
}

OP void yuv_row(camsieve_format format, struct yuv_weights weights, struct source_rows rows,
                struct channels to, int width)
{
    ptrdiff_t done = 0;
#ifdef HAS_VECTOR_COLOUR
    done = yuv_vectors(format, weights, rows, to, width);
#endif
    yuv_pixels(format, weights, rows, to.b, to.g, to.r, done, width);
}

/* The channels of row y, which are put in `to` unless the source has them already. */
static struct channels colour_row(const struct task *task, int y, struct channels to)
{
    const struct image *in = &task->in;
    struct source_rows rows = source_rows_at(in, y);
    switch (in->format) {
    case CAMSIEVE_FORMAT_GREY:
        return read_channels(in, y, to);
    case CAMSIEVE_FORMAT_RGB:
        split_row(rows.first, (struct channels){to.r, to.g, to.b}, in->width);
        break;
    case CAMSIEVE_FORMAT_YUYV:
        yuv_row(CAMSIEVE_FORMAT_YUYV, task->with.yuv, rows, to, in->width);
        break;
    case CAMSIEVE_FORMAT_UYVY:
        yuv_row(CAMSIEVE_FORMAT_UYVY, task->with.yuv, rows, to, in->width);
        break;
    case CAMSIEVE_FORMAT_NV12:
        yuv_row(CAMSIEVE_FORMAT_NV12, task->with.yuv, rows, to, in->width);
        break;
    case CAMSIEVE_FORMAT_YUV444:
        yuv_row(CAMSIEVE_FORMAT_YUV444, task->with.yuv, rows, to, in->width);
        break;
    default:
        yuv_row(CAMSIEVE_FORMAT_YUV422, task->with.yuv, rows, to, in->width);
    }
    return to;
}

static void colour_band(const struct task *task, const struct band *band)
{
    const struct image *out = &task->out[0];
    for (int y = band->top; y < band->bottom; y++) {
        struct channels row = channels_at(out, y, band_channels(band, 0));
        if (task->in.format == CAMSIEVE_FORMAT_RGB && !has_channel_planes(out))
            swap_red_and_blue(image_row(&task->in, y), image_row(out, y), out->width);
        else
            write_channels(out, y, colour_row(task, y, row));
    }
}

#endif
