/* The loops, compiled for AVX2, with a few inner loops written by hand. */
#include "cpu/loops.h"

#ifdef __x86_64__

#include <immintrin.h>
#include <string.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

#include "cpu/loops/channels_avx2.h"
#include "cpu/loops/colour_avx2.h"
#include "cpu/loops/edges_avx2.h"
#include "cpu/loops/grey_avx2.h"
#include "cpu/loops/lift_avx2.h"
#include "cpu/loops/pack_avx2.h"
#include "cpu/loops/remap_avx2.h"
#include "cpu/loops/resample_avx2.h"
#include "cpu/loops/smooth_avx2.h"
#include "cpu/loops/table_avx2.h"

#include "cpu/loops/all.h"

#define NET_LANES 8
#include "cpu/loops/net.h"

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const band_loop *avx2_loops(void)
{
    return __builtin_cpu_supports("avx2") ? all_loops : NULL;
}

const struct net_loops *avx2_net_loops(void)
{
    return __builtin_cpu_supports("avx2") ? &all_net_loops : NULL;
}

#else

const band_loop *avx2_loops(void)
{
    return NULL;
}

const struct net_loops *avx2_net_loops(void)
{
    return NULL;
}

#endif
