/* What only the camsieve program, its benchmark and its tests need from the engine.
 * Neither installed nor exported, and free to change.
 */
#ifndef CAMSIEVE_PRIVATE_H
#define CAMSIEVE_PRIVATE_H

#include "camsieve.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Engines ---- */

typedef enum camsieve_kernel {
    CAMSIEVE_KERNEL_FAST,
    CAMSIEVE_KERNEL_TEXTBOOK,  /* box and Sobel with a thread per pixel and a launch per stage */
    CAMSIEVE_KERNEL_BUS_LIMIT, /* only moves the same bytes, between pinned pool frames */
} camsieve_kernel;

#define CAMSIEVE_MAX_BLOCK_THREADS 1024

/* Choose the CUDA kernels. The block shape is that of the textbook kernels; 16x16 at first. */
camsieve_status camsieve_engine_set_kernel(camsieve_engine *engine, camsieve_kernel kernel,
                                           int block_width, int block_height);

/* Go on with the CPU, and give up CUDA: `why` becomes the engine's CUDA problem. The process's
 * context goes too, which lets a laptop's GPU power down, but it takes all pinned memory with it.
 * So that waits until no pinned frame is in use: call this again until it returns true.
 * Nothing else in the process may use the GPU. */
bool camsieve_engine_stop_cuda(camsieve_engine *engine, const char *why);

/* Undo that, for an engine that was created with CUDA. It leaves the back end on the CPU. */
camsieve_status camsieve_engine_restart_cuda(camsieve_engine *engine);

/* Whether frames acquired from now on are pageable, as malloc's are, instead of pinned. */
void camsieve_engine_set_pageable(camsieve_engine *engine, bool pageable);

/* Change the option `spin`. */
void camsieve_engine_set_spin(camsieve_engine *engine, bool spin);

/* True while the engine still tries a different launch shape on each run of the last job. */
bool camsieve_engine_is_tuning(const camsieve_engine *engine);

typedef enum camsieve_isa {
    CAMSIEVE_ISA_PORTABLE,
    CAMSIEVE_ISA_AVX2,
} camsieve_isa;

/* An engine starts with the best instruction set that the processor has.
 * CAMSIEVE_ERROR_ARGUMENT for one that it lacks. */
camsieve_status camsieve_engine_set_isa(camsieve_engine *engine, camsieve_isa isa);
camsieve_isa camsieve_engine_isa(const camsieve_engine *engine);

/* How many CPU threads filter. */
int camsieve_engine_threads(const camsieve_engine *engine);

/* How many pixel buffers the engine has allocated so far, in its pool and for scratch. */
size_t camsieve_engine_allocations(const camsieve_engine *engine);

/* How many passes over the picture the last run took. */
int camsieve_engine_passes(const camsieve_engine *engine);

/* ---- Frames ---- */

/* CAMSIEVE_OK if a frame may have this size. Otherwise camsieve_last_error() names the limit. */
camsieve_status camsieve_check_size(int64_t width, int64_t height);

/* The steps that make a stored picture upright, taken in this order. Any of them may be or-ed. */
enum {
    CAMSIEVE_TURN_TRANSPOSE = 1,
    CAMSIEVE_TURN_MIRROR = 2, /* left-right */
    CAMSIEVE_TURN_FLIP = 4,   /* top-bottom */
};

/* Set it before sharing the frame. The planes, the width and the height stay as they are stored;
 * a run turns the picture before stage 0. */
void camsieve_frame_set_turn(camsieve_frame *frame, unsigned steps);

/* A stage's picture as a target of format AUTO gets it: upright, and grey or BGR. */
typedef struct camsieve_shape {
    camsieve_format format;
    int width, height;
} camsieve_shape;

/* That of stage 0. */
camsieve_shape camsieve_frame_shape(const camsieve_frame *frame);

/* A plane stores `bytes` for each block of `width` by `height` pixels. */
typedef struct camsieve_plane_shape {
    int bytes, width, height;
} camsieve_plane_shape;

/* `plane` is below 3. All zeros past the format's last. */
camsieve_plane_shape camsieve_format_plane_shape(camsieve_format format, int plane);

/* The number of planes, and the meaningful bytes in a row and the rows of one of them. A JPEG
 * has no planes of pixels, so only the first call takes that format. */
int camsieve_format_planes(camsieve_format format);
size_t camsieve_format_row_bytes(camsieve_format format, int plane, int width);
int camsieve_format_rows(camsieve_format format, int plane, int height);

/* ---- Filters and chains ---- */

typedef struct camsieve_argument {
    const char *name;          /* "W" */
    const char *range;         /* in words: "1 to 255" */
    const char *default_value; /* "3"; NULL if the argument must be given */
} camsieve_argument;

/* A filter's arguments, counted from 0. NULL past the last. */
const camsieve_argument *camsieve_filter_argument(const camsieve_filter *filter, int index);

