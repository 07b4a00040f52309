/* The files that chains name: .cube tables, and pictures to put behind or on top. */
#ifndef TESTS_GPU_SUPPORT_FILES_H
#define TESTS_GPU_SUPPORT_FILES_H

#include "picture.h"

typedef struct file_path {
    char text[REF_MAX_WORD_BYTES];
} file_path;

/* A path in a folder that is removed when the program ends. */
file_path scratch_path(const char *name);
file_path write_file(const char *name, const char *bytes, size_t size);

typedef struct cube_spec {
    int line_size, cube_size; /* 0 for no such table */
    const char *keywords;     /* whole lines to follow the sizes, or NULL */
    double lowest, highest;   /* of the values */
} cube_spec;

/* A tidy file. The 3D table is noise, and the 1D table a rising curve with some noise. */
file_path write_cube(rng *random, const char *name, const cube_spec *spec);

/* One of a few small tables of every kind. */
file_path random_cube(rng *random);

/* From now on the engine and the reference take the name "bgr-WxH" or "grey-WxH", with anything
 * after it, for a picture of noise. An overlay "bgr-WxH-clear" has an opacity of noise too. */
void offer_pictures(void);

#endif
