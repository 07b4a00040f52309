#include "command/framing.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_FACTOR 16.0

static bool is_one_of(const camsieve_chain *chain, int stage, const char *filters)
{
    return av_match_name(camsieve_chain_stage_filter(chain, stage)->name, filters);
}

static double number_of(const camsieve_chain *chain, int stage, int index)
{
    char text[32];
    camsieve_chain_stage_argument(chain, stage, index, text, sizeof text);
    return strtod(text, NULL);
}

struct framing framing_find(const camsieve_chain *chain)
{
    int stage = camsieve_chain_length(chain);
    while (stage > 0 && !is_one_of(chain, stage, "crop,zoom,follow"))
        stage--;
    if (stage > 0 && is_one_of(chain, stage, "zoom"))
        return (struct framing){
            stage,
            true,
            number_of(chain, stage, 0),
            {number_of(chain, stage, 1) / 100, number_of(chain, stage, 2) / 100}};

    /* Each step would blind a key, or make these forget. */
    while (stage < camsieve_chain_length(chain) &&
           (is_one_of(chain, stage + 1, "denoise,autolight,chromakey") ||
            camsieve_chain_stage_role(chain, stage + 1) == CAMSIEVE_ROLE_CORRECTION))
        stage++;
    return (struct framing){stage + 1, false, 1, {0.5, 0.5}};
}

/* Where a step in the result was before the stages from `first` on turned the picture. */
static struct point unturn(const camsieve_chain *chain, int first, struct point step)
{
    for (int stage = camsieve_chain_length(chain); stage >= first; stage--) {
        if (is_one_of(chain, stage, "mirror"))
            step.x = -step.x;
        if (is_one_of(chain, stage, "flip"))
            step.y = -step.y;
        int turns = is_one_of(chain, stage, "rotate") ? (int)number_of(chain, stage, 0) / 90 : 0;
        while (turns--)
            step = (struct point){step.y, -step.x};
    }
    return step;
}

static double keep_inside(double centre, double factor)
{
    return av_clipd(centre, 0.5 / factor, 1 - 0.5 / factor);
}

/* `fixed` counts from the middle. */
static double move_centre(double centre, double fixed, double shift, double old, double factor)
{
    centre = keep_inside(centre, old) + fixed / old - (fixed + shift) / factor;
    return round(keep_inside(centre, factor) * 10000) / 10000;
}

bool framing_apply(struct framing *framing, const camsieve_chain *chain,
                   struct framing_change change)
{
    const struct framing old = *framing;
    struct point fixed =
        unturn(chain, old.stage, (struct point){change.fixed.x - 0.5, change.fixed.y - 0.5});
    struct point shift = unturn(chain, old.stage, change.shift);
    double factor = round(av_clipd(old.factor * change.factor, 1, MAX_FACTOR) * 1000) / 1000;
    /* Rounding must not leave a trace of a zoom that was wound in and out again. */
    framing->factor = factor = change.factor < 1 && factor < 1.01 ? 1 : factor;
    framing->centre =
        (struct point){move_centre(old.centre.x, fixed.x, shift.x, old.factor, factor),
                       move_centre(old.centre.y, fixed.y, shift.y, old.factor, factor)};
    return factor != old.factor ||
           (factor > 1 && (framing->centre.x != old.centre.x || framing->centre.y != old.centre.y));
}

camsieve_status framing_make_stage(const struct framing *framing, camsieve_chain **zoom)
{
    char text[64];
    snprintf(text, sizeof text, "zoom=%.3f:%.2f:%.2f", framing->factor, 100 * framing->centre.x,
             100 * framing->centre.y);
    return camsieve_chain_parse(text, zoom, NULL);
}

/* ---- The commands' arguments ---- */

/* Up to `room` finite numbers. Their count, or 0 if the text has anything else. */
static int read_numbers(const char *text, double numbers[], int room)
{
    int count = 0;
    for (char *end; *text; text = end) {
        double number = strtod(text, &end);
        if (count == room || end == text || !isfinite(number))
            return 0;
        numbers[count++] = number;
    }
    return count;
}

struct framing_change framing_read_zoom(const char *text)
{
    double numbers[] = {0, 0.5, 0.5};
    bool ok = read_numbers(text, numbers, 3) % 2 == 1 && numbers[0] > 0 &&
              fmin(numbers[1], numbers[2]) >= 0 && fmax(numbers[1], numbers[2]) <= 1;
    return (struct framing_change){ok ? numbers[0] : 0, {numbers[1], numbers[2]}, {0, 0}};
}

struct framing_change framing_read_pan(const char *text)
{
    double shares[] = {0, 0};
    bool ok = read_numbers(text, shares, 2) == 2;
    return (struct framing_change){ok ? 1 : 0, {0.5, 0.5}, {shares[0], shares[1]}};
}

const char *framing_check_zoom(const char *text)
{
    if (framing_read_zoom(text).factor > 0)
        return NULL;
    return "zoom takes a factor above 0, and may take a point's X and Y from 0 to 1, as in: "
           "zoom 1.5 0.5 0.25";
}

const char *framing_check_pan(const char *text)
{
    if (framing_read_pan(text).factor > 0)
        return NULL;
    return "pan takes two shares of the picture, as in: pan 0.1 0";
}
