/* What every engine test needs: cmocka, the engine's headers, and seeded randomness.
 *
 * CAMSIEVE_TEST_SEED picks other random cases, CAMSIEVE_TEST_SCALE runs that percentage of them,
 * and CAMSIEVE_TEST_NEED_GPU=1 fails the tests that would be skipped for want of a GPU.
 */
#ifndef TESTS_GPU_SUPPORT_HARNESS_H
#define TESTS_GPU_SUPPORT_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "camsieve_private.h"

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Print the reason and leave the test. Unlike cmocka's, these are known not to return. */
_Noreturn void fail_test(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void skip_test(const char *reason);

/* Fails with the engine's own account of the error. */
#define assert_ok(call)                                                                            \
    ((call) == CAMSIEVE_OK                                                                         \
         ? (void)0                                                                                 \
         : fail_test("%s:%d: %s: %s", __FILE__, __LINE__, #call, camsieve_last_error()))

void assert_contains(const char *text, const char *part);

/* An engine on which CUDA works, whichever back end `options` names. Else the test is left. */
camsieve_engine *gpu_engine(camsieve_options options);

/* An engine that never starts CUDA. */
camsieve_engine *cpu_engine(camsieve_options options);

#define DEFAULT_OPTIONS ((camsieve_options)CAMSIEVE_OPTIONS_INIT)

/* What the next three parse with. At first it has no picture reader. */
extern camsieve_chain_options chain_options;

camsieve_chain *parse_chain(const char *text);
void assert_prints_as(const char *typed, const char *canonical);

/* The text must fail to parse, with its fault at `offset` and `mention` in the message. */
void assert_refused(const char *text, size_t offset, const char *mention);

const camsieve_filter *filter_named(const char *name);

/* `count` cases at the scale asked for, and at least one. */
int scaled(int count);

typedef struct rng {
    uint64_t state;
} rng;

/* A stream that depends only on the name and the seed, so that tests do not disturb each other. */
rng rng_named(const char *name);
uint64_t rng_next(rng *random);
int rng_between(rng *random, int lowest, int highest);
bool rng_one_in(rng *random, int chances);
#define rng_pick(random, array) ((array)[rng_between(random, 0, LENGTH(array) - 1)])

/* True for the share of an exhaustive sweep that the scale asks for: always, at 100. */
bool rng_within_scale(rng *random);

#endif
