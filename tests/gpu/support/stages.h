/* Random stages and chains, drawn from the engine's own table of filters and their ranges. */
#ifndef TESTS_GPU_SUPPORT_STAGES_H
#define TESTS_GPU_SUPPORT_STAGES_H

#include "files.h"
#include "people.h"

typedef struct chain_text {
    char text[8192];
} chain_text;

typedef struct frame_size {
    int width, height;
} frame_size;

/* Which end of its range every number takes. */
typedef enum extent { ANYWHERE, AT_LOWEST, AT_HIGHEST } extent;

void append_text(chain_text *chain, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Adds a stage that fits a frame of `*size`, which becomes the size of its result. Results stay
 * small, so crop and scale do not reach the tops of their ranges. */
void append_stage(rng *random, const camsieve_filter *filter, extent where, frame_size *size,
                  chain_text *chain);

/* Any stages, with any arguments. Those that find people are slow, and so are rare; without the
 * model there are none. */
chain_text random_chain(rng *random, int length, frame_size size);

/* As often as not, some form of the grey, box, Sobel chain, which the back ends fuse. */
chain_text random_short_chain(rng *random, frame_size size);

#endif
