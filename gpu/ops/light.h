/* autolight's meter, which finds the gain for lift().
 *
 * It asks how bright the subject's brighter parts are, such as a face, and not for a mean: a black
 * shirt is not bad light, and a window is not good light.
 */
#ifndef GPU_OPS_LIGHT_H
#define GPU_OPS_LIGHT_H

#include "ops/pass.h"

enum { METER_SPOTS_ACROSS = 64, METER_SPOTS_DOWN = 36 };

/* The meter's scale has marks so many levels apart. A subject at WELL_LIT or above gets no gain. */
enum { METER_MARKS = 16, METER_MARK_LEVELS = 8, WELL_LIT = 116 };

struct meter_spot {
    uint8_t level, weight;
};

/* All that autolight remembers. The gains but the first are those for the full strength. */
struct lighting {
    float applied; /* first, for the point step */
    float gain, goal;
    float wrong_for_s; /* how long the goal has been too far from what the meter asks */
    int has_seen;      /* more than black, with which many cameras start */
};

/* An element is a spot. The middle counts most, or the people's upper parts if the chain has found
 * them anyway: then aux is their mask, with a pixel for each spot. */
OP void meter_spot_at(const struct task *task, int x, int y)
{
    enum { GLARING = 224 };
    const struct image *in = &task->in;
    const int channels = image_channels(in);
    const uint8_t *pixel = image_row(in, (2 * y + 1) * in->height / (2 * METER_SPOTS_DOWN)) +
                           (2 * x + 1) * in->width / (2 * METER_SPOTS_ACROSS) * channels;
    uint8_t level = max_byte(max_byte(pixel[0], pixel[channels / 2]), pixel[channels - 1]);

    float down = ((float)y + 0.5F) / METER_SPOTS_DOWN;
    float off_x = (((float)x + 0.5F) / METER_SPOTS_ACROSS - 0.5F) / 0.15F;
    float off_y = (down - 0.5F) / 0.3F;
    float remoteness = 1 + off_x * off_x + off_y * off_y;
    float weight = (level >= GLARING ? 0.1F : 1) / (remoteness * remoteness);
    if (task->aux[0].planes[0])
        weight = 0.1F * weight + 0.6F * (1.2F - down) * (1.2F - down) *
                                     (float)mask_opacity(image_row(&task->aux[0], y)[x]) / 255;
    struct meter_spot spot = {level, (uint8_t)(int)(255 * weight + 0.5F)};
    ((struct meter_spot *)image_row(&task->out[0], y))[x] = spot;
}

/* An element is the weight of a row's spots below mark x. The one after the last has them all. */
OP void meter_row_at(const struct task *task, int x, int y)
{
    const struct meter_spot *spots = (const struct meter_spot *)image_row(&task->in, y);
    int limit = x < METER_MARKS ? (x + 1) * METER_MARK_LEVELS : 256;
    int sum = 0;
    for (int i = 0; i < METER_SPOTS_ACROSS; i++)
        sum += (spots[i].level < limit) * spots[i].weight;
    field_row(&task->out[0], y)[x] = (float)sum;
}

/* The level that 70% of the weight lies below, or the last mark's. */
OP float metered_level(const struct image *rows)
{
    float below[METER_MARKS + 1] = {0};
    UNROLLED
    for (int y = 0; y < METER_SPOTS_DOWN; y++) {
        UNROLLED
        for (int mark = 0; mark <= METER_MARKS; mark++)
            below[mark] += field_row(rows, y)[mark];
    }
    float wanted = 0.7F * below[METER_MARKS];
    float marks = 0;
    UNROLLED
    for (int mark = 0; mark < METER_MARKS; mark++) {
        float before = mark ? below[mark - 1] : 0;
        marks += clamp_float((wanted - before) / max_float(below[mark] - before, 1), 0, 1);
    }
    return marks * METER_MARK_LEVELS;
}

/* The gain that lifts this level to a bright one. It fades out towards WELL_LIT. */
OP float wanted_gain(float level)
{
    const float bright = 188, most_gain = 13, fade_levels = 36;
    float gain =
        min_float(bright * (255 - level) / (max_float(level, 1) * (255 - bright)), most_gain);
    return 1 + (gain - 1) * clamp_float((WELL_LIT - level) / fade_levels, 0, 1);
}

/* A passing hand or a page changes the reading too. So the goal moves only once the reading has
 * stayed away for a while, and the gain then eases to it. A far too bright picture cannot wait. */
OP struct lighting next_lighting(struct lighting state, float wanted, float elapsed_s)
{
    const float tolerance = 1.2F, patience_s = 0.7F, arrived = 0.004F;
    bool is_wrong = wanted > tolerance * state.goal || state.goal > tolerance * wanted ||
                    (wanted == 1 && state.goal > 1);
    state.wrong_for_s = is_wrong ? state.wrong_for_s + elapsed_s : 0;
    bool glares = state.goal > 2.5F * wanted;
    if (state.wrong_for_s >= (glares ? patience_s / 4 : patience_s))
        state.goal = wanted;

    /* The eye sees a gain's ratio, and so its inverse eases more evenly when it falls. */
    float left = decay(elapsed_s, 0.5F);
    float gain = state.gain < state.goal
                     ? state.goal + (state.gain - state.goal) * decay(elapsed_s, 0.9F)
                     : 1 / (1 / state.goal + (1 / state.gain - 1 / state.goal) * left);
    state.gain = distance_float(gain, state.goal) < arrived ? state.goal : gain;
    return state;
}

/* One element: a struct lighting, from the meter's rows. aux: its past. */
OP void lighting_at(const struct task *task, int x, int y)
{
    const float black = 12;
    const struct lighting *past = (const struct lighting *)task->aux[0].planes[0];
    float level = metered_level(&task->in);
    float wanted = wanted_gain(level);
    struct lighting state = {0, wanted, wanted, 0, level > black};
    if (task->elapsed_s != NO_PAST && past->has_seen)
        state = next_lighting(*past, wanted, min_float(task->elapsed_s, LONGEST_STEP_S));
    state.applied = 1 + (state.gain - 1) * task->with.formula.with.strength;
    ((struct lighting *)image_row(&task->out[0], y))[x] = state;
}

#endif
