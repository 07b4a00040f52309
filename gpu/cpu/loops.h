/* The CPU's loops, one for each kind of pass.
 *
 * They are plain C, written for the compiler to vectorise, and stand in the headers of loops/.
 * portable.c and avx2.c each compile all of them, for their own instruction set.
 */
#ifndef GPU_CPU_LOOPS_H
#define GPU_CPU_LOOPS_H

#include "cpu/loops/band.h"
#include "cpu/loops/net_work.h"

/* Tables by enum pass_kind. The second is NULL on a processor without AVX2. */
const band_loop *portable_loops(void);
const band_loop *avx2_loops(void);

/* The person network's. Likewise, the second may be NULL. */
const struct net_loops *portable_net_loops(void);
const struct net_loops *avx2_net_loops(void);

#endif
