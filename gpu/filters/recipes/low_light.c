/* denoise and autolight: the order of the formulas in ops/denoise.h and ops/light.h. */
#include "filters/recipes/recipes.h"
#include "ops/denoise.h"
#include "ops/light.h"

static float strength_of(const struct stage *stage)
{
    return (float)stage->values[0] / 100;
}

void recipe_denoise(struct planner *planner, const struct stage *stage)
{
    const struct image in = planner_pixels(planner);
    const int source = planner->current;
    const int past = planner_past(planner, in);
    const int channels = image_channels(&in);
    const int across = divide_up(in.width, NOISE_BLOCK_SIDE);
    const int down = divide_up(in.height, NOISE_BLOCK_SIDE);
    add_formula(planner, (struct formula){FORMULA_COLUMN_CHANGE, .across = in.width * channels},
                table_shape(in.width * channels, down, 2 * sizeof(int16_t)), AUX(past));
    int changes = add_formula(planner, (struct formula){FORMULA_BLOCK_CHANGE, .across = across},
                              table_shape(across, down, sizeof(int16_t)), AUX(past));

    planner->current = source;
    add_formula(planner, (struct formula){FORMULA_NOISE_PROBE, .across = NOISE_PROBES_ACROSS},
                table_shape(NOISE_PROBES_ACROSS, NOISE_PROBES_DOWN, USUAL_COUNT * sizeof(int16_t)),
                AUX(past, changes));
    int usual = add_formula(planner, (struct formula){FORMULA_NOISE_LEVEL, .across = USUAL_COUNT},
                            table_shape(USUAL_COUNT, 1, sizeof(int16_t)), NO_AUX);

    planner->current = changes;
    const struct image spans = table_shape(across, down, sizeof(float));
    int past_spans = planner_past(planner, spans);
    add_formula(planner,
                (struct formula){FORMULA_STILLNESS, across, .with.strength = strength_of(stage)},
                spans, AUX(usual, past_spans));
    planner_remember(planner, past_spans);
    int stillness = planner_second_output(
        planner, table_shape(across, down, (size_t)NOISE_BLOCK_SIDE * channels));

    planner->current = source;
    add_formula(planner, (struct formula){FORMULA_DENOISE, .across = in.width * channels}, in,
                AUX(past, stillness, usual));
    planner_remember(planner, past);
}

void recipe_autolight(struct planner *planner, const struct stage *stage)
{
    const int source = planner->current;
    int mask = planner->people.mask == NO_PICTURE
                   ? NO_PICTURE
                   : add_scaled_mask(planner, METER_SPOTS_ACROSS, METER_SPOTS_DOWN);
    planner->current = source;
    add_formula(planner, (struct formula){FORMULA_METER_SPOT, .across = METER_SPOTS_ACROSS},
                table_shape(METER_SPOTS_ACROSS, METER_SPOTS_DOWN, sizeof(struct meter_spot)),
                AUX(mask));
    add_formula(planner, (struct formula){FORMULA_METER_ROW, .across = METER_MARKS + 1},
                table_shape(METER_MARKS + 1, METER_SPOTS_DOWN, sizeof(float)), NO_AUX);

    const struct image state = table_shape(1, 1, sizeof(struct lighting));
    int past = planner_past(planner, state);
    int lighting = add_formula(
        planner, (struct formula){FORMULA_LIGHTING, 1, .with.strength = strength_of(stage)}, state,
        AUX(past));
    planner_remember(planner, past);
    planner->current = source;
    planner_point(planner, (struct point_step){.kind = STEP_LIFT}, lighting);
}
