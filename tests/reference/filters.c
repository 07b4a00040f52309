/* The filters, one row each, and their arguments. */
#include "rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ON_GREY .channels = 1
#define IN_COLOUR .channels = 3

static const ref_filter filters[] = {
    {"mirror", .apply = ref_mirror},
    {"flip", .apply = ref_flip},
    {"rotate", ref_rotate, .defaults = "90"},
    {"crop", ref_crop, .defaults = "::auto:auto"},
    {"scale", ref_scale, "640:auto", .tolerance = 1},
    {"zoom", ref_zoom, "1.5:50:50", .tolerance = 1},
    {"grey", ref_unchanged, ON_GREY, .reads_luma = true},
    {"brightness", ref_brightness, .defaults = "25"},
    {"contrast", ref_contrast, .defaults = "1.3"},
    {"gamma", ref_gamma, .defaults = "1.4"},
    {"saturation", ref_saturation, "1.4", .tolerance = 1},
    {"hue", ref_hue, "60", .tolerance = 1},
    {"temperature", ref_temperature, "30", IN_COLOUR},
    {"invert", .apply = ref_invert},
    {"sepia", ref_sepia, "100", IN_COLOUR, .tolerance = 1},
    {"posterize", ref_posterize, .defaults = "4"},
    {"threshold", ref_threshold, "128", ON_GREY, .reads_luma = true},
    {"colormap", ref_colormap, "thermal", ON_GREY},
    {"vignette", ref_vignette, "60", .tolerance = 1},
    {"lut", ref_lut, IN_COLOUR, .tolerance = 1},
    {"box", ref_box, .defaults = "3:auto"},
    {"gauss", ref_gauss, "2", .tolerance = 2},
    {"median", ref_median, .defaults = "3"},
    {"smooth", ref_smooth, .defaults = "32:3"},
    {"sharpen", ref_sharpen, .defaults = "6"},
    {"sobel", ref_sobel, ON_GREY, .reads_luma = true},
    {"laplace", ref_laplace, "3", ON_GREY},
    {"emboss", ref_emboss, "1", ON_GREY},
    {"erode", ref_erode, .defaults = "3"},
    {"dilate", ref_dilate, .defaults = "3"},
    {"pixelate", ref_pixelate, "16", .tolerance = 1},
    {"mosaic", ref_mosaic, "12", .tolerance = 1},
    {"chromakey", ref_chromakey, "green:80:10:100:black", IN_COLOUR, .tolerance = 2,
     .slack = ref_chromakey_slack},
    {"overlay", ref_overlay, ":95:95:20", IN_COLOUR, .tolerance = 2},
};

const ref_filter *ref_filter_named(const char *name)
{
    for (size_t i = 0; i < sizeof filters / sizeof *filters; i++)
        if (strcmp(filters[i].name, name) == 0)
            return &filters[i];
    return NULL;
}

void ref_give_up(const char *thing, const char *problem)
{
    fprintf(stderr, "reference: '%s': %s\n", thing, problem);
    exit(1);
}

double ref_decimal(const ref_arguments *arguments, int index)
{
    const char *word = arguments->words[index];
    char *end;
    double number = strtod(word, &end);
    if (end == word || *end)
        ref_give_up(word, "not a number");
    return number;
}

int ref_whole(const ref_arguments *arguments, int index)
{
    return (int)ref_decimal(arguments, index);
}

int ref_whole_or(const ref_arguments *arguments, int index, int if_auto)
{
    return strcmp(arguments->words[index], "auto") == 0 ? if_auto : ref_whole(arguments, index);
}