typedef enum camsieve_argument_kind {
    CAMSIEVE_ARGUMENT_WHOLE,
    CAMSIEVE_ARGUMENT_DECIMAL, /* with at most three places */
    CAMSIEVE_ARGUMENT_CHOICE,
    CAMSIEVE_ARGUMENT_COLOUR,
    CAMSIEVE_ARGUMENT_COLOUR_OR_PICTURE, /* this and the rest may name a file */
    CAMSIEVE_ARGUMENT_CUBE,
    CAMSIEVE_ARGUMENT_OVERLAY,
} camsieve_argument_kind;

typedef struct camsieve_argument_scale {
    camsieve_argument_kind kind;
    double minimum, maximum; /* of a number */
} camsieve_argument_scale;

/* In these two, the filter has an argument at `index`. The second is false past the last choice. */
camsieve_argument_scale camsieve_filter_argument_scale(const camsieve_filter *filter, int index);
bool camsieve_filter_argument_choice(const camsieve_filter *filter, int index, int choice,
                                     char *word, size_t size);

/* The value of a stage's argument: "3", "1.5", "auto", "thermal", "green", "10a0ff", or a path
 * without escapes. */
void camsieve_chain_stage_argument(const camsieve_chain *chain, int stage, int index, char *text,
                                   size_t size);

/* A new chain with another value there, for an argument that never names a file. It reads none. */
camsieve_status camsieve_chain_with_argument(const camsieve_chain *chain, int stage, int index,
                                             const char *text, camsieve_chain **changed);

/* NULL unless `stage` is from 1 to the chain's length. */
const char *camsieve_chain_stage_text(const camsieve_chain *chain, int stage);
const camsieve_filter *camsieve_chain_stage_filter(const camsieve_chain *chain, int stage);

/* All but the look is set-up, which a change of look keeps. */
typedef enum camsieve_role {
    CAMSIEVE_ROLE_LOOK,
    CAMSIEVE_ROLE_SETUP,      /* hides nothing */
    CAMSIEVE_ROLE_CENTRED,    /* keeps a share of the frame, in its middle */
    CAMSIEVE_ROLE_MEASURED,   /* keeps so many pixels there: a scale before it changes the share */
    CAMSIEVE_ROLE_OFF_CENTRE, /* keeps another part: a mirror before it changes which */
    CAMSIEVE_ROLE_MASK,       /* hides by what it sees: a look before it can blind it */
    CAMSIEVE_ROLE_CORRECTION, /* of the colours that a later mask sees; without one, a look */
} camsieve_role;

/* `stage` is from 1 to the chain's length. */
camsieve_role camsieve_chain_stage_role(const camsieve_chain *chain, int stage);

/* Given shapes[0], fill in the shape of each stage up to the chain's length, without filtering
 * anything. It fails as a run would if the chain does not fit. Any thread may call it. */
camsieve_status camsieve_chain_shapes(camsieve_chain *chain,
                                      camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1]);

/* Do now, on any thread, the slow work that the chain's first run on frames of this upright size
 * would otherwise do: scaling the pictures that it names. It fails as that run would. */
camsieve_status camsieve_chain_prepare(camsieve_chain *chain, int width, int height);

/* False if the chain reads only the luma of YUV input, so that a decoder may skip chroma. */
bool camsieve_chain_needs_chroma(const camsieve_chain *chain);

/* A new chain in which the last stage that has a strength is `steps` stronger (or weaker).
 * CAMSIEVE_ERROR_CHAIN if no stage has one, or if it is at the end of its range already. */
camsieve_status camsieve_chain_adjust(const camsieve_chain *chain, int steps,
                                      camsieve_chain **adjusted);

typedef struct camsieve_pick {
    const camsieve_chain *chain;
    int stage; /* from 1 to its length */
} camsieve_pick;

/* A new chain of stages from other chains. Unlike parsing their texts, it reads no file again. */
camsieve_status camsieve_chain_assemble(const camsieve_pick picks[], int count,
                                        camsieve_chain **chain);

/* As camsieve_chain_parse(), but no file is read and no chain is made. */
camsieve_status camsieve_chain_check(const char *text);

/* The chain's canonical text, in which locate(user, name), unless NULL, replaces each file name
 * that does not start from the home folder; no file is read. Text that is no chain comes back as it
 * is. Both results are for free(), and NULL if out of memory. */
typedef char *(*camsieve_file_locator)(const void *user, const char *name);
char *camsieve_chain_relocate(const char *text, camsieve_file_locator locate, const void *user);

/* Whether the filter of this name is geometry, or moves the picture as that does. */
bool camsieve_filter_moves_pixels(const char *name);

/* Whether the filter of this name needs the person model. */
bool camsieve_filter_needs_model(const char *name);

/* Whether a stage may have this name. "gray" and "none" count. */
bool camsieve_is_filter_name(const char *name);

/* How many typing slips turn one name into the other, ignoring case: for "did you mean". */
int camsieve_name_distance(const char *typed, const char *known);

/* Whether `known` is worth suggesting: it is at most one slip in three letters away, or `typed`
 * only adds an ending to it. */
bool camsieve_name_is_near(const char *typed, const char *known);

/* The name of the filter, or "none", that is nearest to `typed`. NULL if none is near. */
const char *camsieve_nearest_filter(const char *typed, int *distance);

#ifdef __cplusplus
}
#endif

#endif
