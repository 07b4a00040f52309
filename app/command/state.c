#include "command/state.h"

#include "command/presets.h"

#include <stdio.h>
#include <string.h>

void run_state_init(struct run_state *state, const struct settings *initial)
{
    *state = (struct run_state){.settings = *initial};
    stages_reset(&state->stages, initial->chain);
    const char *text = camsieve_chain_text(initial->chain);
    while (state->look < preset_count() && strcmp(preset_at(state->look)->chain, text) != 0)
        state->look++;
    if (state->look == preset_count())
        state->first_chain = camsieve_chain_retain(initial->chain);
}

void run_state_free(struct run_state *state)
{
    stages_reset(&state->stages, NULL);
    camsieve_chain_release(state->first_chain);
    state->first_chain = NULL;
}

bool run_state_is_on_cuda(const struct run_state *state)
{
    return state->settings.backend == CAMSIEVE_BACKEND_CUDA && !state->cuda_problem[0];
}

void run_state_describe_backend(const struct run_state *state, char *text, size_t size)
{
    const struct settings *settings = &state->settings;
    const char *transfer = settings->transfer == CAMSIEVE_TRANSFER_COPY ? "copy" : "zero-copy";
    if (!run_state_is_on_cuda(state))
        snprintf(text, size, "CPU");
    else if (settings->kernel == CAMSIEVE_KERNEL_TEXTBOOK)
        snprintf(text, size, "CUDA, %s, textbook kernels in %dx%d blocks", transfer,
                 settings->block_width, settings->block_height);
    else
        snprintf(text, size, "CUDA, %s, fast kernels", transfer);
}
