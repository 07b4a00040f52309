/* PASS_COLOUR */
#ifndef GPU_CPU_LOOPS_COLOUR_H
#define GPU_CPU_LOOPS_COLOUR_H

#include "cpu/loops/band.h"

OP void colour_row(camsieve_format format, struct yuv_weights weights, struct source_rows rows,
                   uint8_t *restrict out, int width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        store_bgr(out, x, unpack_colour(format, weights, rows, x));
}

/* Compilers vectorise neither three-byte pixels that come in pairs nor four-byte pairs that
 * become them. So YUV is first spread into three full rows. */
OP void spread_yuv(camsieve_format format, struct source_rows rows, int width, uint8_t *restrict y,
                   uint8_t *restrict u, uint8_t *restrict v)
{
    for (ptrdiff_t pair = 0; pair < width / 2; pair++) {
        for (int odd = 0; odd < 2; odd++) {
            struct yuv pixel = unpack_yuv(format, rows, pair, odd);
            y[2 * pair + odd] = pixel.y, u[2 * pair + odd] = pixel.u, v[2 * pair + odd] = pixel.v;
        }
    }
    struct yuv last = unpack_yuv(format, rows, (width - 1) / 2, (width - 1) % 2);
    y[width - 1] = last.y, u[width - 1] = last.u, v[width - 1] = last.v;
}

static void yuv_row(struct yuv_weights weights, const uint8_t *y, const uint8_t *u,
                    const uint8_t *v, uint8_t *restrict out, int width)
{
    for (ptrdiff_t x = 0; x < width; x++)
        store_bgr(out, x, colour_from_yuv(weights, (struct yuv){y[x], u[x], v[x]}));
}

static void colour_band(const struct task *task, const struct band *band)
{
    int width = task->in.width;
    struct yuv_weights weights = task->with.yuv;
    uint8_t *luma = band_row(band, 0);
    uint8_t *u = band_row(band, 1);
    uint8_t *v = band_row(band, 2);
    for (int y = band->top; y < band->bottom; y++) {
        struct source_rows rows = source_rows_at(&task->in, y);
        uint8_t *out = image_row(&task->out[0], y);
        switch (task->in.format) {
        case CAMSIEVE_FORMAT_GREY:
            colour_row(CAMSIEVE_FORMAT_GREY, weights, rows, out, width);
            continue;
        case CAMSIEVE_FORMAT_RGB:
            colour_row(CAMSIEVE_FORMAT_RGB, weights, rows, out, width);
            continue;
        case CAMSIEVE_FORMAT_YUV444:
            yuv_row(weights, rows.first, rows.second, rows.third, out, width);
            continue;
        case CAMSIEVE_FORMAT_YUYV:
            spread_yuv(CAMSIEVE_FORMAT_YUYV, rows, width, luma, u, v);
            break;
        case CAMSIEVE_FORMAT_UYVY:
            spread_yuv(CAMSIEVE_FORMAT_UYVY, rows, width, luma, u, v);
            break;
        case CAMSIEVE_FORMAT_NV12:
            spread_yuv(CAMSIEVE_FORMAT_NV12, rows, width, luma, u, v);
            break;
        default:
            spread_yuv(CAMSIEVE_FORMAT_YUV422, rows, width, luma, u, v);
        }
        yuv_row(weights, luma, u, v, out, width);
    }
}

#endif
