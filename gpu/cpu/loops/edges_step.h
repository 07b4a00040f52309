/* The unit of work of PASS_EDGES on the CPU. */
#ifndef GPU_CPU_LOOPS_EDGES_STEP_H
#define GPU_CPU_LOOPS_EDGES_STEP_H

#include "cpu/loops/band.h"

/* Two rows of box and, further up, two rows of Sobel. The box and the Sobel half do not depend on
 * each other, so a processor can blur while it waits for square roots. A half whose output pointers
 * are NULL is left out. */
struct edges_step {
    const uint8_t *grey[4]; /* from the row above the two to blur, to the row below them */
    uint8_t *blurred[2];    /* out */
    int weights[2];         /* box3_weight() away from the sides */
    const uint8_t *sobel_in[4];
    uint8_t *edges[2];                        /* out */
    const uint8_t *next_source, *next_result; /* the first of two rows that are worth prefetching */
};

#endif
