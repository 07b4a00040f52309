/* From a source's own format to grey or to BGR. */
#ifndef GPU_OPS_UNPACK_H
#define GPU_OPS_UNPACK_H

#include "ops/image.h"

enum { YUV_SHIFT = 13 };

/* One matrix and range, in units of 2^-YUV_SHIFT. */
struct yuv_weights {
    int16_t black, y, u_to_b, u_to_g, v_to_g, v_to_r;
};

OP uint8_t grey_from_colour(int b, int g, int r)
{
    return (uint8_t)((3735 * b + 19235 * g + 9798 * r + 16384) >> 15);
}

/* round((y - 16) * 255 / 219), in steps that fit 16 bits, so that vectors hold twice as many. */
OP uint8_t grey_from_limited(uint8_t y)
{
    uint8_t above_black = y < 16 ? 16 : y;
    uint8_t in_range = above_black > 235 ? 235 : above_black;
    return (uint8_t)((uint16_t)((in_range - 16) * 255 + 109) / 219);
}

struct yuv {
    uint8_t y, u, v;
};

OP struct yuv make_yuv(uint8_t y, uint8_t u, uint8_t v)
{
    struct yuv pixel = {y, u, v};
    return pixel;
}

/* In sixteenths of a level, so that every step fits 16 bits. */
OP struct bgr colour_from_yuv(struct yuv_weights weights, struct yuv pixel)
{
    int16_t y = (int16_t)((pixel.y - weights.black) * 128);
    int16_t u = (int16_t)((pixel.u - 128) * 128);
    int16_t v = (int16_t)((pixel.v - 128) * 128);
    int16_t luma = (int16_t)(multiply_high(y, weights.y) + 9); /* 8 rounds; 1 offsets truncation */
    int16_t b = (int16_t)(luma + multiply_high(u, weights.u_to_b));
    int16_t g =
        (int16_t)(luma + multiply_high(u, weights.u_to_g) + multiply_high(v, weights.v_to_g));
    int16_t r = (int16_t)(luma + multiply_high(v, weights.v_to_r));
    return make_bgr(byte_from_sixteenths(b), byte_from_sixteenths(g), byte_from_sixteenths(r));
}

/* Pixel x of a row of the first plane, as grey. Callers pass a constant `format`, so that the
 * compiler removes the switch. */
OP uint8_t unpack_grey(camsieve_format format, bool limited, const uint8_t *row, ptrdiff_t x)
{
    uint8_t luma;
    switch (format) {
    case CAMSIEVE_FORMAT_BGR:
        return grey_from_colour(row[3 * x], row[3 * x + 1], row[3 * x + 2]);
    case CAMSIEVE_FORMAT_RGB:
        return grey_from_colour(row[3 * x + 2], row[3 * x + 1], row[3 * x]);
    case CAMSIEVE_FORMAT_YUYV:
        luma = row[2 * x];
        break;
    case CAMSIEVE_FORMAT_UYVY:
        luma = row[2 * x + 1];
        break;
    default:
        luma = row[x];
    }
    return limited ? grey_from_limited(luma) : luma;
}

/* The rows of each plane that hold one row of pixels. */
struct source_rows {
    const uint8_t *first, *second, *third;
};

OP struct source_rows source_rows_at(const struct image *image, int y)
{
    bool halved = image->format == CAMSIEVE_FORMAT_NV12 || image->format == CAMSIEVE_FORMAT_YUV420;
    int chroma_y = halved ? y / 2 : y;
    struct source_rows rows = {image_row(image, y),
                               image->planes[1] ? plane_row(image, 1, chroma_y) : NULL,
                               image->planes[2] ? plane_row(image, 2, chroma_y) : NULL};
    return rows;
}

/* Pixel 2 * pair + odd of a YUV format. Most of them store chroma once for each pair. */
OP struct yuv unpack_yuv(camsieve_format format, struct source_rows rows, ptrdiff_t pair, int odd)
{
    const uint8_t *first = rows.first;
    ptrdiff_t x = 2 * pair + odd;
    switch (format) {
    case CAMSIEVE_FORMAT_YUYV:
        return make_yuv(first[2 * x], first[4 * pair + 1], first[4 * pair + 3]);
    case CAMSIEVE_FORMAT_UYVY:
        return make_yuv(first[2 * x + 1], first[4 * pair], first[4 * pair + 2]);
    case CAMSIEVE_FORMAT_NV12:
        return make_yuv(first[x], rows.second[2 * pair], rows.second[2 * pair + 1]);
    case CAMSIEVE_FORMAT_YUV444:
        return make_yuv(first[x], rows.second[x], rows.third[x]);
    default:
        return make_yuv(first[x], rows.second[pair], rows.third[pair]);
    }
}

/* Pixel x of any format but BGR, as BGR. */
OP struct bgr unpack_colour(camsieve_format format, struct yuv_weights weights,
                            struct source_rows rows, ptrdiff_t x)
{
    const uint8_t *first = rows.first;
    if (format == CAMSIEVE_FORMAT_GREY)
        return make_bgr(first[x], first[x], first[x]);
    if (format == CAMSIEVE_FORMAT_RGB)
        return make_bgr(first[3 * x + 2], first[3 * x + 1], first[3 * x]);
    return colour_from_yuv(weights, unpack_yuv(format, rows, x / 2, (int)(x % 2)));
}

#endif
