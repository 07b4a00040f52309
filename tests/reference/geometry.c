/* The filters that move pixels. */
#include "rules.h"

#include <string.h>

static void copy_pixel(ref_image *to, int x, int y, const ref_image *from, int from_x, int from_y)
{
    memcpy(ref_pixel(to, x, y), ref_pixel(from, from_x, from_y), from->channels);
}

ref_image ref_mirror(const ref_image *input, const ref_arguments *arguments)
{
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
            copy_pixel(&result, x, y, input, input->width - 1 - x, y);
    return result;
}

ref_image ref_flip(const ref_image *input, const ref_arguments *arguments)
{
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (int y = 0; y < input->height; y++)
        for (int x = 0; x < input->width; x++)
            copy_pixel(&result, x, y, input, x, input->height - 1 - y);
    return result;
}

/* Each quarter turn takes the top row to the right-hand column. */
ref_image ref_rotate(const ref_image *input, const ref_arguments *arguments)
{
    ref_image image = ref_image_convert(input, input->channels);
    for (int degrees = ref_whole(arguments, 0); degrees > 0; degrees -= 90) {
        ref_image turned = ref_image_new(image.height, image.width, image.channels);
        for (int y = 0; y < image.height; y++)
            for (int x = 0; x < image.width; x++)
                copy_pixel(&turned, image.height - 1 - y, x, &image, x, y);
        ref_image_free(&image);
        image = turned;
    }
    return image;
}

ref_image ref_rectangle(const ref_image *input, int left, int top, int width, int height)
{
    if (left < 0 || top < 0 || left + width > input->width || top + height > input->height)
        ref_give_up("crop", "the rectangle is outside the frame");
    ref_image result = ref_image_new(width, height, input->channels);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            copy_pixel(&result, x, y, input, left + x, top + y);
    return result;
}

ref_image ref_crop(const ref_image *input, const ref_arguments *arguments)
{
    int width = ref_whole(arguments, 0);
    int height = ref_whole(arguments, 1);
    return ref_rectangle(input, ref_whole_or(arguments, 2, (input->width - width) / 2),
                         ref_whole_or(arguments, 3, (input->height - height) / 2), width, height);
}

/* The axis's parameter is the size of one pixel of the result, in pixels of the input. */
static void area_weights(const ref_axis *axis, int position, ref_weights *weights)
{
    double start = position * axis->parameter;
    double end = start + axis->parameter;
    for (int i = (int)start; i < end && i < axis->from; i++)
        ref_add_weight(weights, i, fmin(end, i + 1) - fmax(start, i));
}

static void linear_weights(const ref_axis *axis, int position, ref_weights *weights)
{
    double centre = axis->origin + (position + 0.5) * axis->parameter - 0.5;
    int before = (int)floor(centre);
    ref_add_weight(weights, before, before + 1 - centre);
    ref_add_weight(weights, before + 1, centre - before);
}

static ref_axis resized_axis(int from, int to)
{
    return (ref_axis){to < from ? area_weights : linear_weights, from, to, (double)from / to, 0};
}

ref_image ref_resized(const ref_image *input, int width, int height)
{
    ref_axis across = resized_axis(input->width, width);
    ref_axis down = resized_axis(input->height, height);
    return ref_weighted_means(input, &across, &down);
}

ref_image ref_scale(const ref_image *input, const ref_arguments *arguments)
{
    int width = ref_whole(arguments, 0);
    double in_proportion = fmax(1, round((double)input->height * width / input->width));
    return ref_resized(input, width, ref_whole_or(arguments, 1, (int)in_proportion));
}

static ref_axis zoomed_axis(int size, double factor, double centre_pct)
{
    double window = size / factor;
    double origin = fmin(fmax(size * centre_pct / 100.0 - window / 2, 0), size - window);
    return (ref_axis){linear_weights, size, size, 1 / factor, origin};
}

ref_image ref_zoom(const ref_image *input, const ref_arguments *arguments)
{
    double factor = ref_decimal(arguments, 0);
    ref_axis across = zoomed_axis(input->width, factor, ref_decimal(arguments, 1));
    ref_axis down = zoomed_axis(input->height, factor, ref_decimal(arguments, 2));
    return ref_weighted_means(input, &across, &down);
}
