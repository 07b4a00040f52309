/* The loops, compiled for any processor. */
#include "cpu/loops.h"
#include "cpu/loops/all.h"
#include "cpu/loops/net.h"

const band_loop *portable_loops(void)
{
    return all_loops;
}

const struct net_loops *portable_net_loops(void)
{
    return &all_net_loops;
}
