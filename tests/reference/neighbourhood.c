/* The filters that look at a pixel's neighbours. */
#include "rules.h"

#include <math.h>
#include <stdlib.h>

/* The positions within `reach` of `centre` that lie between 0 and size - 1. */
typedef struct span {
    int first, last;
} span;

static span span_around(int centre, int reach, int size)
{
    return (span){centre - reach < 0 ? 0 : centre - reach,
                  centre + reach >= size ? size - 1 : centre + reach};
}

/* Each row's window is summed column by column, or a box of 255 would take minutes. */
ref_image ref_box(const ref_image *input, const ref_arguments *arguments)
{
    int box_width = ref_whole(arguments, 0);
    int box_height = ref_whole_or(arguments, 1, box_width);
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

ref_image ref_sobel(const ref_image *input, const ref_arguments *arguments)
{
    static const int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    static const int down[3][3] = {{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}};
    ref_image result = ref_image_new(input->width, input->height, 1);
    for (int y = 1; y < input->height - 1; y++) {
        for (int x = 1; x < input->width - 1; x++) {
            int gx = convolve_3x3(input, x, y, across);
            int gy = convolve_3x3(input, x, y, down);
            *ref_pixel(&result, x, y) = (uint8_t)fmin(255, floor(sqrt(gx * gx + gy * gy)));
        }
    }
    return result;
}

/* ---- Rules for one sample at a time ---- */

typedef struct window {
    const ref_image *image;
    int x, y, channel;
    int reach;
    int across, down; /* one step, for a rule that runs along a line */
    int strength;
} window;

typedef double window_rule(const window *w);

static int neighbour(const window *w, int dx, int dy)
{
    return ref_nearest_pixel(w->image, w->x + dx, w->y + dy)[w->channel];
}

static int along(const window *w, int steps)
{
    return neighbour(w, steps * w->across, steps * w->down);
}

static ref_image each_sample(const ref_image *input, window w, window_rule *rule)
{
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    w.image = input;
    for (w.y = 0; w.y < input->height; w.y++)
        for (w.x = 0; w.x < input->width; w.x++)
            for (w.channel = 0; w.channel < input->channels; w.channel++)
                ref_pixel(&result, w.x, w.y)[w.channel] = ref_round(rule(&w));
    return result;
}

static ref_image rows_then_columns(const ref_image *input, window w, window_rule *rule)
{
    w.across = 1;
    ref_image rows = each_sample(input, w, rule);
    w.across = 0;
    w.down = 1;
    ref_image result = each_sample(&rows, w, rule);
    ref_image_free(&rows);
    return result;
}

/* The sample that has at most half of the others below it, and at most half above. */
static double median(const window *w)
{
    int samples[25];
    int count = 0;
    for (int dy = -w->reach; dy <= w->reach; dy++)
        for (int dx = -w->reach; dx <= w->reach; dx++)
            samples[count++] = neighbour(w, dx, dy);
    for (int i = 0; i < count; i++) {
        int below = 0, above = 0;
        for (int k = 0; k < count; k++) {
            below += samples[k] < samples[i];
            above += samples[k] > samples[i];
        }
        if (below <= count / 2 && above <= count / 2)
            return samples[i];
    }
    abort();
}

ref_image ref_median(const ref_image *input, const ref_arguments *arguments)
{
    return each_sample(input, (window){.reach = ref_whole(arguments, 0) / 2}, median);
}

static double mean_of_similar(const window *w)
{
    int centre = along(w, 0);
    double sum = 0, weights = 0;
    for (int i = -w->reach; i <= w->reach; i++) {
        int sample = along(w, i);
        int weight = w->strength - abs(sample - centre);
        if (weight > 0) {
            sum += weight * sample;
            weights += weight;
        }
    }
    return sum / weights;
}

ref_image ref_smooth(const ref_image *input, const ref_arguments *arguments)
{
    window w = {.strength = ref_whole(arguments, 0), .reach = ref_whole(arguments, 1)};
    return rows_then_columns(input, w, mean_of_similar);
}

static int laplacian(const window *w)
{
    return 4 * neighbour(w, 0, 0) - neighbour(w, -1, 0) - neighbour(w, 1, 0) - neighbour(w, 0, -1) -
           neighbour(w, 0, 1);
}

static double sharpened(const window *w)
{
    return neighbour(w, 0, 0) + laplacian(w) * w->strength / 8.0;
}

ref_image ref_sharpen(const ref_image *input, const ref_arguments *arguments)
{
    return each_sample(input, (window){.strength = ref_whole(arguments, 0)}, sharpened);
}

static double detail(const window *w)
{
    return abs(laplacian(w)) * w->strength;
}

ref_image ref_laplace(const ref_image *input, const ref_arguments *arguments)
{
    return each_sample(input, (window){.strength = ref_whole(arguments, 0)}, detail);
}

static double relief(const window *w)
{
    return 128 + w->strength * (neighbour(w, 1, 0) + neighbour(w, 0, 1) + neighbour(w, 1, 1) -
                                neighbour(w, -1, 0) - neighbour(w, 0, -1) - neighbour(w, -1, -1));
}

ref_image ref_emboss(const ref_image *input, const ref_arguments *arguments)
{
    return each_sample(input, (window){.strength = ref_whole(arguments, 0)}, relief);
}

/* The greatest sample for a strength of 1, and the least for -1. */
static double extreme(const window *w)
{
    int best = along(w, 0);
    for (int i = -w->reach; i <= w->reach; i++) {
        int sample = along(w, i);
        best = sample * w->strength > best * w->strength ? sample : best;
    }
    return best;
}

/* A square's least value is the least of its rows' least values. */
ref_image ref_erode(const ref_image *input, const ref_arguments *arguments)
{
    window w = {.reach = ref_whole(arguments, 0) / 2, .strength = -1};
    return rows_then_columns(input, w, extreme);
}

ref_image ref_dilate(const ref_image *input, const ref_arguments *arguments)
{
    window w = {.reach = ref_whole(arguments, 0) / 2, .strength = 1};
    return rows_then_columns(input, w, extreme);
}

/* ---- Weighted means ---- */

/* Beyond six sigmas lies less than a millionth of a level. */
static void gaussian_weights(const ref_axis *axis, int position, ref_weights *weights)
{
    double sigma = axis->parameter;
    int reach = (int)ceil(6 * sigma);
    for (int i = -reach; i <= reach; i++)
        ref_add_weight(weights, position + i, exp(-i * i / (2 * sigma * sigma)));
}

ref_image ref_gauss(const ref_image *input, const ref_arguments *arguments)
{
    double sigma = ref_decimal(arguments, 0);
    ref_axis across = {gaussian_weights, input->width, input->width, sigma, 0};
    ref_axis down = {gaussian_weights, input->height, input->height, sigma, 0};
    return ref_weighted_means(input, &across, &down);
}

static void block_weights(const ref_axis *axis, int position, ref_weights *weights)
{
    int size = (int)axis->parameter;
    int first = position / size * size;
    for (int i = first; i < first + size && i < axis->from; i++)
        ref_add_weight(weights, i, 1);
}

ref_image ref_pixelate(const ref_image *input, const ref_arguments *arguments)
{
    int size = ref_whole(arguments, 0);
    ref_axis across = {block_weights, input->width, input->width, size, 0};
    ref_axis down = {block_weights, input->height, input->height, size, 0};
    return ref_weighted_means(input, &across, &down);
}

/* The block that holds a pixel's centre; one on a border belongs to the block before it. The axis
 * has `from` pixels and `to` blocks, whose side is its parameter. */
static int mosaic_block(const ref_axis *axis, int pixel)
{
    double from_middle = (pixel + 0.5 - axis->from / 2.0) / axis->parameter;
    return ref_clamp((int)ceil(axis->to / 2.0 + from_middle - 1e-9) - 1, 0, axis->to - 1);
}

static void mosaic_weights(const ref_axis *axis, int block, ref_weights *weights)
{
    for (int i = (int)fmax((block - 1) * axis->parameter, 0);
         i < axis->from && mosaic_block(axis, i) <= block; i++)
        if (mosaic_block(axis, i) == block)
            ref_add_weight(weights, i, 1);
}

static ref_axis mosaic_axis(int length, double side)
{
    return (ref_axis){mosaic_weights, length, (int)round(length / side + 1e-9), side, 0};
}

ref_image ref_mosaic(const ref_image *input, const ref_arguments *arguments)
{
    double side = fmax(fmin(input->width, input->height) / ref_whole(arguments, 0), 1);
    ref_axis across = mosaic_axis(input->width, side);
    ref_axis down = mosaic_axis(input->height, side);
    ref_image means = ref_weighted_means(input, &across, &down);
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (int y = 0; y < result.height; y++)
        for (int x = 0; x < result.width; x++)
            for (int c = 0; c < result.channels; c++)
                ref_pixel(&result, x, y)[c] =
                    ref_pixel(&means, mosaic_block(&across, x), mosaic_block(&down, y))[c];
    ref_image_free(&means);
    return result;
}
