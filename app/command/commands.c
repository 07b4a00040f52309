#include "command/commands.h"

#include "base/message.h"
#include "command/look.h"
#include "command/presets.h"
#include "command/typed_chain.h"

#include <libavutil/avstring.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

PRINTF_LIKE(2) static struct outcome say(enum effect effect, const char *format, ...)
{
    struct outcome outcome = {.effect = effect};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outcome.text, sizeof outcome.text, format, arguments);
    va_end(arguments);
    return outcome;
}

static int number_in(const char *argument)
{
    return (int)strtol(argument, NULL, 10);
}

/* ---- The chain ---- */

static struct outcome refuse_chain(camsieve_status status, const char *problem)
{
    /* Other errors name the stage at fault, which shows that the chain has not changed. */
    return say(EFFECT_REFUSED, "%s%s", problem,
               status == CAMSIEVE_ERROR_MEMORY ? "; keeping the last chain" : "");
}

static struct outcome chain_edited(struct run_state *state, camsieve_status status)
{
    if (status != CAMSIEVE_OK)
        return refuse_chain(status, camsieve_last_error());
    state->settings.chain = state->stages.on;
    const char *filters = camsieve_chain_text(state->settings.chain);
    char *typed = typed_chain_from_filters(filters);
    struct outcome outcome = say(EFFECT_CHAIN, "chain: %s", typed ? typed : filters);
    free(typed);
    return outcome;
}

static struct outcome toggle_stage(struct run_state *state, const char *filters)
{
    if (!stages_can_toggle(&state->stages, filters))
        return say(EFFECT_STAGES, "%s", filters);
    return chain_edited(state, stages_toggle(&state->stages, filters));
}

static struct outcome step_strength(struct run_state *state, const char *steps)
{
    struct stages next = {0};
    stages_copy(&next, &state->stages);
    camsieve_status status = stages_adjust(&next, number_in(steps));
    /* Coming back to the first chain must not undo a zoom that was tightened since. */
    if (status == CAMSIEVE_OK && state->first_chain)
        status = stages_pass_on_strength(state->stages.on, next.on, &state->first_chain);
    if (status == CAMSIEVE_OK)
        stages_copy(&state->stages, &next);
    stages_reset(&next, NULL);
    return chain_edited(state, status);
}

static struct outcome change_look(struct run_state *state, const camsieve_chain *look)
{
    camsieve_chain *chain;
    camsieve_status status =
        look_merge(state->stages.on, look, look && look == state->first_chain, &chain);
    if (status == CAMSIEVE_OK)
        stages_reset(&state->stages, chain);
    camsieve_chain_release(chain);
    return chain_edited(state, status);
}

const char *command_chain_to_load(const struct run_state *state, const struct outcome *outcome)
{
    if (outcome->effect == EFFECT_PRESET)
        return preset_at(state->look)->chain;
    return outcome->effect == EFFECT_STAGES ? outcome->text : NULL;
}

struct outcome command_take_chain(struct run_state *state, enum effect effect,
                                  camsieve_chain *chain, camsieve_status status,
                                  const char *problem)
{
    if (!chain)
        return refuse_chain(status, problem);
    if (effect == EFFECT_STAGES)
        return chain_edited(state, stages_switch_on(&state->stages, chain));
    return change_look(state, chain);
}

static struct outcome choose_preset(struct run_state *state, const char *argument)
{
    int number = number_in(argument);
    if (number < 0 || number > preset_count())
        return say(EFFECT_REFUSED, "there is no preset %d: try 1 to %d", number, preset_count());
    state->look = number ? number - 1 : preset_count();
    return number ? (struct outcome){.effect = EFFECT_PRESET} : change_look(state, NULL);
}

/* Even a look that is refused is the one to step on from, so that the arrows can get past it. */
static struct outcome step_look(struct run_state *state, const char *steps)
{
    int count = preset_count() + (state->first_chain != NULL), now = state->look;
    if (number_in(steps) < 0)
        state->look = (now > 0 ? now : count) - 1;
    else
        state->look = now + 1 < count ? now + 1 : 0;
    return state->look < preset_count() ? (struct outcome){.effect = EFFECT_PRESET}
                                        : change_look(state, state->first_chain);
}

/* ---- The back end ---- */

static struct outcome backend_changed(const struct run_state *state)
{
    char text[80];
    run_state_describe_backend(state, text, sizeof text);
    return say(EFFECT_SETTINGS, "back end: %s", text);
}

static struct outcome refuse_without_cuda(const struct run_state *state)
{
    if (state->cuda_problem[0])
        return say(EFFECT_REFUSED, "that key needs CUDA: %s", state->cuda_problem);
    return say(EFFECT_REFUSED, "that key needs CUDA: press c first");
}

static struct outcome toggle_backend(struct run_state *state, const char *unused)
{
    (void)unused;
    if (state->cuda_problem[0])
        return refuse_without_cuda(state);
    state->settings.backend =
        run_state_is_on_cuda(state) ? CAMSIEVE_BACKEND_CPU : CAMSIEVE_BACKEND_CUDA;
    return backend_changed(state);
}

static struct outcome toggle_transfer(struct run_state *state, const char *unused)
{
    (void)unused;
    if (!run_state_is_on_cuda(state))
        return refuse_without_cuda(state);
    bool copies = state->settings.transfer == CAMSIEVE_TRANSFER_COPY;
    state->settings.transfer = copies ? CAMSIEVE_TRANSFER_ZERO_COPY : CAMSIEVE_TRANSFER_COPY;
    return backend_changed(state);
}

