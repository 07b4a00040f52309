/* The chroma key. */
#include "rules.h"

#include <stdlib.h>
#include <string.h>

static ref_image (*picture_reader)(const char *name);

void ref_set_picture_reader(ref_image (*reader)(const char *name))
{
    picture_reader = reader;
}

ref_image ref_read_picture(const char *name)
{
    if (!picture_reader)
        ref_give_up(name, "no picture can be read");
    return picture_reader(name);
}

static bool read_colour(const char *word, uint8_t bgr[3])
{
    static const char *const names[][2] = {
        {"black", "000000"}, {"white", "ffffff"},   {"grey", "808080"},
        {"red", "ff0000"},   {"green", "00ff00"},   {"blue", "0000ff"},
        {"cyan", "00ffff"},  {"magenta", "ff00ff"}, {"yellow", "ffff00"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(names[i][0], word) == 0)
            word = names[i][1];
    char *end;
    long rgb = strtol(word, &end, 16);
    for (int c = 0; c < 3; c++)
        bgr[c] = (uint8_t)(rgb >> 8 * c);
    return end == word + 6 && !*end;
}

/* The largest middle part with the frame's proportions, at the frame's size. */
static ref_image cover(const ref_image *picture, int width, int height)
{
    int part_width = ref_clamp((int)((double)picture->height * width / height), 1, picture->width);
    int part_height = ref_clamp((int)((double)picture->width * height / width), 1, picture->height);
    ref_image part = ref_rectangle(picture, (picture->width - part_width) / 2,
                                   (picture->height - part_height) / 2, part_width, part_height);
    ref_image result = ref_resized(&part, width, height);
    ref_image_free(&part);
    return result;
}

ref_image ref_behind(const char *word, int width, int height)
{
    ref_image picture = ref_image_new(1, 1, 3);
    if (!read_colour(word, picture.pixels)) {
        ref_image read = ref_read_picture(word);
        ref_image_free(&picture);
        picture = ref_image_convert(&read, 3);
        ref_image_free(&read);
    }
    ref_image result = cover(&picture, width, height);
    ref_image_free(&picture);
    return result;
}

typedef struct keying {
    double cb, cr;               /* the key's direction */
    double fade_start, fade_end; /* keyness, in levels */
    double spill;
} keying;

static keying read_keying(const ref_arguments *arguments)
{
    uint8_t bgr[3];
    if (!read_colour(arguments->words[0], bgr))
        ref_give_up(arguments->words[0], "not a colour");
    ref_ycc key = ref_to_ycc(bgr);
    double chroma = hypot(key.cb, key.cr);
    double end_pct = 100 - ref_decimal(arguments, 1);
    double start_pct = fmax(0, end_pct - ref_decimal(arguments, 2));
    return (keying){key.cb / chroma, key.cr / chroma, chroma * start_pct / 100,
                    chroma * end_pct / 100, ref_decimal(arguments, 3) / 100};
}

static void key_pixel(const keying *key, double keyness_error, const uint8_t in[3],
                      const uint8_t behind[3], uint8_t out[3])
{
    ref_ycc colour = ref_to_ycc(in);
    double along = colour.cb * key->cb + colour.cr * key->cr;
    double across = colour.cr * key->cb - colour.cb * key->cr;
    double keyness = fmax(0, along - fabs(across) + keyness_error);
    double replaced = keyness >= key->fade_end ? 1
                      : keyness <= key->fade_start
                          ? 0
                          : (keyness - key->fade_start) / (key->fade_end - key->fade_start);
    colour.cb -= key->spill * keyness * key->cb;
    colour.cr -= key->spill * keyness * key->cr;
    double front[3];
    ref_from_ycc(colour, front);
    for (int c = 0; c < 3; c++)
        out[c] = ref_round(fmin(fmax(front[c], 0), 255) * (1 - replaced) + behind[c] * replaced);
}

static ref_image keyed(const ref_image *input, const ref_arguments *arguments, double keyness_error)
{
    keying key = read_keying(arguments);
    ref_image result = ref_behind(arguments->words[4], input->width, input->height);
    for (size_t i = 0, bytes = ref_image_bytes(input); i < bytes; i += 3)
        key_pixel(&key, keyness_error, input->pixels + i, result.pixels + i, result.pixels + i);
    return result;
}

ref_image ref_chromakey(const ref_image *input, const ref_arguments *arguments)
{
    return keyed(input, arguments, 0);
}

/* What half a level of keyness either way changes: next to nothing, except on a steep fade. */
ref_image ref_chromakey_slack(const ref_image *input, const ref_arguments *arguments)
{
    ref_image less = keyed(input, arguments, -0.5);
    ref_image more = keyed(input, arguments, 0.5);
    for (size_t i = 0, bytes = ref_image_bytes(input); i < bytes; i++)
        more.pixels[i] = (uint8_t)abs(more.pixels[i] - less.pixels[i]);
    ref_image_free(&less);
    return more;
}
