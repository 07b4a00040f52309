/* A pass computes a whole picture from another: a kernel launch on the GPU, a loop over rows on the
 * CPU. */
#ifndef GPU_OPS_PASS_H
#define GPU_OPS_PASS_H

#include "ops/box.h"
#include "ops/field.h"
#include "ops/formula.h"
#include "ops/line.h"
#include "ops/pack.h"
#include "ops/point.h"
#include "ops/remap.h"
#include "ops/resample.h"
#include "ops/sobel.h"
#include "ops/stencil.h"
#include "ops/unpack.h"

enum pass_kind {
    PASS_EDGES,  /* any format to grey, then optionally a 3x3 box, then optionally Sobel */
    PASS_COLOUR, /* any format but BGR to BGR */
    PASS_BOX,
    PASS_REMAP,
    PASS_RESAMPLE,
    PASS_POINT,
    PASS_STENCIL,
    PASS_LINE,
    PASS_PACK, /* any format but RGB to any format; or black, from no input */
    PASS_FORMULA,
    PASS_FIELD_BLUR,
    PASS_NET, /* a BGR thumbnail to how surely each pixel shows a person */
    PASS_KIND_COUNT,
};

/* The outputs of PASS_EDGES, each of them optional. Other passes have only the first, but for
 * some formulas. */
enum { EDGES_GREY, EDGES_BLURRED, EDGES_SOBEL, MAX_PASS_OUTPUTS };

struct edges {
    bool limited; /* luma runs from 16 to 235 */
    bool box, sobel;
};

/* How many further inputs a pass may have. */
enum { MAX_AUX = 3 };

struct model;

union pass_parameters {
    struct edges edges;
    struct yuv_weights yuv;
    struct box box;
    struct remap remap;
    struct resample resample;
    struct point point;
    struct stencil stencil;
    struct line line;
    struct pack pack;
    struct formula formula;
    struct field_blur field_blur;
    const struct model *model;
};

/* A pass with the memory that it works on. An output that nobody wants has no planes. */
struct task {
    struct image in, out[MAX_PASS_OUTPUTS];
    struct image aux[MAX_AUX]; /* further inputs, as the point step or the formula says */
    float elapsed_s;           /* since the frame whose history it reads, or NO_PAST */
    const uint8_t *constants;  /* the plan's tables; parameters hold offsets into them */
    union pass_parameters with;
};

#endif
