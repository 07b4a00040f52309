/* A plan turns one job (a chain, the input's layout and the targets) into passes over
 * numbered pictures. It is the same for every back end, and never changes once finished.
 */
#ifndef GPU_PLAN_PLAN_H
#define GPU_PLAN_PLAN_H

#include "frame/colour.h"
#include "ops/pass.h"

enum {
    MAX_OUTPUTS = CAMSIEVE_MAX_TARGETS,
    MAX_PASSES_PER_STAGE = 16,
    MAX_PASSES_PER_TARGET = 7,
    MAX_MASK_PASSES = 56,
    MAX_PASSES = MAX_MASK_PASSES + CAMSIEVE_MAX_STAGES * MAX_PASSES_PER_STAGE +
                 MAX_OUTPUTS * MAX_PASSES_PER_TARGET,
    MAX_ASSETS = 2 * CAMSIEVE_MAX_STAGES,        /* an overlay has two */
    MAX_HISTORIES = 2 * CAMSIEVE_MAX_STAGES + 2, /* so has denoise, and so has the mask */
    /* Each history has a past, and its pass may have a second output. */
    MAX_PICTURES = 1 + MAX_PASSES + MAX_ASSETS + 2 * MAX_HISTORIES,
    INPUT_PICTURE = 0,
    NO_PICTURE = -1,
};

struct job {
    camsieve_chain *chain;
    camsieve_format format;
    int width, height;
    camsieve_matrix matrix;
    camsieve_range range;
    unsigned turn;     /* CAMSIEVE_TURN_ steps that make the input upright */
    bool copies_input; /* no result may be the input's own frame */
    bool textbook;     /* for the textbook kernels: no passes are fused */
    int target_count;
    camsieve_target targets[MAX_OUTPUTS];
};

struct asset;

/* The input, an asset, the past of a history, or the result of a pass. With memory, during a run,
 * it is a struct image. */
struct picture {
    struct image shape; /* format and size, without memory */
    camsieve_matrix matrix;
    camsieve_range range;
    bool watched;           /* it is one of the job's results */
    int readers;            /* how many passes read it */
    int scratch;            /* pictures with the same number are never needed at the same time */
    struct asset *asset;    /* a file's picture, which is only ever a pass's aux; else NULL */
    camsieve_frame *fitted; /* that picture in this size, if it is still and a pass reads it. The
                               plan owns it */
    /* A history is a result that the stream keeps for the next frame, which reads it as its past.
     * The two pictures have the same key, which stays from plan to plan. Any other has 0. */
    uint64_t history;
    bool is_past;
};

struct pass {
    enum pass_kind kind;
    int in, aux[MAX_AUX], out[MAX_PASS_OUTPUTS]; /* any may be NO_PICTURE */
    union pass_parameters with;
};

struct plan {
    struct job job; /* holds no reference to the chain, whose address is only compared */
    int pass_count, picture_count;
    struct pass passes[MAX_PASSES];
    struct picture pictures[MAX_PICTURES];
    int results[MAX_OUTPUTS]; /* the picture for each of the job's targets */
    uint8_t *constants;
    size_t constant_bytes;
    uint64_t serial; /* unique in the process, to tell a new plan from the last */
};

/* The memory that one run brings to a plan, by picture. What has none here gets scratch. */
struct bindings {
    camsieve_frame *frames[MAX_PICTURES]; /* for the input, the assets and the results */
    struct {
        uint8_t *memory; /* the back end's own kind, for the engine's own layout */
        float age_s;     /* of a past, or NO_PAST: then its bytes mean nothing */
    } histories[MAX_PICTURES];
};

/* A plan with the input picture and no passes, for planner.h to add to. NULL if out of memory. */
struct plan *plan_create(const struct job *job);

/* After the last pass is added: fuse the passes, and number the pictures' scratch memory. */
void plan_finish(struct plan *plan);

void plan_destroy(struct plan *plan); /* accepts NULL */

bool plan_is_for(const struct plan *plan, const struct job *job);
bool targets_are_equal(const camsieve_target *a, const camsieve_target *b);

static inline struct colours picture_colours(const struct picture *picture)
{
    struct colours colours = {picture->shape.format, picture->matrix, picture->range};
    return colours;
}

/* Whether a back end must find memory for the picture. Fusion leaves some unused. */
static inline bool picture_is_used(const struct picture *picture)
{
    return picture->watched || picture->readers;
}

/* How many of the input's planes are needed: one if only luma is, and none for black alone. */
int plan_input_planes(const struct plan *plan);

/* The picture's shape, with memory if it is a history. */
struct image plan_image(const struct plan *plan, const struct bindings *bindings, int picture);

/* A pass with its memory, given where each picture and the constants lie. */
struct task plan_task(const struct pass *pass, const struct image images[],
                      const struct bindings *bindings, const uint8_t *constants);

#endif
