/* The sweeps of test_cuda_calls.c with the pretend runtime. They show that the error paths are
 * clean and leak nothing, and nothing about pixels or a real GPU. */
#include "session.h"

static void cuda_calls_of_start_and_end_on_a_pretend_gpu(void **state)
{
    sweep_starts(ON_PRETEND_GPU, CALL_CUDA);
}

static void cuda_calls_of_changes_on_a_pretend_gpu(void **state)
{
    sweep_changes(ON_PRETEND_GPU, CALL_CUDA);
}

static void allocations_on_a_pretend_gpu(void **state)
{
    sweep_starts(ON_PRETEND_GPU, CALL_ALLOCATION);
    sweep_changes(ON_PRETEND_GPU, CALL_ALLOCATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuda_calls_of_start_and_end_on_a_pretend_gpu),
        cmocka_unit_test(cuda_calls_of_changes_on_a_pretend_gpu),
        cmocka_unit_test(allocations_on_a_pretend_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
