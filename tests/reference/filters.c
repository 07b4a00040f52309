/* The filters: one function and one row each. */
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int argument(const ref_arguments *arguments, int index, int fallback)
{
    return index < arguments->count ? (int)arguments->values[index] : fallback;
}

/* The positions within `reach` of `centre` that lie between 0 and size - 1. */
typedef struct span {
    int first, last;
} span;

static span span_around(int centre, int reach, int size)
{
    return (span){centre - reach < 0 ? 0 : centre - reach,
                  centre + reach >= size ? size - 1 : centre + reach};
}

static ref_image grey(const ref_image *input, const ref_arguments *arguments)
{
    (void)arguments;
    return ref_image_convert(input, 1);
}

static ref_image mirror(const ref_image *input, const ref_arguments *arguments)
{
    (void)arguments;
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
            memcpy(ref_pixel(&result, x, y), ref_pixel(input, input->width - 1 - x, y),
                   input->channels);
    return result;
}

/* Each row's window is summed column by column, or a box of 255 would take minutes. */
static ref_image box(const ref_image *input, const ref_arguments *arguments)
{
    int box_width = argument(arguments, 0, 3);
    int box_height = argument(arguments, 1, box_width);
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    int *column_sums = ref_allocate(input->width, sizeof *column_sums);
    for (int c = 0; c < input->channels; c++) {
        for (int y = 0; y < input->height; y++) {
            span rows = span_around(y, box_height / 2, input->height);
            for (int x = 0; x < input->width; x++) {
                column_sums[x] = 0;
                for (int row = rows.first; row <= rows.last; row++)
                    column_sums[x] += ref_pixel(input, x, row)[c];
            }
            for (int x = 0; x < input->width; x++) {
                span columns = span_around(x, box_width / 2, input->width);
                int sum = 0;
                for (int column = columns.first; column <= columns.last; column++)
                    sum += column_sums[column];
                int count = (rows.last - rows.first + 1) * (columns.last - columns.first + 1);
                ref_pixel(&result, x, y)[c] = (uint8_t)(sum / count);
            }
        }
    }
    free(column_sums);
    return result;
}

static int convolve_3x3(const ref_image *image, int x, int y, const int weights[3][3])
{
    int sum = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            sum += weights[row][column] * *ref_pixel(image, x + column - 1, y + row - 1);
    return sum;
}

static ref_image sobel(const ref_image *input, const ref_arguments *arguments)
{
    static const int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    static const int down[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
    ref_image luma = grey(input, arguments);
    ref_image result = ref_image_new(input->width, input->height, 1);
    for (int y = 1; y < input->height - 1; y++) {
        for (int x = 1; x < input->width - 1; x++) {
            int gx = convolve_3x3(&luma, x, y, across);
            int gy = convolve_3x3(&luma, x, y, down);
            *ref_pixel(&result, x, y) = (uint8_t)fmin(255, floor(sqrt(gx * gx + gy * gy)));
        }
    }
    ref_image_free(&luma);
    return result;
}

static const ref_filter filters[] = {
    {.name = "grey", .apply = grey, .reads_luma = true},
    {.name = "mirror", .apply = mirror},
    {.name = "box", .apply = box},
    {.name = "sobel", .apply = sobel, .reads_luma = true},
};

const ref_filter *ref_filter_named(const char *name)
{
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        if (strcmp(filters[i].name, name) == 0)
            return &filters[i];
    return NULL;
}
