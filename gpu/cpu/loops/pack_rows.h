/* The unit of work of PASS_PACK on the CPU. */
#ifndef GPU_CPU_LOOPS_PACK_ROWS_H
#define GPU_CPU_LOOPS_PACK_ROWS_H

#include "cpu/loops/band.h"

/* What a row of one of the result's components is mixed from. It is passed as a copy, so that the
 * compiler knows that no store changes it. */
struct mix {
    int16_t weights[COMPONENTS], offset;
    const uint8_t *upper[COMPONENTS], *lower[COMPONENTS]; /* a sample for each pixel */
};

#endif
