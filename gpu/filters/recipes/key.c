/* chromakey: the settings behind ops/key.h. */
#include "base/error.h"
#include "filters/recipes/recipes.h"

#include <math.h>

enum { KEY, TOLERANCE, SOFTNESS, SPILL, BEHIND };

/* A key with less chroma than this, in levels, has no hue to speak of. */
enum { LEAST_CHROMA = 8 };

struct chroma {
    double cb, cr;
};

static struct chroma chroma_of(double blue, double green, double red)
{
    double luma = LUMA_SHARES[0] * blue + LUMA_SHARES[1] * green + LUMA_SHARES[2] * red;
    return (struct chroma){(blue - luma) / CB_SPAN, (red - luma) / CR_SPAN};
}

static int16_t share(double value)
{
    return (int16_t)lround(value * MATRIX_ONE);
}

static struct key key_settings(const int values[], struct chroma chroma)
{
    double length = hypot(chroma.cb, chroma.cr);
    struct chroma hue = {chroma.cb / length, chroma.cr / length};
    struct key key = {.behind = colour_value(values[BEHIND])};
    const struct chroma units[2] = {chroma_of(1, 0, 0), chroma_of(0, 0, 1)};
    for (int i = 0; i < 2; i++) {
        key.along[i] = share(units[i].cb * hue.cb + units[i].cr * hue.cr);
        key.across[i] = share(units[i].cb * hue.cr - units[i].cr * hue.cb);
    }
    for (int c = 0; c < 3; c++)
        key.spill[c] = share(chroma_in_channel(c, hue.cb, hue.cr) * values[SPILL] / 100);

    /* `clear` is the keyness, in sixteenths of a level, from which a pixel is fully replaced. It is
     * lowered by a quarter of a level, so that the key colour reaches it despite rounding. */
    double percent = length * 16 / 100;
    int clear = max_int((int)lround((100 - values[TOLERANCE]) * percent) - 4, 1);
    key.ramp = (int16_t)clamp_int((int)lround(values[SOFTNESS] * percent), 1, clear);
    key.opaque = (int16_t)(clear - key.ramp);
    key.ramp_gain = (uint16_t)(UINT16_MAX / key.ramp);
    key.ramp_scale = (uint16_t)divide_up(256 << 16, key.ramp * key.ramp_gain);
    return key;
}

static struct chroma key_chroma(const struct stage *stage)
{
    struct bgr colour = colour_value(stage->values[KEY]);
    return chroma_of(colour.b, colour.g, colour.r);
}

camsieve_status check_chromakey(const struct stage *stage)
{
    struct chroma chroma = key_chroma(stage);
    if (hypot(chroma.cb, chroma.cr) >= LEAST_CHROMA)
        return CAMSIEVE_OK;
    return FAIL(CAMSIEVE_ERROR_CHAIN,
                "chromakey: the key is too near to grey; choose a colour with a hue");
}

void recipe_chromakey(struct planner *planner, const struct stage *stage)
{
    struct point_step step = {.kind = stage->asset ? STEP_KEY_PICTURE : STEP_KEY,
                              .colour = true,
                              .with.key = key_settings(stage->values, key_chroma(stage))};
    struct image in = planner_colour(planner);
    planner_point(planner, step,
                  stage->asset ? planner_asset(planner, stage->asset, in.width, in.height)
                               : NO_PICTURE);
}
