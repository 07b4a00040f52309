/* Test pictures, and the kinds of memory in which the engine may meet them. */
#ifndef TESTS_GPU_SUPPORT_PICTURE_H
#define TESTS_GPU_SUPPORT_PICTURE_H

#include "harness.h"
#include "reference/reference.h"

#define FIRST_FORMAT CAMSIEVE_FORMAT_GREY
#define LAST_FORMAT CAMSIEVE_FORMAT_YUV444
#define LAST_MATRIX CAMSIEVE_MATRIX_FCC

typedef enum pattern {
    PATTERN_NOISE,
    PATTERN_GENTLE,      /* noise too faint to saturate a gradient */
    PATTERN_EXTREMES,    /* 0 and 255 at random: the largest gradients */
    PATTERN_WHITE,       /* the largest sums */
    PATTERN_FLAT,        /* means that are whole numbers */
    PATTERN_NEARLY_FLAT, /* means just below whole numbers, where inexact division rounds up */
    PATTERN_EDGE_VALUES, /* the ends of limited range, and their neighbours */
    PATTERN_BORDER,      /* lines on the very edge, which weigh most where edges are repeated */
    PATTERN_STEP,        /* one corner of the frame against the rest */
    PATTERN_COMB,        /* stripes or checks of any period */
    PATTERN_COUNTING,    /* pixel i holds colour seed + i of a shuffle of all 2^24 */
} pattern;

typedef struct picture_spec {
    camsieve_format format;
    camsieve_matrix matrix;
    camsieve_range range;
    int width, height;
    pattern pattern;
    uint64_t seed;
} picture_spec;

typedef struct test_picture {
    picture_spec spec;
    ref_source source; /* unpadded */
    uint8_t *planes[REF_MAX_PLANES];
} test_picture;

test_picture picture_draw(const picture_spec *spec);
void picture_free(test_picture *picture);

/* A copy of the frame, as it is stored. */
test_picture picture_of_frame(const camsieve_frame *frame);

/* The same pixels after the CAMSIEVE_TURN_ steps, as grey, BGR or YUV444. */
test_picture picture_turned(const test_picture *picture, unsigned steps);

typedef enum placement {
    PLACE_POOL,
    PLACE_HEAP,           /* wrapped; each plane is a malloc of exactly its size */
    PLACE_HEAP_RAGGED,    /* likewise, but padded and unaligned */
    PLACE_PINNED_ALIGNED, /* wrapped inside a pool frame, with rows on 16 bytes */
    PLACE_PINNED_RAGGED,  /* likewise, but padded and unaligned */
    PLACEMENT_COUNT,
} placement;

/* A frame that holds the picture. Any padding is filled with junk. */
camsieve_frame *picture_place(const test_picture *picture, camsieve_engine *engine,
                              placement where);

/* A frame's planes, as the reference reads them. */
ref_source frame_source(const camsieve_frame *frame);

const ref_format *reference_format(camsieve_format format);
const char *placement_name(placement where);

#endif
