#include "command/commands.h"

#include "base/message.h"
#include "command/presets.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

PRINTF_LIKE(2) static struct reply say(enum effect effect, const char *format, ...)
{
    struct reply reply = {.effect = effect};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply.text, sizeof reply.text, format, arguments);
    va_end(arguments);
    return reply;
}

/* ---- The chain ---- */

static struct reply chain_edited(struct run_state *state, camsieve_status status)
{
    /* Other errors name the stage at fault, which shows that the chain has not changed. */
    if (status == CAMSIEVE_ERROR_MEMORY)
        return say(EFFECT_REFUSED, "%s; keeping the last chain", camsieve_last_error());
    if (status != CAMSIEVE_OK)
        return say(EFFECT_REFUSED, "%s", camsieve_last_error());
    state->settings.chain = state->stages.on;
    return say(EFFECT_SETTINGS, "chain: %s", camsieve_chain_text(state->settings.chain));
}

/* Index -1 is no filter. */
static struct reply choose_preset(struct run_state *state, int index)
{
    if (index >= preset_count())
        return say(EFFECT_REFUSED, "there is no preset %d: try 1 to %d", index + 1, preset_count());

    /* Even one that fails becomes the current one, so that the arrows can get past it. */
    state->preset = index;
    camsieve_chain *chain;
    const char *text = index < 0 ? "none" : preset_at(index)->chain;
    camsieve_status status = camsieve_chain_parse(text, &chain, NULL);
    if (status == CAMSIEVE_OK) {
        stages_reset(&state->stages, chain);
        camsieve_chain_release(chain);
    }
    return chain_edited(state, status);
}

static struct reply step_preset(struct run_state *state, int direction)
{
    int count = preset_count(), now = state->preset;
    return choose_preset(state, direction < 0 ? (now > 0 ? now : count) - 1 : (now + 1) % count);
}

/* ---- The back end ---- */

void describe_backend(const struct settings *settings, char *text, size_t size)
{
    const char *transfer = settings->transfer == CAMSIEVE_TRANSFER_COPY ? "copy" : "zero-copy";
    if (settings->backend != CAMSIEVE_BACKEND_CUDA)
        snprintf(text, size, "CPU");
    else if (settings->kernel == CAMSIEVE_KERNEL_TEXTBOOK)
        snprintf(text, size, "CUDA, %s, textbook kernels in %dx%d blocks", transfer,
                 settings->block_width, settings->block_height);
    else
        snprintf(text, size, "CUDA, %s, fast kernels", transfer);
}

static struct reply backend_changed(const struct run_state *state)
{
    char text[80];
    describe_backend(&state->settings, text, sizeof text);
    return say(EFFECT_SETTINGS, "back end: %s", text);
}

static bool is_on_cuda(const struct run_state *state)
{
    return state->settings.backend == CAMSIEVE_BACKEND_CUDA;
}

static struct reply refuse_without_cuda(const struct run_state *state)
{
    if (state->cuda_problem)
        return say(EFFECT_REFUSED, "that key needs CUDA: %s", state->cuda_problem);
    return say(EFFECT_REFUSED, "that key needs CUDA: press c first");
}

static struct reply toggle_backend(struct run_state *state)
{
    if (state->cuda_problem)
        return refuse_without_cuda(state);
    state->settings.backend = is_on_cuda(state) ? CAMSIEVE_BACKEND_CPU : CAMSIEVE_BACKEND_CUDA;
    return backend_changed(state);
}

static struct reply toggle_transfer(struct run_state *state)
{
    if (!is_on_cuda(state))
        return refuse_without_cuda(state);
    bool copies = state->settings.transfer == CAMSIEVE_TRANSFER_COPY;
    state->settings.transfer = copies ? CAMSIEVE_TRANSFER_ZERO_COPY : CAMSIEVE_TRANSFER_COPY;
    return backend_changed(state);
}

static struct reply toggle_kernel(struct run_state *state)
{
    if (!is_on_cuda(state))
        return refuse_without_cuda(state);
    bool is_fast = state->settings.kernel == CAMSIEVE_KERNEL_FAST;
    state->settings.kernel = is_fast ? CAMSIEVE_KERNEL_TEXTBOOK : CAMSIEVE_KERNEL_FAST;
    return backend_changed(state);
}

/* Shapes are ordered by threads and then by width, so any --block has a place among them. */
static int block_rank(int width, int height)
{
    return width * height * (CAMSIEVE_MAX_BLOCK_THREADS + 1) + width;
}

