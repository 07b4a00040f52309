/* A call on the pretend GPU, which is lost, and given up while the camera sleeps. The pretend
 * runtime aborts if its context ends while any memory is still pinned. */
#include "app/support/pipeline_fixture.h"
#include "base/message.h"

#include <string.h>

static atomic_int contexts_ended;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void __real_cuda_end_context(int gpu), __wrap_cuda_end_context(int gpu);

void __wrap_cuda_end_context(int gpu)
{
    __real_cuda_end_context(gpu);
    contexts_ended++;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void start_on_cuda(bool on_demand)
{
    contexts_ended = 0;
    fixture.settings.backend = CAMSIEVE_BACKEND_CUDA;
    fixture_set_chain("invert");
    fixture_feed_device(on_demand);
    fixture_start(0);
}

static camsieve_backend backend_of_next_frame(void)
{
    fixture.frames_allowed++;
    do
        fixture_next_scene();
    while (!fixture.scene.chain);
    return pipeline_summary(fixture.pipeline).backend;
}

static void a_lost_gpu_costs_no_frame(void **state)
{
    start_on_cuda(false);
    assert_int_equal(backend_of_next_frame(), CAMSIEVE_BACKEND_CUDA);
    fixture.failing_run = fixture.runs_begun + 1;
    assert_int_equal(backend_of_next_frame(), CAMSIEVE_BACKEND_CPU);
    AWAIT(fake_device.value == 255 - 2);
    assert_non_null(strstr(message_notice().text, "filtering on the CPU"));
    fixture_apply(); /* the settings still want CUDA */
    fixture_next_scene();
    assert_int_equal(backend_of_next_frame(), CAMSIEVE_BACKEND_CPU);
    assert_true(pipeline_finish(fixture.pipeline));
}

static void a_sleeping_run_holds_no_context_and_each_call_gets_a_new_one(void **state)
{
    start_on_cuda(true);
    for (int call = 1; call <= 3; call++) {
        AWAIT(contexts_ended == call);
        fake_device.has_reader = true;
        assert_int_equal(backend_of_next_frame(), CAMSIEVE_BACKEND_CUDA);
        if (call == 2) { /* even a GPU that was lost is tried again */
            fixture.failing_run = fixture.runs_begun + 1;
            assert_int_equal(backend_of_next_frame(), CAMSIEVE_BACKEND_CPU);
        }
        fake_device.has_reader = false;
        fixture_next_scene();
    }
    assert_true(pipeline_finish(fixture.pipeline));
}

static void the_context_outlasts_the_frames_that_the_windows_hold(void **state)
{
    start_on_cuda(true);
    AWAIT(contexts_ended == 1);
    fake_device.has_reader = true;
    backend_of_next_frame();
    fake_device.has_reader = false;
    AWAIT(fixture_is_awake(0));
    wait_until_ns(-1, clock_now_ns() + 200 * NS_PER_MS);
    assert_int_equal(contexts_ended, 1);
    fixture_next_scene();
    AWAIT(contexts_ended == 2);
    assert_true(pipeline_finish(fixture.pipeline));
}

static void needs_a_toolkit(void **state)
{
    print_message("this build has no CUDA\n");
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        PIPELINE_TEST(a_lost_gpu_costs_no_frame),
        PIPELINE_TEST(a_sleeping_run_holds_no_context_and_each_call_gets_a_new_one),
        PIPELINE_TEST(the_context_outlasts_the_frames_that_the_windows_hold),
    };
    const struct CMUnitTest skipped[] = {cmocka_unit_test(needs_a_toolkit)};
    if (camsieve_gpu_describe(0, &(camsieve_gpu){.size = sizeof(camsieve_gpu)}) != CAMSIEVE_OK)
        return cmocka_run_group_tests(skipped, NULL, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
