/* The progress line of a conversion. */
#include "base/clock.h"
#include "cli/progress.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void progress_estimates_from_the_nearer_end(void **state)
{
    struct source source = {0};
    struct pipeline_config config = {.source = &source};
    struct summary summary = {
        .frames_out = 750, .position_ns = 25 * NS_PER_S, .seconds = 22, .fps = 34.1};
    char line[128];
    progress_describe(&summary, &config, line, sizeof line);
    assert_string_equal(line, "750 frames, 34 fps");
    source.duration_ns = 100 * NS_PER_S;
    progress_describe(&summary, &config, line, sizeof line);
    assert_string_equal(line, "750 frames, 34 fps, 25%, 1:06 left");
    config.frame_limit = 1500;
    progress_describe(&summary, &config, line, sizeof line);
    assert_string_equal(line, "750 frames, 34 fps, 50%, 0:22 left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(progress_estimates_from_the_nearer_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
