#include "typist.h"

#include "command/controller.h"
#include "ui/x11/windows.h"

static unsigned long planned_key;
static struct injection planned_injection;
static const struct controller *controller; /* once the key has been pressed */
static bool has_shown_frame, has_shown_change;

void typist_plan(const char *key, struct injection injection)
{
    planned_key = XStringToKeysym(key);
    planned_injection = injection;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
__typeof__(controller_submit) __real_controller_submit, __wrap_controller_submit;
__typeof__(pipeline_count_shown) __real_pipeline_count_shown, __wrap_pipeline_count_shown;
__typeof__(windows_next_input) __real_windows_next_input, __wrap_windows_next_input;

void __wrap_controller_submit(struct controller *to, const struct command *command,
                              reply_handler on_reply, void *user)
{
    controller = to;
    __real_controller_submit(to, command, on_reply, user);
}

void __wrap_pipeline_count_shown(struct pipeline *pipeline)
{
    has_shown_frame = true;
    __real_pipeline_count_shown(pipeline);
}

bool __wrap_windows_next_input(struct windows *windows, struct input *input, int *index)
{
    if (planned_key && has_shown_frame && !controller) {
        inject_start(planned_injection);
        *input = (struct input){INPUT_KEY, .key = planned_key};
        return true;
    }
    if (planned_key && has_shown_change) {
        inject_stop();
        *input = (struct input){INPUT_KEY, .key = 'q'};
        planned_key = 0;
        return true;
    }
    /* The windows are painted after this. */
    has_shown_change = controller && controller_is_idle(controller);
    return __real_windows_next_input(windows, input, index);
}
/* NOLINTEND(bugprone-reserved-identifier) */