static struct outcome toggle_kernel(struct run_state *state, const char *unused)
{
    (void)unused;
    if (!run_state_is_on_cuda(state))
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

static struct outcome step_block(struct run_state *state, const char *steps)
{
    static const struct {
        int width, height;
    } shapes[] = {{4, 4}, {8, 8}, {1, 256}, {16, 16}, {32, 8}, {256, 1}, {32, 16}, {32, 32}};
    struct settings *settings = &state->settings;
    if (!run_state_is_on_cuda(state))
        return refuse_without_cuda(state);
    if (settings->kernel != CAMSIEVE_KERNEL_TEXTBOOK)
        return say(EFFECT_REFUSED, "only the textbook kernels have a block shape: press k first");

    int now = block_rank(settings->block_width, settings->block_height), below = 0, up_to = 0;
    for (int i = 0; i < COUNT(shapes); i++) {
        below += block_rank(shapes[i].width, shapes[i].height) < now;
        up_to += block_rank(shapes[i].width, shapes[i].height) <= now;
    }
    int next = (number_in(steps) < 0 ? below - 1 + COUNT(shapes) : up_to) % COUNT(shapes);
    settings->block_width = shapes[next].width;
    settings->block_height = shapes[next].height;
    return backend_changed(state);
}

/* ---- The rest ---- */

static struct outcome next_view(struct run_state *state, const char *unused)
{
    (void)unused;
    static const char *const names[VIEW_COUNT] = {"windows", "single", "split", "grid"};
    state->settings.view = (state->settings.view + 1) % VIEW_COUNT;
    return say(EFFECT_SETTINGS, "view: %s", names[state->settings.view]);
}

static struct outcome toggle_pause(struct run_state *state, const char *unused)
{
    (void)unused;
    state->settings.paused = !state->settings.paused;
    return say(EFFECT_SETTINGS, state->settings.paused ? "paused" : "resumed");
}

static struct outcome toggle_black(struct run_state *state, const char *unused)
{
    (void)unused;
    state->settings.black = !state->settings.black;
    return say(EFFECT_SETTINGS, state->settings.black ? "sending black until x is pressed again"
                                                      : "sending the picture again");
}

/* The innermost thing that is open. */
static struct outcome go_back(struct run_state *state, const char *unused)
{
    (void)unused;
    bool *open = state->help ? &state->help : state->fullscreen ? &state->fullscreen : NULL;
    if (open)
        *open = false;
    return (struct outcome){.effect = open ? EFFECT_NONE : EFFECT_QUIT};
}

/* ---- The table ---- */

#define FLAG(field) .flag_offset = offsetof(struct run_state, field), .timing = COMMAND_AT_ONCE

static const struct command_row rows[] = {
    {"toggle stage", "FILTERS", "Switch stages on or off", .run = toggle_stage},
    {"preset", "N", "No look; presets", .run = choose_preset},
    {"step look", "STEPS", "Previous, next look", .run = step_look},
    {"step strength", "STEPS", "Stronger, weaker", .run = step_strength},
    {"toggle paused", NULL, "Pause", .run = toggle_pause},
    {"toggle black", NULL, "Send black", .run = toggle_black, .timing = COMMAND_HIDES},
    {"snapshot", NULL, "Snapshot", .effect = EFFECT_SNAPSHOT},
    {"toggle recording", NULL, "Start or stop recording", .effect = EFFECT_RECORDING},
    {"next camera", NULL, "Next camera", .effect = EFFECT_NEXT_CAMERA},
    {"next view", NULL, "Next view", .run = next_view},
    {"toggle backend", NULL, "CUDA or CPU", .run = toggle_backend},
    {"toggle transfer", NULL, "Zero-copy or copy", .run = toggle_transfer},
    {"toggle kernel", NULL, "Fast or textbook kernels", .run = toggle_kernel},
    {"step block", "STEPS", "Textbook block shape", .run = step_block},
    {"toggle fullscreen", NULL, "Full screen", FLAG(fullscreen)},
    {"toggle rates", NULL, "Rates and timings", FLAG(rates)},
    {"toggle help", NULL, "Help", FLAG(help)},
    {"back", NULL, "Back, then quit", .run = go_back, .timing = COMMAND_AT_ONCE},
    {"quit", NULL, "Quit", .effect = EFFECT_QUIT, .timing = COMMAND_HIDES},
};

bool command_parse(const char *text, struct command *command)
{
    for (const struct command_row *row = rows; row < rows + COUNT(rows); row++) {
        const char *rest;
        if (!av_strstart(text, row->name, &rest) || *rest != (row->argument ? ' ' : '\0'))
            continue;
        command->row = row;
        size_t length =
            av_strlcpy(command->argument, rest + (*rest == ' '), sizeof command->argument);
        return length < sizeof command->argument;
    }
    return false;
}

struct outcome command_run(struct run_state *state, const struct command *command)
{
    const struct command_row *row = command->row;
    if (row->run)
        return row->run(state, command->argument);
    if (row->flag_offset) {
        bool *flag = (bool *)((char *)state + row->flag_offset);
        *flag = !*flag;
    }
    return (struct outcome){.effect = row->effect};
}
