/* Types and helpers for all pixel arithmetic. Everything in this folder compiles as C for the
 * CPU and as CUDA for the GPU, which is why both give the same bytes.
 */
#ifndef GPU_OPS_IMAGE_H
#define GPU_OPS_IMAGE_H

#include "camsieve.h"

#ifdef __CUDACC__
#define OP static __host__ __device__ __forceinline__
#else
#define OP static inline __attribute__((always_inline))
#endif

/* Put before a loop over a small array, to unroll it so that the array can live in registers. It
 * is empty in nvcc's host pass, which accepts neither pragma. */
#if defined(__CUDA_ARCH__)
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

/* For numbers that fit 16 bits. That is what the CPU's vectors are fastest on, whereas the GPU
 * would spend instructions on narrowing them. */
#ifdef __CUDA_ARCH__
typedef int small_int;
#else
typedef int16_t small_int;
#endif

enum { MAX_PLANES = 3 };

/* Rows that the engine lays out start on a multiple of this: one PCIe request, two cache lines. */
enum { ROW_ALIGNMENT = 128 };

/* A view of pixels, in host or in device memory. It owns nothing. */
struct image {
    camsieve_format format;
    int width, height;
    uint8_t *planes[MAX_PLANES];
    size_t strides[MAX_PLANES];
};

struct bgr {
    uint8_t b, g, r;
};

OP int min_int(int a, int b)
{
    return a < b ? a : b;
}

OP int max_int(int a, int b)
{
    return a > b ? a : b;
}

OP int clamp_int(int value, int low, int high)
{
    return min_int(max_int(value, low), high);
}

OP uint8_t clamp_byte(int value)
{
    return (uint8_t)clamp_int(value, 0, 255);
}

/* a * b / 65536, rounded down: one instruction on 16-bit vectors. */
OP int16_t multiply_high(int16_t a, int16_t b)
{
    return (int16_t)((a * b) >> 16);
}

/* clamp_byte() for compilers that would otherwise widen their vectors to 32 bits. */
OP uint8_t byte_from_short(int16_t value)
{
    value = (int16_t)(value < 0 ? 0 : value);
    return (uint8_t)(value > 255 ? 255 : value);
}

OP uint8_t byte_from_sixteenths(int16_t value)
{
    return byte_from_short((int16_t)(value >> 4));
}

OP uint8_t min_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

OP uint8_t max_byte(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

OP int divide_up(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

OP size_t round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

OP uint8_t *plane_row(const struct image *image, int plane, int y)
{
    return image->planes[plane] + (size_t)y * image->strides[plane];
}

OP uint8_t *image_row(const struct image *image, int y)
{
    return plane_row(image, 0, y);
}

/* Between stages a picture is grey or BGR. */
OP int image_channels(const struct image *image)
{
    return image->format == CAMSIEVE_FORMAT_GREY ? 1 : 3;
}

OP struct bgr make_bgr(uint8_t b, uint8_t g, uint8_t r)
{
    struct bgr pixel = {b, g, r};
    return pixel;
}

OP struct bgr load_bgr(const uint8_t *row, ptrdiff_t x)
{
    return make_bgr(row[3 * x], row[3 * x + 1], row[3 * x + 2]);
}

OP void store_bgr(uint8_t *row, ptrdiff_t x, struct bgr pixel)
{
    row[3 * x] = pixel.b;
    row[3 * x + 1] = pixel.g;
    row[3 * x + 2] = pixel.r;
}

#endif
