#include "typist.h"

#include "pipeline/lifecycle.h"
#include "ui/x11/windows.h"

static unsigned long planned_key;
static struct injection planned_injection;
static bool has_pressed;
static int scenes_due = 1;

void typist_plan(const char *key, struct injection injection)
{
    planned_key = XStringToKeysym(key);
    planned_injection = injection;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(pipeline_apply) __real_pipeline_apply, __wrap_pipeline_apply;
__typeof__(pipeline_count_shown) __real_pipeline_count_shown, __wrap_pipeline_count_shown;
__typeof__(windows_next_key) __real_windows_next_key, __wrap_windows_next_key;

void __wrap_pipeline_apply(struct pipeline *pipeline, const struct settings *settings)
{
    scenes_due++;
    __real_pipeline_apply(pipeline, settings);
}

void __wrap_pipeline_count_shown(struct pipeline *pipeline)
{
    scenes_due--;
    __real_pipeline_count_shown(pipeline);
}

bool __wrap_windows_next_key(struct windows *windows, struct key_press *press)
{
    if (!planned_key || scenes_due > 0)
        return __real_windows_next_key(windows, press);
    *press = (struct key_press){.key = has_pressed ? 'q' : planned_key};
    if (has_pressed)
        inject_stop();
    else
        inject_start(planned_injection);
    has_pressed = true;
    return true;
}
/* NOLINTEND(bugprone-reserved-identifier) */
