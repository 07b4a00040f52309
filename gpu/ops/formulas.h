/* Every formula, for the back ends to make a loop or a kernel of each. */
#ifndef GPU_OPS_FORMULAS_H
#define GPU_OPS_FORMULAS_H

#include "ops/denoise.h"
#include "ops/follow.h"
#include "ops/guided.h"
#include "ops/light.h"
#include "ops/mask.h"
#include "ops/portrait.h"

#define FOR_EACH_FORMULA(DO)                                                                       \
    DO(FORMULA_EXPOSURE, exposure_at)                                                              \
    DO(FORMULA_EXPOSE, expose_at)                                                                  \
    DO(FORMULA_PAD, pad_at)                                                                        \
    DO(FORMULA_MOTION, motion_at)                                                                  \
    DO(FORMULA_CERTAINTY, certainty_at)                                                            \
    DO(FORMULA_SURER_ROW, surer_row_at)                                                            \
    DO(FORMULA_MOMENTS, moments_at)                                                                \
    DO(FORMULA_FIT, fit_at)                                                                        \
    DO(FORMULA_WIDEN, widen_at)                                                                    \
    DO(FORMULA_REFINE, refine_at)                                                                  \
    DO(FORMULA_WEIGH, weigh_at)                                                                    \
    DO(FORMULA_UNWEIGH, unweigh_at)                                                                \
    DO(FORMULA_OUTLINE, outline_at)                                                                \
    DO(FORMULA_FRAMING, framing_at)                                                                \
    DO(FORMULA_WINDOW_RUNS, window_run_at)                                                         \
    DO(FORMULA_NOISE_PROBE, noise_probe_at)                                                        \
    DO(FORMULA_NOISE_LEVEL, noise_level_at)                                                        \
    DO(FORMULA_COLUMN_CHANGE, column_change_at)                                                    \
    DO(FORMULA_BLOCK_CHANGE, block_change_at)                                                      \
    DO(FORMULA_STILLNESS, stillness_at)                                                            \
    DO(FORMULA_DENOISE, denoise_at)                                                                \
    DO(FORMULA_METER_SPOT, meter_spot_at)                                                          \
    DO(FORMULA_METER_ROW, meter_row_at)                                                            \
    DO(FORMULA_LIGHTING, lighting_at)

#endif
