/* Every way in which the engine can run a chain, in three suites: portable, AVX2 and CUDA.
 *
 *     static void my_filter(void **state)
 *     {
 *         suite *suite = suite_open(state);
 *         ... check_job(suite, &job); ...
 *     }
 *     const struct CMUnitTest tests[] = {IN_EVERY_SUITE(my_filter)};
 */
#ifndef TESTS_GPU_SUPPORT_VARIANTS_H
#define TESTS_GPU_SUPPORT_VARIANTS_H

#include "harness.h"

#define MAX_VARIANTS 8

typedef struct test_variant {
    const char *name;
    camsieve_backend backend;
    int threads;
    camsieve_transfer transfer;
    camsieve_kernel kernel;
    bool pageable;
    bool spin;
} test_variant;

typedef struct test_suite {
    bool needs_gpu;
    camsieve_isa isa; /* of the suites that need no GPU */
    const test_variant *variants;
    int count;

    /* While it is open: */
    camsieve_engine *engines[MAX_VARIANTS];
    camsieve_engine *plainest; /* portable code on one thread */
} test_suite;

extern test_suite portable_suite, avx2_suite, cuda_suite;

#define IN_SUITE(test, name)                                                                       \
    ((struct CMUnitTest){#test " (" #name ")", test, NULL, suite_close, &name##_suite})
#define IN_EVERY_SUITE(test) IN_SUITE(test, portable), IN_SUITE(test, avx2), IN_SUITE(test, cuda)

/* Creates the engines of the test's suite, or skips the test if this machine cannot run them. */
test_suite *suite_open(void **state);
int suite_close(void **state);

#endif
