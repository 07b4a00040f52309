/* The filters that change each pixel by itself. */
#include "rules.h"

#include <string.h>

ref_image ref_unchanged(const ref_image *input, const ref_arguments *arguments)
{
    return ref_image_convert(input, input->channels);
}

/* ---- Each channel alike ---- */

static ref_image each_level(const ref_image *input, double argument,
                            double (*rule)(double v, double argument))
{
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (size_t i = 0, bytes = ref_image_bytes(input); i < bytes; i++)
        result.pixels[i] = ref_round(rule(input->pixels[i], argument));
    return result;
}

static double brightened(double v, double levels)
{
    return v + levels;
}

ref_image ref_brightness(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, ref_decimal(arguments, 0), brightened);
}

static double stretched(double v, double factor)
{
    return 128 + (v - 128) * factor;
}

ref_image ref_contrast(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, ref_decimal(arguments, 0), stretched);
}

static double lifted(double v, double exponent)
{
    return 255 * pow(v / 255, 1 / exponent);
}

ref_image ref_gamma(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, ref_decimal(arguments, 0), lifted);
}

static double nearest_level(double v, double levels)
{
    return round(v / 255 * (levels - 1)) * 255 / (levels - 1);
}

ref_image ref_posterize(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, ref_decimal(arguments, 0), nearest_level);
}

static double white_above(double v, double threshold)
{
    return v > threshold ? 255 : 0;
}

ref_image ref_threshold(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, ref_decimal(arguments, 0), white_above);
}

static double taken_from(double v, double white)
{
    return white - v;
}

ref_image ref_invert(const ref_image *input, const ref_arguments *arguments)
{
    return each_level(input, 255, taken_from);
}

ref_image ref_vignette(const ref_image *input, const ref_arguments *arguments)
{
    double strength = ref_decimal(arguments, 0) / 100;
    ref_image result = ref_image_new(input->width, input->height, input->channels);
    for (int row = 0; row < input->height; row++) {
        for (int column = 0; column < input->width; column++) {
            double x = (column + 0.5) / input->width * 2 - 1;
            double y = (row + 0.5) / input->height * 2 - 1;
            double gain = 1 - strength * (x * x + y * y) / 2;
            for (int c = 0; c < input->channels; c++)
                ref_pixel(&result, column, row)[c] =
                    ref_round(ref_pixel(input, column, row)[c] * gain);
        }
    }
    return result;
}

/* ---- The channels together ---- */

ref_ycc ref_to_ycc(const uint8_t bgr[3])
{
    double y = 0.299 * bgr[RED] + 0.587 * bgr[GREEN] + 0.114 * bgr[BLUE];
    return (ref_ycc){y, (bgr[BLUE] - y) / 1.772, (bgr[RED] - y) / 1.402};
}

void ref_from_ycc(ref_ycc colour, double bgr[3])
{
    bgr[BLUE] = colour.y + 1.772 * colour.cb;
    bgr[RED] = colour.y + 1.402 * colour.cr;
    bgr[GREEN] = (colour.y - 0.299 * bgr[RED] - 0.114 * bgr[BLUE]) / 0.587;
}

/* A grey picture stays as it is. */
static ref_image each_colour(const ref_image *input, double argument,
                             void (*rule)(const uint8_t in[3], double argument, double out[3]))
{
    ref_image result = ref_image_convert(input, input->channels);
    for (size_t i = 0, bytes = ref_image_bytes(input); input->channels == 3 && i < bytes; i += 3) {
        double out[3];
        rule(input->pixels + i, argument, out);
        for (int c = 0; c < 3; c++)
            result.pixels[i + c] = ref_round(out[c]);
    }
    return result;
}

static void saturated(const uint8_t in[3], double factor, double out[3])
{
    double y = ref_to_ycc(in).y;
    for (int c = 0; c < 3; c++)
        out[c] = y + (in[c] - y) * factor;
}

ref_image ref_saturation(const ref_image *input, const ref_arguments *arguments)
{
    return each_colour(input, ref_decimal(arguments, 0), saturated);
}

static void turned(const uint8_t in[3], double degrees, double out[3])
{
    ref_ycc old = ref_to_ycc(in);
    double angle = degrees * M_PI / 180;
    ref_from_ycc((ref_ycc){old.y, old.cb * cos(angle) - old.cr * sin(angle),
                           old.cb * sin(angle) + old.cr * cos(angle)},
                 out);
}

ref_image ref_hue(const ref_image *input, const ref_arguments *arguments)
{
    return each_colour(input, ref_decimal(arguments, 0), turned);
}

static void warmed(const uint8_t in[3], double warmth, double out[3])
{
    out[RED] = in[RED] * (1 + 0.003 * warmth);
    out[GREEN] = in[GREEN];
    out[BLUE] = in[BLUE] * (1 - 0.003 * warmth);
}

ref_image ref_temperature(const ref_image *input, const ref_arguments *arguments)
{
    return each_colour(input, ref_decimal(arguments, 0), warmed);
}

static void tinted(const uint8_t in[3], double percent, double out[3])
{
    static const double tint[3] = {[RED] = 1.18, [GREEN] = 0.98, [BLUE] = 0.75};
    double y = ref_to_ycc(in).y;
    for (int c = 0; c < 3; c++)
        out[c] = in[c] + (tint[c] * y - in[c]) * percent / 100;
}

ref_image ref_sepia(const ref_image *input, const ref_arguments *arguments)
{
    return each_colour(input, ref_decimal(arguments, 0), tinted);
}

static const int *map_named(const char *name)
{
    static const struct {
        const char *name;
        int colours[6];
    } maps[] = {
        {"thermal", {0x000014, 0x3c008c, 0xb4148c, 0xf05a14, 0xffc81e, 0xfffff0}},
        {"fire", {0x000000, 0x640000, 0xd22800, 0xff8c00, 0xffdc46, 0xffffff}},
        {"ice", {0x00000a, 0x0a2864, 0x1464b4, 0x46aae6, 0xaae6fa, 0xffffff}},
        {"night", {0x000500, 0x053c0a, 0x14821e, 0x3cc83c, 0x96f08c, 0xf0ffe6}},
        {"rainbow", {0x28008c, 0x005aff, 0x00dcb4, 0x96f000, 0xffaa00, 0xdc0000}},
    };
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++)
        if (strcmp(maps[i].name, name) == 0)
            return maps[i].colours;
    ref_give_up(name, "no such colour map");
}

ref_image ref_colormap(const ref_image *input, const ref_arguments *arguments)
{
    const int *colours = map_named(arguments->words[0]);
    ref_image result = ref_image_new(input->width, input->height, 3);
    for (size_t i = 0, bytes = ref_image_bytes(input); i < bytes; i++) {
        int below = ref_clamp(input->pixels[i] / 51, 0, 4);
        double share = input->pixels[i] / 51.0 - below;
        for (int c = 0; c < 3; c++) {
            int from = colours[below] >> 8 * c & 255;
            int to = colours[below + 1] >> 8 * c & 255;
            result.pixels[3 * i + c] = ref_round(from + (to - from) * share);
        }
    }
    return result;
}
