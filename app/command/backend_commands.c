#include "command/backend_commands.h"

#include <libavutil/macros.h>
#include <libavutil/parseutils.h>
#include <stdlib.h>

static struct outcome backend_changed(const struct run_state *state)
{
    char text[80];
    run_state_describe_backend(state, text, sizeof text);
    return outcome_say(EFFECT_SETTINGS, "back end: %s", text);
}

static struct outcome refuse_without_cuda(const struct run_state *state)
{
    return outcome_say(EFFECT_REFUSED, "that needs CUDA: %s",
                       state->cuda_problem[0] ? state->cuda_problem
                                              : "press c first, or set backend to cuda");
}

struct outcome backend_choose(struct run_state *state, int is_cuda)
{
    if (is_cuda && state->cuda_problem[0])
        return refuse_without_cuda(state);
    state->settings.backend = is_cuda ? CAMSIEVE_BACKEND_CUDA : CAMSIEVE_BACKEND_CPU;
    return backend_changed(state);
}

struct outcome backend_choose_transfer(struct run_state *state, int transfer)
{
    if (!run_state_is_on_cuda(state))
        return refuse_without_cuda(state);
    state->settings.transfer = transfer;
    return backend_changed(state);
}

struct outcome backend_choose_kernel(struct run_state *state, int kernel)
{
    if (!run_state_is_on_cuda(state))
        return refuse_without_cuda(state);
    state->settings.kernel = kernel;
    return backend_changed(state);
}

static struct outcome choose_block(struct run_state *state, struct size block)
{
    if (!run_state_is_on_cuda(state))
        return refuse_without_cuda(state);
    if (state->settings.kernel != CAMSIEVE_KERNEL_TEXTBOOK)
        return outcome_say(EFFECT_REFUSED, "only the textbook kernels have a block shape: press k "
                                           "first, or set kernel to textbook");
    state->settings.block_width = block.width;
    state->settings.block_height = block.height;
    return backend_changed(state);
}

const char *check_block(const char *argument)
{
    struct size block;
    if (av_parse_video_size(&block.width, &block.height, argument) < 0 ||
        block.width > CAMSIEVE_MAX_BLOCK_THREADS / block.height)
        return "a block has 1 to " AV_STRINGIFY(CAMSIEVE_MAX_BLOCK_THREADS) " threads, as in 32x8";
    return NULL;
}

struct outcome command_set_block(struct run_state *state, const struct command *command)
{
    struct size block = {0};
    av_parse_video_size(&block.width, &block.height, command->argument);
    return choose_block(state, block);
}

/* Shapes are ordered by threads and then by width, so any --block has a place among them. */
static int block_rank(struct size block)
{
    return block.width * block.height * (CAMSIEVE_MAX_BLOCK_THREADS + 1) + block.width;
}

struct outcome command_step_block(struct run_state *state, const struct command *command)
{
    static const struct size shapes[] = {{4, 4},  {8, 8},   {1, 256}, {16, 16},
                                         {32, 8}, {256, 1}, {32, 16}, {32, 32}};
    enum { COUNT = FF_ARRAY_ELEMS(shapes) };
    const struct settings *settings = &state->settings;
    int now = block_rank((struct size){settings->block_width, settings->block_height});
    long steps = strtol(command->argument, NULL, 10), below = 0, up_to = 0;
    if (!steps)
        return (struct outcome){.effect = EFFECT_NONE};
    for (int i = 0; i < COUNT; i++) {
        below += block_rank(shapes[i]) < now;
        up_to += block_rank(shapes[i]) <= now;
    }
    long from = steps < 0 ? below : up_to - 1;
    return choose_block(state, shapes[(from + steps % COUNT + 2L * COUNT) % COUNT]);
}
