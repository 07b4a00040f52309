/* Each CUDA call and each allocation of the engine fails in turn, with the real runtime. */
#include "session.h"

static void cuda_calls_of_start_and_end_on_a_gpu(void **state)
{
    sweep_starts(ON_GPU, CALL_CUDA);
}

static void cuda_calls_of_changes_on_a_gpu(void **state)
{
    sweep_changes(ON_GPU, CALL_CUDA);
}

static void allocations_on_a_gpu(void **state)
{
    sweep_starts(ON_GPU, CALL_ALLOCATION);
    sweep_changes(ON_GPU, CALL_ALLOCATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuda_calls_of_start_and_end_on_a_gpu),
        cmocka_unit_test(cuda_calls_of_changes_on_a_gpu),
        cmocka_unit_test(allocations_on_a_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
