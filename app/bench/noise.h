/* A xorshift generator, so that the benchmark's inputs are the same on every run and machine. */
#ifndef APP_BENCH_NOISE_H
#define APP_BENCH_NOISE_H

#include <stdint.h>

/* `seed` is not negative. */
static inline uint64_t noise_start(int seed)
{
    return UINT64_C(0x9e3779b97f4a7c15) * (uint64_t)(seed + 1);
}

static inline uint64_t noise_next(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

#endif