static struct reply step_block(struct run_state *state, int direction)
{
    static const struct {
        int width, height;
    } shapes[] = {{4, 4}, {8, 8}, {1, 256}, {16, 16}, {32, 8}, {256, 1}, {32, 16}, {32, 32}};
    struct settings *settings = &state->settings;
    if (!is_on_cuda(state))
        return refuse_without_cuda(state);
    if (settings->kernel != CAMSIEVE_KERNEL_TEXTBOOK)
        return say(EFFECT_REFUSED, "only the textbook kernels have a block shape: press k first");

    int now = block_rank(settings->block_width, settings->block_height), below = 0, up_to = 0;
    for (int i = 0; i < COUNT(shapes); i++) {
        below += block_rank(shapes[i].width, shapes[i].height) < now;
        up_to += block_rank(shapes[i].width, shapes[i].height) <= now;
    }
    int next = (direction < 0 ? below - 1 + COUNT(shapes) : up_to) % COUNT(shapes);
    settings->block_width = shapes[next].width;
    settings->block_height = shapes[next].height;
    return backend_changed(state);
}

/* ---- The rest ---- */

static struct reply next_view(struct run_state *state)
{
    static const char *const names[VIEW_COUNT] = {"windows", "single", "split", "grid"};
    state->settings.view = (state->settings.view + 1) % VIEW_COUNT;
    return say(EFFECT_SETTINGS, "view: %s", names[state->settings.view]);
}

static struct reply toggle_pause(struct run_state *state)
{
    state->settings.paused = !state->settings.paused;
    return say(EFFECT_SETTINGS, state->settings.paused ? "paused" : "resumed");
}

static struct reply toggle_black(struct run_state *state)
{
    state->settings.black = !state->settings.black;
    return say(EFFECT_SETTINGS, state->settings.black ? "sending black until x is pressed again"
                                                      : "sending the picture again");
}

static struct reply flip(bool *flag)
{
    *flag = !*flag;
    return (struct reply){.effect = EFFECT_NONE};
}

struct reply command_run(struct run_state *state, struct command command)
{
    switch (command.id) {
    case COMMAND_TOGGLE_STAGE:
        return chain_edited(state, stages_toggle(&state->stages, command.filter));
    case COMMAND_STEP_STRENGTH:
        return chain_edited(state, stages_adjust(&state->stages, command.number));
    case COMMAND_CHOOSE_PRESET:
        return choose_preset(state, command.number - 1);
    case COMMAND_STEP_PRESET:
        return step_preset(state, command.number);
    case COMMAND_TOGGLE_BACKEND:
        return toggle_backend(state);
    case COMMAND_TOGGLE_TRANSFER:
        return toggle_transfer(state);
    case COMMAND_TOGGLE_KERNEL:
        return toggle_kernel(state);
    case COMMAND_STEP_BLOCK:
        return step_block(state, command.number);
    case COMMAND_NEXT_VIEW:
        return next_view(state);
    case COMMAND_TOGGLE_PAUSE:
        return toggle_pause(state);
    case COMMAND_TOGGLE_BLACK:
        return toggle_black(state);
    case COMMAND_TOGGLE_FULLSCREEN:
        return flip(&state->fullscreen);
    case COMMAND_TOGGLE_RATES:
        return flip(&state->rates);
    case COMMAND_TOGGLE_HELP:
        return flip(&state->help);
    case COMMAND_SNAPSHOT:
        return (struct reply){.effect = EFFECT_SNAPSHOT};
    case COMMAND_TOGGLE_RECORDING:
        return (struct reply){.effect = EFFECT_RECORDING};
    case COMMAND_NEXT_CAMERA:
        return (struct reply){.effect = EFFECT_NEXT_CAMERA};
    case COMMAND_QUIT:
        return (struct reply){.effect = EFFECT_QUIT};
    }
    return (struct reply){.effect = EFFECT_NONE};
}

void run_state_init(struct run_state *state, const struct settings *initial,
                    const char *cuda_problem)
{
    *state = (struct run_state){.settings = *initial, .cuda_problem = cuda_problem, .preset = -1};
    stages_reset(&state->stages, initial->chain);
    for (int i = preset_count() - 1; i >= 0; i--)
        if (strcmp(preset_at(i)->chain, camsieve_chain_text(initial->chain)) == 0)
            state->preset = i;
}

void run_state_free(struct run_state *state)
{
    stages_reset(&state->stages, NULL);
}
