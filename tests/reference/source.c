/* Pixel formats, and the way from each to grey or BGR. */
#include "reference.h"

#include <math.h>
#include <string.h>

static const ref_format formats[] = {
    {"gray", REF_GREY, {{0, 0, 1, 1, 1}}},
    {"bgr24", REF_COLOUR, {{0, 0, 3, 1, 1}, {0, 1, 3, 1, 1}, {0, 2, 3, 1, 1}}},
    {"rgb24", REF_COLOUR, {{0, 2, 3, 1, 1}, {0, 1, 3, 1, 1}, {0, 0, 3, 1, 1}}},
    {"yuyv422", REF_YUV, {{0, 0, 2, 1, 1}, {0, 1, 4, 2, 1}, {0, 3, 4, 2, 1}}},
    {"uyvy422", REF_YUV, {{0, 1, 2, 1, 1}, {0, 0, 4, 2, 1}, {0, 2, 4, 2, 1}}},
    {"nv12", REF_YUV, {{0, 0, 1, 1, 1}, {1, 0, 2, 2, 2}, {1, 1, 2, 2, 2}}},
    {"yuv420p", REF_YUV, {{0, 0, 1, 1, 1}, {1, 0, 1, 2, 2}, {2, 0, 1, 2, 2}}},
    {"yuv422p", REF_YUV, {{0, 0, 1, 1, 1}, {1, 0, 1, 2, 1}, {2, 0, 1, 2, 1}}},
    {"yuv444p", REF_YUV, {{0, 0, 1, 1, 1}, {1, 0, 1, 1, 1}, {2, 0, 1, 1, 1}}},
};

static const ref_matrix matrices[] = {
    {"bt601", 0.299, 0.114},     {"bt709", 0.2126, 0.0722}, {"bt2020", 0.2627, 0.0593},
    {"smpte240m", 0.212, 0.087}, {"fcc", 0.30, 0.11},
};

const ref_format *ref_format_named(const char *name)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    return NULL;
}

const ref_matrix *ref_matrix_named(const char *name)
{
    for (size_t i = 0; i < sizeof matrices / sizeof *matrices; i++)
        if (strcmp(matrices[i].name, name) == 0)
            return &matrices[i];
    return NULL;
}

/* In every format a plane's last component is its coarsest, and so decides its size. */
static const ref_component *last_component_in(const ref_format *format, int plane)
{
    for (int i = format->model == REF_GREY ? 0 : 2; i >= 0; i--)
        if (format->components[i].plane == plane)
            return &format->components[i];
    return NULL;
}

size_t ref_row_bytes(const ref_format *format, int plane, int width)
{
    const ref_component *last = last_component_in(format, plane);
    return last ? (size_t)((width + last->across - 1) / last->across) * last->step : 0;
}

int ref_rows(const ref_format *format, int plane, int height)
{
    const ref_component *last = last_component_in(format, plane);
    return last ? (height + last->down - 1) / last->down : 0;
}

uint8_t ref_sample(const ref_source *source, int component, int x, int y)
{
    const ref_component *c = &source->format->components[component];
    const uint8_t *row = source->planes[c->plane] + (y / c->down) * source->strides[c->plane];
    return row[c->offset + (x / c->across) * c->step];
}

ref_image ref_source_samples(const ref_source *source)
{
    int components = source->format->model == REF_GREY ? 1 : 3;
    ref_image image = ref_image_new(source->width, source->height, components);
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++)
            for (int c = 0; c < components; c++)
                ref_pixel(&image, x, y)[c] = ref_sample(source, c, x, y);
    return image;
}

static uint8_t nearest_byte(double value)
{
    return value < 0 ? 0 : value > 255 ? 255 : (uint8_t)lrint(value);
}

static double luma(const ref_source *source, int x, int y)
{
    double value = ref_sample(source, 0, x, y);
    return source->full_range ? value : (value - 16) * 255 / 219;
}

static double chroma(const ref_source *source, int component, int x, int y)
{
    double value = ref_sample(source, component, x, y) - 128;
    return source->full_range ? value : value * 255 / 224;
}

static void yuv_to_bgr(const ref_source *source, int x, int y, uint8_t bgr[3])
{
    double kr = source->matrix->red;
    double kb = source->matrix->blue;
    double brightness = luma(source, x, y);
    double blue = brightness + 2 * (1 - kb) * chroma(source, 1, x, y);
    double red = brightness + 2 * (1 - kr) * chroma(source, 2, x, y);
    bgr[0] = nearest_byte(blue);
    bgr[1] = nearest_byte((brightness - kr * red - kb * blue) / (1 - kr - kb));
    bgr[2] = nearest_byte(red);
}

ref_image ref_source_luma(const ref_source *source)
{
    ref_image image = ref_image_new(source->width, source->height, 1);
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++)
            *ref_pixel(&image, x, y) = nearest_byte(luma(source, x, y));
    return image;
}

ref_image ref_source_image(const ref_source *source)
{
    if (source->format->model == REF_GREY)
        return ref_source_luma(source);
    ref_image image = ref_image_new(source->width, source->height, 3);
    for (int y = 0; y < source->height; y++) {
        for (int x = 0; x < source->width; x++) {
            uint8_t *bgr = ref_pixel(&image, x, y);
            if (source->format->model == REF_YUV)
                yuv_to_bgr(source, x, y, bgr);
            else
                for (int c = 0; c < 3; c++)
                    bgr[c] = ref_sample(source, c, x, y);
        }
    }
    return image;
}
