/* The way from a stage's picture to what a consumer asks for: turned, fitted and packed. */
#include "rules.h"

#include <string.h>

ref_image ref_turned(const ref_image *image, bool transpose, bool mirror, bool flip)
{
    int width = transpose ? image->height : image->width;
    int height = transpose ? image->width : image->height;
    ref_image result = ref_image_new(width, height, image->channels);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            memcpy(ref_pixel(&result, mirror ? width - 1 - x : x, flip ? height - 1 - y : y),
                   transpose ? ref_pixel(image, y, x) : ref_pixel(image, x, y), image->channels);
    return result;
}

static int at_least_one(double side)
{
    return side < 1 ? 1 : (int)side;
}

/* The largest area in the proportions of `shape` that fits `room`, at the origin. */
static ref_area largest_in(ref_area room, ref_area shape, double (*to_whole)(double))
{
    double width = (double)room.height * shape.width / shape.height;
    double height = (double)room.width * shape.height / shape.width;
    if (width < room.width)
        return (ref_area){0, 0, at_least_one(to_whole(width)), room.height};
    return (ref_area){0, 0, room.width, at_least_one(to_whole(height))};
}

ref_layout ref_lay_out(int width, int height, int wanted_width, int wanted_height, ref_fit fit,
                       bool even)
{
    const ref_area picture = {0, 0, width, height};
    ref_area frame = wanted_width ? (ref_area){0, 0, wanted_width, wanted_height} : picture;
    ref_area taken = picture, placed = frame;
    if (fit == REF_COVER) {
        taken = largest_in(picture, frame, floor);
        taken.left = (width - taken.width) / 2;
        taken.top = (height - taken.height) / 2;
    } else if (fit == REF_INSIDE) {
        frame = placed = largest_in(frame, picture, round);
    } else if (fit == REF_BARS) { /* the corner is even, where samples of chroma begin */
        placed = largest_in(frame, picture, round);
        placed.left = (frame.width - placed.width) / 4 * 2;
        placed.top = (frame.height - placed.height) / 4 * 2;
    }
    return (ref_layout){frame.width + (even ? frame.width % 2 : 0),
                        frame.height + (even ? frame.height % 2 : 0), taken, placed};
}

ref_image ref_fitted(const ref_image *image, const ref_layout *layout)
{
    const ref_area *taken = &layout->taken;
    ref_image part = ref_rectangle(image, taken->left, taken->top, taken->width, taken->height);
    ref_image result = ref_resized(&part, layout->placed.width, layout->placed.height);
    ref_image_free(&part);
    return result;
}

/* YUV can lie outside the cube of colours, and is not clipped to it. */
static void colour_of(const ref_content *content, const uint8_t *pixel, double bgr[3])
{
    const ref_source *yuv = content->yuv;
    if (!yuv) {
        for (int c = 0; c < 3; c++)
            bgr[c] = pixel[content->image.channels == 3 ? c : 0];
        return;
    }
    double kr = yuv->matrix->red;
    double kb = yuv->matrix->blue;
    double luma = yuv->full_range ? pixel[0] : (pixel[0] - 16) * 255.0 / 219;
    double gain = yuv->full_range ? 1 : 255.0 / 224;
    bgr[BLUE] = luma + 2 * (1 - kb) * gain * (pixel[1] - 128);
    bgr[RED] = luma + 2 * (1 - kr) * gain * (pixel[2] - 128);
    bgr[GREEN] = (luma - kr * bgr[RED] - kb * bgr[BLUE]) / (1 - kr - kb);
}

static double component_of(const ref_source *result, const double bgr[3], int component)
{
    if (result->format->model != REF_YUV)
        return bgr[component];
    double kr = result->matrix->red;
    double kb = result->matrix->blue;
    double luma = kr * bgr[RED] + (1 - kr - kb) * bgr[GREEN] + kb * bgr[BLUE];
    if (component == 0)
        return result->full_range ? luma : 16 + luma * 219 / 255;
    double chroma =
        component == 1 ? (bgr[BLUE] - luma) / (2 * (1 - kb)) : (bgr[RED] - luma) / (2 * (1 - kr));
    return 128 + (result->full_range ? chroma : chroma * 224 / 255);
}

double ref_packed(const ref_source *result, const ref_content *content, int component, int x, int y,
                  bool *is_black)
{
    const ref_component *sharing = &result->format->components[component];
    const ref_area *placed = &content->placed;
    int left = x - x % sharing->across - placed->left;
    int top = y - y % sharing->down - placed->top;
    double sum = 0;
    int count = 0;
    for (int v = top; v < top + sharing->down; v++) {
        for (int u = left; u < left + sharing->across; u++) {
            if (u < 0 || u >= placed->width || v < 0 || v >= placed->height)
                continue;
            double bgr[3];
            colour_of(content, ref_pixel(&content->image, u, v), bgr);
            sum += component_of(result, bgr, component);
            count++;
        }
    }
    *is_black = count == 0;
    double value = count ? sum / count : component_of(result, (const double[3]){0}, component);
    return value < 0 ? 0 : value > 255 ? 255 : value;
}
