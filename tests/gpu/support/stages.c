#include "stages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void append_text(chain_text *chain, const char *format, ...)
{
    size_t used = strlen(chain->text);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(chain->text + used, sizeof chain->text - used, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof chain->text - used - 1);
}

/* ---- Arguments, by the words of their ranges ---- */

/* Both ends turn up often, and so do the low values, for which there is special code. */
static int random_number(rng *random, extent where, int lowest, int highest)
{
    if (where != ANYWHERE)
        return where == AT_LOWEST ? lowest : highest;
    switch (rng_between(random, 0, 9)) {
    case 0:
        return lowest;
    case 1:
        return highest;
    case 2:
    case 3:
        return rng_between(random, lowest, lowest + (highest - lowest) / 32);
    case 4:
    case 5:
        return rng_between(random, lowest, lowest + (highest - lowest) / 5);
    default:
        return rng_between(random, lowest, highest);
    }
}

/* One of "a, b or c". */
static void append_choice(rng *random, const char *range, chain_text *chain)
{
    char words[8][32];
    int count = 0;
    for (int used; count < LENGTH(words) && sscanf(range, " %31[^, ]%n", words[count], &used) == 1;
         range += used + (range[used] == ','))
        count += strcmp(words[count], "or") != 0;
    append_text(chain, "%s", words[rng_between(random, 0, count - 1)]);
}

/* Far enough from grey to be a key. */
static void append_colour(rng *random, chain_text *chain)
{
    static const char *const names[] = {"green", "blue", "red", "cyan", "magenta", "yellow"};
    if (rng_one_in(random, 2)) {
        append_text(chain, "%s", rng_pick(random, names));
        return;
    }
    int rgb[3];
    int first = rng_between(random, 0, 2);
    rgb[first] = rng_between(random, 0, 170);
    rgb[(first + 1) % 3] = rng_between(random, rgb[first] + 80, 255);
    rgb[(first + 2) % 3] = rng_between(random, 0, 255);
    append_text(chain, "%02x%02x%02x", rgb[0], rgb[1], rgb[2]);
}

static void append_backdrop(rng *random, chain_text *chain)
{
    static const char *const backdrops[] = {"black",     "white",    "grey",      "bgr-1x1",
                                            "bgr-64x48", "bgr-7x90", "bgr-301x9", "grey-33x20"};
    offer_pictures();
    if (rng_one_in(random, 4))
        append_colour(random, chain);
    else
        append_text(chain, "%s", rng_pick(random, backdrops));
}

static void append_overlay(rng *random, chain_text *chain)
{
    static const char *const overlays[] = {"bgr-1x1-clear",   "bgr-64x48-clear", "bgr-7x90-clear",
                                           "bgr-301x9-clear", "bgr-20x20",       "grey-33x20"};
    offer_pictures();
    append_text(chain, "%s", rng_pick(random, overlays));
}

static void append_argument(rng *random, const camsieve_argument *argument, extent where,
                            chain_text *chain)
{
    const char *range = argument->range;
    const char *usual = argument->default_value ? argument->default_value : "";
    double lowest, highest;
    bool is_number = sscanf(range, "%lf to %lf", &lowest, &highest) == 2;
    if (is_number && (strchr(range, '.') || strchr(usual, '.')))
        append_text(
            chain, "%g",
            random_number(random, where, (int)lround(lowest * 1000), (int)lround(highest * 1000)) /
                1000.0);
    else if (is_number)
        append_text(chain, "%d", random_number(random, where, (int)lowest, (int)highest));
    else if (strstr(range, ".cube"))
        append_text(chain, "%s", random_cube(random).text);
    else if (strstr(range, "picture file"))
        append_overlay(random, chain);
    else if (strstr(range, "picture"))
        append_backdrop(random, chain);
    else if (strstr(range, "colour"))
        append_colour(random, chain);
    else
        append_choice(random, range, chain);
}

/* ---- Stages ---- */

