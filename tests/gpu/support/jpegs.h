/* JPEGs of every kind that cameras send, made by libjpeg from seeded pictures; and damage to them.
 */
#ifndef TESTS_GPU_SUPPORT_JPEGS_H
#define TESTS_GPU_SUPPORT_JPEGS_H

#include "harness.h"

typedef enum jpeg_sampling {
    SAMPLING_GREY,
    SAMPLING_420,
    SAMPLING_422,
    SAMPLING_444,
    /* The same planes in MCUs twice as high, as FFmpeg writes them: */
    SAMPLING_TALL_422,
    SAMPLING_TALL_444,
    SAMPLING_TALL_GREY,
    SAMPLING_COUNT,
} jpeg_sampling;

typedef enum jpeg_scene {
    SCENE_ROOM, /* shapes, shading and a sensor's noise */
    SCENE_BLACK,
    SCENE_LETTERBOX,
    SCENE_BLOWN_OUT, /* the room, white but for its middle */
    SCENE_NOISE,     /* each sample is 0 or 255 */
    SCENE_COUNT,
} jpeg_scene;

typedef enum jpeg_tables_kind {
    TABLES_STANDARD,
    TABLES_MISSING,
    TABLES_OPTIMISED,
} jpeg_tables_kind;

typedef enum jpeg_ending {
    ENDING_MARKER,
    ENDING_PADDED, /* the marker, and other bytes after it */
    ENDING_MISSING,
    ENDING_ZEROS, /* in place of the marker */
} jpeg_ending;

typedef struct jpeg_recipe {
    int width, height, quality;
    jpeg_sampling sampling;
    jpeg_scene scene;
    jpeg_tables_kind tables;
    jpeg_ending ending;
    int restart_mcus;     /* 0 for no restart markers */
    bool has_stray_bytes; /* before markers, in the header and in the scan */
    bool is_progressive;  /* then it can have no stray bytes and must have its tables */
    const uint8_t *bgr;   /* unless NULL, unpadded pixels in place of the scene */
} jpeg_recipe;

/* The caller frees `data`. */
typedef struct test_jpeg {
    uint8_t *data;
    size_t size;
} test_jpeg;

/* Any baseline kind, with sides from 1 to `max_side`. */
jpeg_recipe random_jpeg_recipe(rng *random, int max_side);

test_jpeg make_jpeg(rng *random, const jpeg_recipe *recipe);

/* A copy with a few changes, anywhere. It may well still be a whole JPEG. */
test_jpeg mutate_jpeg(rng *random, const test_jpeg *whole);

/* After this libjpeg finds no fault with it, but its coefficients are so absurd that the GPU leaves
 * it to libjpeg. */
void make_absurd(const test_jpeg *jpeg);

/* The picture through no filter, in the range of a JPEG, on a stream of its own. */
camsieve_status run_unfiltered(camsieve_engine *engine, camsieve_frame *input,
                               camsieve_format format, bool black, camsieve_frame **result);

/* For a failure's message. The text lasts until the next call. */
const char *jpeg_recipe_text(const jpeg_recipe *recipe);

#endif
