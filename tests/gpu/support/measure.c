#include "measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { HALF = 128 };

void assert_within(double figure, double lowest, double highest, const char *format, ...)
{
    char words[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    if (!(figure >= lowest))
        fail_test("%s: %g is below %g", words, figure, lowest);
    if (figure > highest)
        fail_test("%s: %g is above %g", words, figure, highest);
}

ref_area whole_area(const ref_image *image)
{
    return (ref_area){0, 0, image->width, image->height};
}

static void assert_same_shape(const ref_image *a, const ref_image *b)
{
    if (a->width != b->width || a->height != b->height || a->channels != b->channels)
        fail_test("%dx%d with %d channels is not %dx%d with %d", a->width, a->height, a->channels,
                  b->width, b->height, b->channels);
}

/* From `b`'s pixel so far to the right and below, or without `b` from black. */
static double mean_distance(const ref_image *a, const ref_image *b, ref_area area, int right,
                            int below)
{
    const int row_bytes = area.width * a->channels;
    int64_t sum = 0;
    for (int y = area.top; y < area.top + area.height; y++) {
        const uint8_t *row = ref_pixel(a, area.left, y);
        const uint8_t *other = b ? ref_pixel(b, area.left + right, y + below) : NULL;
        for (int i = 0; i < row_bytes; i++)
            sum += abs(row[i] - (other ? other[i] : 0));
    }
    return (double)sum / row_bytes / area.height;
}

double mean_level(const ref_image *image, ref_area area)
{
    return mean_distance(image, NULL, area, 0, 0);
}

double mean_difference(const ref_image *a, const ref_image *b, ref_area area)
{
    assert_same_shape(a, b);
    return mean_distance(a, b, area, 0, 0);
}

int largest_difference(const ref_image *a, const ref_image *b)
{
    assert_same_shape(a, b);
    int largest = 0;
    for (size_t i = 0, bytes = ref_image_bytes(a); i < bytes; i++)
        if (abs(a->pixels[i] - b->pixels[i]) > largest)
            largest = abs(a->pixels[i] - b->pixels[i]);
    return largest;
}

double detail(const ref_image *image, ref_area area)
{
    area.width--;
    area.height--;
    return (mean_distance(image, image, area, 1, 0) + mean_distance(image, image, area, 0, 1)) / 2;
}

static int count_people(const ref_image *a, const ref_image *b, bool also_in_b)
{
    assert_same_shape(a, b);
    assert_int_equal(a->channels, 1);
    int count = 0;
    for (int i = 0; i < a->width * a->height; i++)
        count += a->pixels[i] >= HALF && (b->pixels[i] >= HALF) == also_in_b;
    return count;
}

double overlap(const ref_image *a, const ref_image *b)
{
    double both = count_people(a, b, true);
    return both / (both + count_people(a, b, false) + count_people(b, a, false));
}

double excess(const ref_image *mask, const ref_image *truth)
{
    return (double)count_people(mask, truth, false) / mask->width / mask->height;
}

ref_area page_area(const ref_image *room)
{
    const double unit = room->width / 16.0;
    return (ref_area){(int)lround(10.8 * unit), (int)lround(1.6 * unit), (int)lround(1.2 * unit),
                      (int)lround(1.5 * unit)};
}

void fill_area(const ref_image *image, ref_area area, int colour)
{
    for (int y = area.top; y < area.top + area.height; y++)
        for (int x = area.left; x < area.left + area.width; x++)
            for (int c = 0; c < image->channels; c++)
                ref_pixel(image, x, y)[c] = (uint8_t)(colour >> 8 * c);
}