static void append_crop(rng *random, extent where, frame_size *size, chain_text *chain)
{
    frame_size old = *size;
    size->width -= random_number(random, where, 0, old.width - 1);
    size->height -= random_number(random, where, 0, old.height - 1);
    append_text(chain, "=%d:%d", size->width, size->height);
    int placed = rng_between(random, 0, 2);
    if (placed > 0)
        append_text(chain, ":%d", random_number(random, where, 0, old.width - size->width));
    if (placed > 1)
        append_text(chain, ":%d", random_number(random, where, 0, old.height - size->height));
}

/* The same, half, double, or anything. */
static int random_new_side(rng *random, extent where, int side, int most)
{
    const int simple[] = {side, (side + 1) / 2, side < most ? 2 * side : most};
    if (where == ANYWHERE && rng_one_in(random, 2))
        return rng_pick(random, simple);
    return where == ANYWHERE ? rng_between(random, 1, most) : random_number(random, where, 1, most);
}

static void append_scale(rng *random, extent where, frame_size *size, chain_text *chain)
{
    frame_size old = *size;
    size->width = random_new_side(random, where, old.width, 200);
    append_text(chain, "=%d", size->width);
    size->height = (int)fmax(1, round((double)old.height * size->width / old.width));
    if (size->height <= 80 && rng_one_in(random, 2))
        return;
    size->height = random_new_side(random, where, old.height, 80);
    append_text(chain, ":%d", size->height);
}

/* Now and then the later arguments are left to their defaults. */
static void append_arguments(rng *random, const camsieve_filter *filter, extent where,
                             chain_text *chain)
{
    const camsieve_argument *argument;
    for (int i = 0; (argument = camsieve_filter_argument(filter, i)); i++) {
        if (where == ANYWHERE && argument->default_value && rng_one_in(random, 8))
            return;
        append_text(chain, i ? ":" : "=");
        append_argument(random, argument, where, chain);
    }
}

void append_stage(rng *random, const camsieve_filter *filter, extent where, frame_size *size,
                  chain_text *chain)
{
    append_text(chain, "%s%s", chain->text[0] ? "," : "", filter->name);
    const char *arguments = chain->text + strlen(chain->text);
    if (strcmp(filter->name, "crop") == 0)
        append_crop(random, where, size, chain);
    else if (strcmp(filter->name, "scale") == 0)
        append_scale(random, where, size, chain);
    else
        append_arguments(random, filter, where, chain);
    if (strcmp(filter->name, "rotate") == 0 && strcmp(arguments, "=180") != 0)
        *size = (frame_size){size->height, size->width};
}

/* ---- Chains ---- */

static const camsieve_filter *random_filter(rng *random)
{
    int filters = 0;
    while (camsieve_filter_at(filters))
        filters++;
    for (;;) {
        const camsieve_filter *filter = camsieve_filter_at(rng_between(random, 0, filters - 1));
        if (!filter_finds_people(filter) || (rng_one_in(random, 16) && has_model()))
            return filter;
    }
}

chain_text random_chain(rng *random, int length, frame_size size)
{
    chain_text chain = {""};
    if (length == 0)
        append_text(&chain, "none");
    for (int i = 0; i < length; i++)
        append_stage(random, random_filter(random), ANYWHERE, &size, &chain);
    return chain;
}

chain_text random_short_chain(rng *random, frame_size size)
{
    static const char *const fused[] = {
        "grey,box=3,sobel",
        "grey,box=3,sobel",
        "grey,box=3,sobel",
        "grey,box=5,sobel",
        "grey,box=1,sobel",
        "grey,box=7:3,sobel",
        "box=3,sobel",
        "grey,box=3",
        "grey,sobel",
        "sobel",
        "grey",
        "mirror,grey,box=3,sobel",
    };
    if (rng_one_in(random, 2))
        return random_chain(random, rng_between(random, 0, 4), size);
    chain_text chain = {""};
    append_text(&chain, "%s", rng_pick(random, fused));
    return chain;
}
