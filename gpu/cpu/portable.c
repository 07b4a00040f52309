/* The loops, compiled for any processor. */
#include "cpu/loops.h"
#include "cpu/loops/all.h"

const band_loop *portable_loops(void)
{
    return all_loops;
}
