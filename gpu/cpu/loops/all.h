/* The table of loops. */
#ifndef GPU_CPU_LOOPS_ALL_H
#define GPU_CPU_LOOPS_ALL_H

#include "cpu/loops/box.h"
#include "cpu/loops/colour.h"
#include "cpu/loops/edges.h"
#include "cpu/loops/formula.h"
#include "cpu/loops/line.h"
#include "cpu/loops/pack.h"
#include "cpu/loops/point.h"
#include "cpu/loops/remap.h"
#include "cpu/loops/resample.h"
#include "cpu/loops/stencil.h"

static const band_loop all_loops[PASS_KIND_COUNT] = {
    [PASS_EDGES] = edges_band,
    [PASS_COLOUR] = colour_band,
    [PASS_BOX] = box_band,
    [PASS_REMAP] = remap_band,
    [PASS_RESAMPLE] = resample_band,
    [PASS_POINT] = point_band,
    [PASS_STENCIL] = stencil_band,
    [PASS_LINE] = line_band,
    [PASS_PACK] = pack_band,
    [PASS_FORMULA] = formula_band,
    [PASS_FIELD_BLUR] = field_blur_band,
};

#endif
