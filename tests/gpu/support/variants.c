#include "variants.h"

static const test_variant cpu_variants[] = {
    {.name = "1 thread", .backend = CAMSIEVE_BACKEND_CPU, .threads = 1},
    {.name = "2 threads", .backend = CAMSIEVE_BACKEND_CPU, .threads = 2},
    {.name = "3 threads", .backend = CAMSIEVE_BACKEND_CPU, .threads = 3},
    {.name = "8 threads", .backend = CAMSIEVE_BACKEND_CPU, .threads = 8},
};

#define ON_CUDA .backend = CAMSIEVE_BACKEND_CUDA, .threads = 1
#define COPYING .transfer = CAMSIEVE_TRANSFER_COPY
#define TEXTBOOK .kernel = CAMSIEVE_KERNEL_TEXTBOOK

static const test_variant cuda_variants[] = {
    {.name = "fast, zero-copy", ON_CUDA},
    {.name = "fast, copy", ON_CUDA, COPYING, .spin = true},
    {.name = "fast, zero-copy asked of a pageable pool", ON_CUDA, .pageable = true, .spin = true},
    {.name = "fast, pageable copy", ON_CUDA, COPYING, .pageable = true},
    {.name = "textbook, zero-copy", ON_CUDA, TEXTBOOK, .spin = true},
    {.name = "textbook, copy", ON_CUDA, TEXTBOOK, COPYING},
    {.name = "CPU on pinned frames", .backend = CAMSIEVE_BACKEND_CPU, .threads = 2},
};

_Static_assert(LENGTH(cpu_variants) <= MAX_VARIANTS && LENGTH(cuda_variants) <= MAX_VARIANTS,
               "raise MAX_VARIANTS");

test_suite portable_suite = {
    .isa = CAMSIEVE_ISA_PORTABLE, .variants = cpu_variants, .count = LENGTH(cpu_variants)};
test_suite avx2_suite = {
    .isa = CAMSIEVE_ISA_AVX2, .variants = cpu_variants, .count = LENGTH(cpu_variants)};
test_suite cuda_suite = {
    .needs_gpu = true, .variants = cuda_variants, .count = LENGTH(cuda_variants)};

static bool processor_has(camsieve_isa isa)
{
#ifdef __x86_64__
    if (isa == CAMSIEVE_ISA_AVX2)
        return __builtin_cpu_supports("avx2");
#endif
    return isa == CAMSIEVE_ISA_PORTABLE;
}

test_suite *suite_open(void **state)
{
    test_suite *suite = *state;
    if (!processor_has(suite->isa))
        skip_test("needs a processor with AVX2");

    camsieve_options options = DEFAULT_OPTIONS;
    options.max_frames = 4 * CAMSIEVE_MAX_STAGES;
    for (int i = 0; i < suite->count; i++) {
        const test_variant *variant = &suite->variants[i];
        options.backend = variant->backend;
        options.threads = variant->threads;
        options.transfer = variant->transfer;
        options.spin = variant->spin;
        suite->engines[i] = suite->needs_gpu ? gpu_engine(options) : cpu_engine(options);
        camsieve_engine_set_pageable(suite->engines[i], variant->pageable);
        if (!suite->needs_gpu)
            assert_ok(camsieve_engine_set_isa(suite->engines[i], suite->isa));
        assert_int_equal(camsieve_engine_backend(suite->engines[i]), variant->backend);
    }
    options.threads = 1;
    suite->plainest = cpu_engine(options);
    assert_ok(camsieve_engine_set_isa(suite->plainest, CAMSIEVE_ISA_PORTABLE));
    return suite;
}

int suite_close(void **state)
{
    test_suite *suite = *state;
    for (int i = 0; i < suite->count; i++) {
        camsieve_engine_destroy(suite->engines[i]);
        suite->engines[i] = NULL;
    }
    camsieve_engine_destroy(suite->plainest);
    suite->plainest = NULL;
    return 0;
}
